#pragma once

// Values from the command line that replace a deck's own.

#include <string>
#include <string_view>
#include <vector>

#include "neutral/io/value.h"

namespace neutral::io {

struct Override {
  std::string key;
  Value value;
  std::string typed;  ///< the value as the user wrote it
};

/// Reads the KEY=VALUE of --set. The value is taken as if it stood in `deck`, so paths are relative to that.
Override parse_set(std::string_view argument, const std::filesystem::path& deck);
/// Reads the KEY=A,B,C of --vary, likewise. Commas within brackets, braces or quotes belong to a value.
std::vector<Override> parse_vary(std::string_view argument, const std::filesystem::path& deck);

}  // namespace neutral::io
