#pragma once

#include <optional>
#include <string>
#include <vector>

#include "neutral/io/override.h"

namespace neutral::cli {

enum class Command { run, check, sweep, list };

struct Arguments {
  Command command = Command::run;
  std::string deck;
  std::vector<io::Override> overrides;  ///< each --set, and then the options
  std::vector<std::string> plugins;
  bool json = false;

  std::vector<std::string> vary;
  std::optional<std::string> repeat;
  std::optional<std::string> warmup;
  std::optional<std::string> csv;
};

/// Empty if it has printed the help or the version. Throws io::BadInput.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace neutral::cli
