#pragma once

// A pass over TOML before toml++ parses it, which bounds the parser's stack and memory.

#include <cstdint>
#include <string>
#include <string_view>

#include "neutral/io/origin.h"

namespace neutral::io {

/// The text without its comments, and with each number in TOML's own form. Lines keep their numbers. Throws BadInput
/// for keys or lists that go deeper than max_nesting, and for more values than memory holds.
std::string strict_toml(std::string_view text, const Origin& origin);

/// How to mend a line that the parser has refused, after a blank; or nothing.
std::string_view toml_advice(std::string_view text, std::int64_t line);

}  // namespace neutral::io
