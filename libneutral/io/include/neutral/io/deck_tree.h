#pragma once

// The command line's changes to a deck's tree. Every deck has a [run] table, of the program's options.

#include <string>
#include <string_view>
#include <vector>

#include "neutral/io/node.h"
#include "neutral/io/override.h"

namespace neutral::io {

/// "run.block_size" for the name of one of the `options`, such as "block-size". Any other key is returned as it is.
std::string deck_key(std::string_view key, const Names& options);

/// "--block-size" for "block_size".
std::string option_flag(std::string_view option);
/// What `--option text` does to a deck. `values` is what the help calls its value; a "FILE" is always text.
Override option_override(std::string_view option, std::string_view values, const std::string& text);

/// Applies the overrides in order, to a deck whose tables are `sections`. Throws BadInput.
void apply_overrides(Value& tree, const std::vector<Override>& overrides, const Names& options, const Names& sections);

}  // namespace neutral::io
