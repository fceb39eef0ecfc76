#include "commands.h"

#include <fmt/format.h>

#include "arguments.h"
#include "neutral/io/program.h"
#include "neutral/io/staged_file.h"
#include "neutral/io/summary.h"
#include "neutral/io/sweep.h"

namespace neutral::cli {
namespace {

void run(const Arguments& arguments, const Options& options) {
  const io::Stopwatch clock;
  const io::Deck deck = io::read_deck(arguments.deck, arguments.overrides, {.options = options});
  io::warn(deck.warnings);
  io::ProgressBar bar;
  const auto progress = [&](std::size_t step, double done) {
    if (io::signal_waits()) throw Cancelled();
    bar.show(done, fmt::format("step {} of {}", step, deck.time.count()));
  };
  const io::RunRecord record = io::run_deck(deck, progress, io::hold_signals);
  bar.clear();
  deck.ranks().on_first([&] {
    io::print(arguments.json || deck.run.json ? io::to_json(io::run_tree(deck, record, clock.seconds()))
                                              : io::run_text(deck, record, clock.seconds()));
  });
}

void check(const Arguments& arguments, const Options& options) {
  const io::Deck deck = io::read_deck(arguments.deck, arguments.overrides, {.options = options});
  io::warn(deck.warnings);
  io::check_deck(deck);
  deck.ranks().on_first(
      [&] { io::print(arguments.json || deck.run.json ? io::to_json(io::check_tree(deck)) : io::check_text(deck)); });
}

std::int64_t read_runs(const char* flag, const std::string& text, std::int64_t least) {
  io::Value value = io::parse_typed_value(text, io::option_origin(flag), {});
  return io::Node(value).count(least, io::max_repeats);
}

io::SweepRequest sweep_request(const Arguments& arguments, const io::RunSettings& deck) {
  io::SweepRequest request{arguments.deck, arguments.overrides};
  for (const std::string& values : arguments.vary.empty() ? deck.vary : arguments.vary) {
    request.axes.push_back(io::parse_vary(values, arguments.deck));
  }
  request.repeats =
      arguments.repeat ? read_runs("--repeat", *arguments.repeat, 1) : deck.repeat.value_or(request.repeats);
  request.warmups =
      arguments.warmup ? read_runs("--warmup", *arguments.warmup, 0) : deck.warmup.value_or(request.warmups);
  return request;
}

void sweep(const Arguments& arguments, const Options& options) {
  const io::Ranks ranks(options);
  io::RunSettings deck;
  io::SweepRequest request;
  ranks.together([&] {
    deck = io::read_run_settings(arguments.deck, arguments.overrides);
    request = sweep_request(arguments, deck);
  });
  request.options = options;
  const bool json = arguments.json || deck.json;
  io::Sweep sweep(std::move(request));
  io::warn(sweep.warnings());
  std::optional<io::StagedFile> csv;
  ranks.on_first([&] {
    if (const auto path = arguments.csv ? std::optional<std::filesystem::path>(*arguments.csv) : deck.csv) {
      csv.emplace(*path, sweep.files().paths(), io::option_origin("--csv"), "");
    }
    if (!json) io::print(io::sweep_heading(sweep));
  });

  io::ProgressBar bar;
  sweep.run([&bar](const io::SweepRow& row, double done) { bar.show(done, row.label()); },
            [&](const io::SweepRow& row) {
              bar.clear();
              if (!json) io::print(io::sweep_line(sweep, row));
            });
  ranks.on_first([&] {
    if (csv) {
      csv->write(io::sweep_csv(sweep));
      io::StagedFile::commit({&*csv});
    }
    if (json) io::print(io::to_json(io::sweep_tree(sweep)));
    if (sweep.answers_agree()) return;
    throw std::runtime_error(
        "the answer changed in the rows marked \"different\", which should follow the same histories.");
  });
}

void list(const Arguments& arguments, const Options& options) {
  io::Ranks(options).on_first([&] {
    io::print(arguments.json ? io::to_json(io::offer_tree(options.plugins)) : io::offer_text(options.plugins));
  });
}

}  // namespace

void execute(int argc, const char* const* argv, const std::shared_ptr<Communicator>& world) {
  Options options{.communicator = world};
  const io::Ranks ranks(options);
  std::optional<Arguments> arguments;
  ranks.together([&] {
    arguments = parse_arguments(argc, argv);
    if (arguments) options.plugins = io::load_plugins(arguments->plugins, io::option_origin("--plugin"));
  });
  ranks.require_same(arguments ? std::to_string(static_cast<int>(arguments->command)) : "", "their commands");
  if (!arguments) return;
  switch (arguments->command) {
    case Command::run:
      return run(*arguments, options);
    case Command::check:
      return check(*arguments, options);
    case Command::sweep:
      return sweep(*arguments, options);
    case Command::list:
      return list(*arguments, options);
  }
}

}  // namespace neutral::cli
