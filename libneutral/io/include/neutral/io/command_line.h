#pragma once

// The command line of every program: PROGRAM COMMAND [DECK] [OPTIONS].

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neutral/io/override.h"

namespace neutral::io {

struct Flag {
  enum class Kind {
    own,     ///< the program reads it
    option,  ///< it overrides a value of the deck's [run] table
  };

  std::string name;    ///< as in a deck, with underscores
  std::string values;  ///< "N", "FILE", or the choices
  std::string help;
  Kind kind = Kind::option;
};

/// Each takes --json, and with a deck --set, besides its own flags.
struct Command {
  std::string name;
  std::string help;
  std::vector<Flag> flags{};
  bool takes_deck = true;
};

struct CommandLine {
  std::size_t command = 0;  ///< an index of the commands
  std::string deck;
  std::vector<Override> overrides;  ///< each --set, and then the options
  bool json = false;
  std::map<std::string, std::vector<std::string>> given;  ///< the values of the program's own flags, by name

  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  /// A flag that is given twice takes its last value, so that a script's defaults can be overridden.
  [[nodiscard]] std::optional<std::string> last(const std::string& name) const;
};

/// Empty if it has printed the help or the version. Throws BadInput.
std::optional<CommandLine> parse_command_line(const std::string& program, const std::string& about,
                                              const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace neutral::io
