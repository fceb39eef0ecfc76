#include "arguments.h"

#include <CLI/CLI.hpp>

#include "neutral/io/run_options.h"
#include "neutral/io/text.h"

namespace neutral::cli {
namespace {

using Role = io::RunOption::Role;

/// An option that is given twice takes its last value, so that a script's defaults can be overridden.
CLI::Option* add_text(CLI::App& command, const std::string& flag, const std::string& values, const std::string& help) {
  return command.add_option(flag, CLI::callback_t{}, help)->type_name(values)->take_last();
}

void add_list(CLI::App& command, const std::string& flag, const std::string& values, const std::string& help) {
  add_text(command, flag, values, help)->take_all();
}

std::vector<std::string> given(const CLI::App& command, const std::string& flag) {
  const CLI::Option* option = command.get_option_no_throw(flag);
  return option != nullptr ? option->results() : std::vector<std::string>();
}

std::optional<std::string> last_given(const CLI::App& command, const std::string& flag) {
  const std::vector<std::string> values = given(command, flag);
  if (values.empty()) return std::nullopt;
  return values.back();
}

void add_command(CLI::App& app, Command kind, const std::string& name, const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_flag("--json")->description("Print one JSON document, and nothing else");
  add_list(command, "--plugin", "LIB.so", "Load trackers and lookups from a shared library");
  if (kind == Command::list) return;

  command.add_option("DECK", CLI::callback_t{}, "A TOML or .params deck")->required();
  add_list(command, "--set", "KEY=VALUE", "Replace any value of the deck: --set sources.0.energy=2e6");
  if (kind == Command::sweep) {
    add_list(command, "--vary", "KEY=A,B,C", "Values of an option or of a deck's key; several --vary multiply");
    add_text(command, "--repeat", "N", "Timed runs of each row (default: 3)");
    add_text(command, "--warmup", "N", "Untimed runs before them (default: 1)");
    add_text(command, "--csv", "FILE", "Write the table to this file too");
  }
  for (const io::RunOption& option : io::run_options()) {
    if (kind == Command::sweep && option.role == Role::output) continue;
    add_text(command, option.flag(), option.values, std::string(option.help))
        ->group(option.role == Role::lacking ? "" : "Options that can also stand in the deck's [run] table");
  }
}

[[noreturn]] void refuse_word(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  const std::string nearest = io::suggestion(word.substr(0, word.find('=')), {known.begin(), known.end()});
  const std::string name = app.get_parent() != nullptr ? "neutral " + app.get_name() : "neutral";
  throw io::BadInput(
      io::option_origin(word), {},
      '"' + name + "\" takes no such argument." + (nearest.empty() ? " See " + name + " --help." : nearest));
}

Arguments collect(const CLI::App& command, Command kind) {
  Arguments arguments;
  arguments.command = kind;
  arguments.deck = last_given(command, "DECK").value_or("");
  for (const std::string& assignment : given(command, "--set")) {
    arguments.overrides.push_back(io::parse_set(assignment, arguments.deck));
  }
  for (const io::RunOption& option : io::run_options()) {
    if (const auto text = last_given(command, option.flag())) arguments.overrides.push_back(option.given(*text));
  }
  arguments.plugins = given(command, "--plugin");
  arguments.json = command.count("--json") > 0;
  arguments.vary = given(command, "--vary");
  arguments.repeat = last_given(command, "--repeat");
  arguments.warmup = last_given(command, "--warmup");
  arguments.csv = last_given(command, "--csv");
  return arguments;
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Monte Carlo neutron transport on a rectilinear mesh.", "neutral");
  app.set_version_flag("--version", "neutral " NEUTRAL_VERSION);
  app.require_subcommand(0, 1);
  // Words that fit nowhere are refused below, with a suggestion.
  app.allow_extras();
  add_command(app, Command::run, "run", "Run a deck, and write its result");
  add_command(app, Command::check, "check", "Validate a deck and estimate its memory, without running it");
  add_command(app, Command::sweep, "sweep", "Time a deck over combinations of options or values");
  add_command(app, Command::list, "list", "Show what this build and this machine offer");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw io::BadInput(io::option_origin({}), {}, std::string(error.what()) + ". See neutral --help.");
  }

  const std::vector<CLI::App*> commands = app.get_subcommands([](CLI::App* /*command*/) { return true; });
  if (!app.remaining().empty()) refuse_word(app, app.remaining().front());
  for (std::size_t n = 0; n < commands.size(); ++n) {
    if (!commands[n]->parsed()) continue;
    for (const std::string& word : commands[n]->remaining()) {
      if (word != "--") refuse_word(*commands[n], word);
    }
    return collect(*commands[n], static_cast<Command>(n));
  }
  throw io::BadInput("a command is required.\n\n" + app.help());
}

}  // namespace neutral::cli
