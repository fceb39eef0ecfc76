#include "commands.h"

#include <fmt/format.h>

#include "neutral/io/program.h"
#include "neutral/io/staged_file.h"
#include "neutral/io/summary.h"
#include "neutral/io/sweep.h"

namespace neutral::cli {
namespace {

void run(const Arguments& arguments, const Plugins& plugins) {
  const io::Stopwatch clock;
  const io::Deck deck = io::read_deck(arguments.deck, arguments.overrides, {.options = {.plugins = plugins}});
  io::warn(deck.warnings);
  io::ProgressBar bar;
  const io::RunRecord record = io::run_deck(deck, [&](std::size_t step, double done) {
    bar.show(done, fmt::format("step {} of {}", step, deck.time.count()));
  });
  bar.clear();
  io::print(arguments.json || deck.run.json ? io::to_json(io::run_tree(deck, record, clock.seconds()))
                                            : io::run_text(deck, record, clock.seconds()));
}

void check(const Arguments& arguments, const Plugins& plugins) {
  const io::Deck deck = io::read_deck(arguments.deck, arguments.overrides, {.options = {.plugins = plugins}});
  io::warn(deck.warnings);
  io::check_deck(deck);
  io::print(arguments.json || deck.run.json ? io::to_json(io::check_tree(deck)) : io::check_text(deck));
}

std::int64_t read_runs(const char* flag, const std::string& text, std::int64_t least) {
  io::Value value = io::parse_typed_value(text, io::option_origin(flag), {});
  return io::Node(value).count(least, io::max_repeats);
}

void sweep(const Arguments& arguments, const Plugins& plugins) {
  io::SweepRequest request{arguments.deck, arguments.overrides};
  const io::RunSettings deck = io::read_run_settings(arguments.deck, arguments.overrides);
  const bool json = arguments.json || deck.json;
  for (const std::string& values : arguments.vary.empty() ? deck.vary : arguments.vary) {
    request.axes.push_back(io::parse_vary(values, arguments.deck));
  }
  request.repeats =
      arguments.repeat ? read_runs("--repeat", *arguments.repeat, 1) : deck.repeat.value_or(request.repeats);
  request.warmups =
      arguments.warmup ? read_runs("--warmup", *arguments.warmup, 0) : deck.warmup.value_or(request.warmups);
  request.plugins = plugins;
  io::Sweep sweep(std::move(request));
  io::warn(sweep.warnings());
  std::optional<io::StagedFile> csv;
  if (const auto path = arguments.csv ? std::optional<std::filesystem::path>(*arguments.csv) : deck.csv) {
    csv.emplace(*path, sweep.files().paths(), io::option_origin("--csv"), "");
  }

  if (!json) io::print(io::sweep_heading(sweep));
  io::ProgressBar bar;
  sweep.run([&bar](const io::SweepRow& row, double done) { bar.show(done, row.label()); },
            [&](const io::SweepRow& row) {
              bar.clear();
              if (!json) io::print(io::sweep_line(sweep, row));
            });
  if (csv) {
    csv->write(io::sweep_csv(sweep));
    io::StagedFile::commit({&*csv});
  }
  if (json) io::print(io::to_json(io::sweep_tree(sweep)));
  if (!sweep.answers_agree()) {
    throw std::runtime_error(
        "the answer changed in the rows marked \"different\", which should follow the same histories.");
  }
}

}  // namespace

void execute(const Arguments& arguments) {
  const Plugins plugins = io::load_plugins(arguments.plugins, io::option_origin("--plugin"));
  switch (arguments.command) {
    case Command::run:
      return run(arguments, plugins);
    case Command::check:
      return check(arguments, plugins);
    case Command::sweep:
      return sweep(arguments, plugins);
    case Command::list:
      return io::print(arguments.json ? io::to_json(io::offer_tree(plugins)) : io::offer_text(plugins));
  }
}

}  // namespace neutral::cli
