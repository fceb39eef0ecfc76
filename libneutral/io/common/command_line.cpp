#include "neutral/io/command_line.h"

#include <CLI/CLI.hpp>
#include <sstream>

#include "neutral/io/deck_tree.h"
#include "neutral/io/program.h"
#include "neutral/io/text.h"

namespace neutral::io {
namespace {

CLI::Option* add_text(CLI::App& command, const std::string& flag, const std::string& values, const std::string& help) {
  return command.add_option(flag, CLI::callback_t{}, help)->type_name(values)->take_all();
}

void add_command(CLI::App& app, const Command& wanted) {
  CLI::App& command = *app.add_subcommand(wanted.name, wanted.help);
  command.add_flag("--json")->description("Print one JSON document, and nothing else");
  if (wanted.takes_deck) {
    command.add_option("DECK", CLI::callback_t{}, "The deck's file")->required();
    add_text(command, "--set", "KEY=VALUE", "Replace any value of the deck: --set regions.0.density=2");
  }
  for (const Flag& flag : wanted.flags) {
    CLI::Option* option = add_text(command, option_flag(flag.name), flag.values, flag.help);
    if (flag.kind == Flag::Kind::option) option->group("Options that can also stand in the deck's [run] table");
  }
}

[[noreturn]] void refuse_word(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  const std::string nearest = suggestion(word.substr(0, word.find('=')), {known.begin(), known.end()});
  const std::string name =
      app.get_parent() != nullptr ? app.get_parent()->get_name() + ' ' + app.get_name() : app.get_name();
  throw BadInput(option_origin(word), {},
                 '"' + name + "\" takes no such argument." + (nearest.empty() ? " See " + name + " --help." : nearest));
}

CommandLine collect(const CLI::App& command, const Command& wanted) {
  CommandLine line;
  line.json = command.count("--json") > 0;
  if (wanted.takes_deck) {
    line.deck = command.get_option("DECK")->results().back();
    for (const std::string& assignment : command.get_option("--set")->results()) {
      line.overrides.push_back(parse_set(assignment, line.deck));
    }
  }
  for (const Flag& flag : wanted.flags) {
    const std::vector<std::string>& values = command.get_option(option_flag(flag.name))->results();
    if (values.empty()) continue;
    if (flag.kind == Flag::Kind::own) {
      line.given[flag.name] = values;
    } else {
      line.overrides.push_back(option_override(flag.name, flag.values, values.back()));
    }
  }
  return line;
}

}  // namespace

std::vector<std::string> CommandLine::all(const std::string& name) const {
  const auto found = given.find(name);
  return found != given.end() ? found->second : std::vector<std::string>();
}

std::optional<std::string> CommandLine::last(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::optional<CommandLine> parse_command_line(const std::string& program, const std::string& about,
                                              const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app(about, program);
  app.set_version_flag("--version", program + " " NEUTRAL_VERSION);
  app.require_subcommand(0, 1);
  // Words that fit nowhere are refused below, with a suggestion.
  app.allow_extras();
  for (const Command& command : commands) add_command(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw BadInput(option_origin({}), {}, std::string(error.what()) + ". See " + program + " --help.");
  }

  if (!app.remaining().empty()) refuse_word(app, app.remaining().front());
  for (std::size_t n = 0; n < commands.size(); ++n) {
    const CLI::App& command = *app.get_subcommand(commands[n].name);
    if (!command.parsed()) continue;
    for (const std::string& word : command.remaining()) {
      if (word != "--") refuse_word(command, word);
    }
    CommandLine line = collect(command, commands[n]);
    line.command = n;
    return line;
  }
  throw BadInput("a command is required.\n\n" + app.help());
}

}  // namespace neutral::io
