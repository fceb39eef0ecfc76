#include "arguments.h"

#include "neutral/io/command_line.h"
#include "neutral/io/run_options.h"

namespace neutral::cli {
namespace {

using Kind = io::Flag::Kind;
using Role = io::RunOption::Role;

std::vector<io::Flag> flags_of(Command command) {
  std::vector<io::Flag> flags{{"plugin", "LIB.so", "Load trackers and lookups from a shared library", Kind::own}};
  if (command == Command::list) return flags;
  if (command == Command::sweep) {
    flags.push_back(
        {"vary", "KEY=A,B,C", "Values of an option or of a deck's key; several --vary multiply", Kind::own});
    flags.push_back({"repeat", "N", "Timed runs of each row (default: 3)", Kind::own});
    flags.push_back({"warmup", "N", "Untimed runs before them (default: 1)", Kind::own});
    flags.push_back({"csv", "FILE", "Write the table to this file too", Kind::own});
  }
  for (const io::RunOption& option : io::run_options()) {
    if (command == Command::sweep && option.role == Role::output) continue;
    flags.push_back({std::string(option.name), option.values, std::string(option.help)});
  }
  return flags;
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  // In the order of Command.
  const std::vector<io::Command> commands{
      {"run", "Run a TOML or .params deck, and write its result", flags_of(Command::run)},
      {"check", "Validate a deck and estimate its memory, without running it", flags_of(Command::check)},
      {"sweep", "Time a deck over combinations of options or values", flags_of(Command::sweep)},
      {"list", "Show what this build and this machine offer", flags_of(Command::list), false}};
  const auto line = io::parse_command_line(
      "neutral", "Monte Carlo neutron transport on a rectilinear mesh. To draw a result, use neutral-plot.", commands,
      argc, argv);
  if (!line) return std::nullopt;
  return Arguments{.command = static_cast<Command>(line->command),
                   .deck = line->deck,
                   .overrides = line->overrides,
                   .plugins = line->all("plugin"),
                   .json = line->json,
                   .vary = line->all("vary"),
                   .repeat = line->last("repeat"),
                   .warmup = line->last("warmup"),
                   .csv = line->last("csv")};
}

}  // namespace neutral::cli
