#include "neutral/io/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/shapes.h"
#include "neutral/error.h"
#include "neutral/io/deck_tree.h"
#include "neutral/io/geometry.h"
#include "neutral/io/memory.h"
#include "neutral/io/params.h"
#include "neutral/io/program.h"
#include "neutral/io/summary_parts.h"
#include "neutral/io/text.h"

namespace neutral::io {
namespace {

using Members = Value::Members;

std::vector<Flag> options_of(const SimulationProgram& program) {
  std::vector<Flag> options{
      {"device", "NAME", "Where to run: cpu, cuda or cuda:N (default: cpu)"},
      {"simd", "auto|avx512|avx2|scalar", "The vector instructions"},
      {"threads", "N", "CPU threads (default: OpenMP's choice)"},
      {"output", "FILE", std::string(output_help)},
      {"write_every", "N", "Write the fields at the start and after every N steps too (default: 0, only at the end)"}};
  for (const Flag& own : program.options) {
    const auto same = [&own](const Flag& flag) { return flag.name == own.name; };
    if (std::none_of(options.begin(), options.end(), same)) options.push_back(own);
  }
  return options;
}

Value read_tree(const SimulationProgram& program, const CommandLine& line, InputFiles& files) {
  files.add(std::filesystem::path(line.deck));
  const bool params = is_params(line.deck);
  if (params && program.translate_params == nullptr) {
    throw BadInput(file_origin(line.deck), {}, "a .params deck describes one package alone. This program needs TOML.");
  }
  std::vector<Override> overrides = line.overrides;
  Value tree = params ? program.translate_params(line.deck, overrides, files) : read_toml(line.deck);

  Names sections{"mesh", "run"};
  sections.insert(sections.begin() + 1, program.sections.begin(), program.sections.end());
  const std::vector<Flag> flags = options_of(program);
  Names options;
  for (const Flag& flag : flags) options.emplace_back(flag.name);
  apply_overrides(tree, overrides, options, sections);
  Node(tree).allow(sections);
  options.emplace_back("json");
  Node(tree).at("run").allow(options);
  return tree;
}

void read_common(SimulationDeck& deck) {
  const Node run = deck.root().at("run");
  if (const auto device = run.find("device")) deck.device = device->text();
  if (const auto simd = run.find("simd"); simd && !simd->is("auto")) deck.simd = read_name<Simd>(*simd);
  if (const auto threads = run.find("threads"); threads && !threads->is("auto")) deck.threads = threads->count();
  if (const auto output = run.find("output")) deck.output = read_output(*output);
  if (const auto every = run.find("write_every")) deck.write_every = every->count(0);
  deck.mesh = read_mesh(deck.root().at("mesh"));
  core::validate_mesh(deck.mesh);
}

BadInput locate(SimulationDeck& deck, const InputError& error) {
  const Value* nearest = follow(deck.tree, error.key()).value;
  // A key that is not the deck's names a call of a library.
  return {nearest->origin, nearest == &deck.tree ? "" : error.key(), error.reason()};
}

/// One command on one deck.
class Job {
 public:
  Job(const SimulationProgram& program, const CommandLine& line) {
    deck_.path = line.deck;
    deck_.tree = read_tree(program, line, deck_.files);
    const auto json = deck_.root().at("run").find("json");
    json_ = (json && json->boolean()) || line.json;
    try {
      read_common(deck_);
      simulation_ = program.set_up(deck_);
    } catch (const InputError& error) {
      throw locate(deck_, error);
    }
    warn(deck_.warnings);
    // A steady solve has no time for a frame to stand at.
    if (deck_.time.edges.back() == infinity) deck_.write_every = 0;
    if (!deck_.output.path(deck_.path).empty()) file_.emplace(deck_.output, deck_.path, deck_.files, deck_.mesh);
  }

  void check() {
    const MemoryLimit limit = memory_limit();
    Value tree = deck_summary();
    tree.put("memory_limit_bytes", static_cast<std::int64_t>(limit.bytes));
    const std::string memory =
        fmt::format("about {}; {} is {}", format_bytes(deck_.memory_bytes), limit.set_by, format_bytes(limit.bytes));
    print(json_ ? to_json(tree) : deck_text() + summary_line("Memory", memory) + "The deck is valid.\n");
  }

  void run() {
    ProgressBar bar;
    if (file_ && deck_.write_every > 0) file_->add_frame({0.0, write_fields(*file_, "/steps/0")});
    while (!take_step(bar)) {
    }
    bar.clear();
    const std::vector<Figures> results = simulation_->results();
    const std::vector<std::filesystem::path> written = file_ ? finish(*file_) : std::vector<std::filesystem::path>();

    Value tree = deck_summary();
    tree.put("files_written", paths_tree(written));
    tree.put("solve_seconds", solve_seconds_);
    tree.put("total_seconds", clock_.seconds());
    tree.put("steps", std::move(steps_));
    std::string text = deck_text() + '\n';
    for (const Figures& figures : results) {
      if (!figures.values.empty()) text += figures.title + '\n';
      for (auto [name, value] : figures.values) {
        assign(tree, figures.key + '.' + name, value);
        std::replace(name.begin(), name.end(), '_', ' ');
        text += fmt::format("  {:<20}{:<19.{}g}{}\n", name, value, figures.digits, figures.units);
      }
    }
    text += '\n' + simulation_->add_to_summary(tree);
    text +=
        summary_line("Time", fmt::format("{:.3f} s in the steps, {:.3f} s in all", solve_seconds_, clock_.seconds()));
    print(json_ ? to_json(tree) : text + paths_text("Wrote", written));
  }

 private:
  /// Returns whether it was the last.
  bool take_step(ProgressBar& bar) {
    const std::size_t number = times_.size();
    const Stopwatch clock;
    Simulation::Step step;
    const auto failure = [&](const std::string& reason) {
      return RunError(fmt::format("{}: step {} failed. {}", deck_.path.string(), number, reason));
    };
    const std::string label = fmt::format("step {}", number);
    try {
      step = simulation_->step(number, [&](double done) { bar.show(done, label); });
    } catch (const InputError& error) {
      // Later, what a solver refuses is a state that the run has reached.
      if (number == 1) throw locate(deck_, error);
      throw failure(error.what());
    } catch (const RunError& error) {
      throw failure(error.what());
    }
    const double seconds = clock.seconds();
    solve_seconds_ += seconds;
    times_.push_back(step.time);
    step.summary.insert(step.summary.begin(), {{"time", step.time}, {"seconds", seconds}});
    steps_.emplace_back(std::move(step.summary));
    if (file_) {
      simulation_->add_to_file(file_->hdf5(), false);
      if (has_frame(number)) file_->add_frame({step.time, write_fields(*file_, fmt::format("/steps/{}", number))});
    }
    return step.last;
  }

  [[nodiscard]] bool has_frame(std::size_t step) const {
    return deck_.write_every > 0 && step % deck_.write_every == 0;
  }

  std::vector<XdmfField> write_fields(MeshFile& file, const std::string& group) {
    std::vector<XdmfField> written;
    std::vector<double> values(deck_.mesh.cell_count());
    for (const CellField& field : simulation_->fields()) {
      field.get(cell_array(values.data(), deck_.mesh));
      written.push_back({field.name, group + '/' + field.name});
      file.hdf5().write(written.back().dataset, values, extents_of(deck_.mesh), field.units);
    }
    return written;
  }

  std::vector<std::filesystem::path> finish(MeshFile& file) {
    const XdmfFrame end{times_.back(), write_fields(file, "/fields")};
    if (!has_frame(times_.size() - 1)) file.add_frame(end);
    const std::vector<XdmfField> others = simulation_->add_to_file(file.hdf5(), true);
    Value tree = deck_.tree;
    tree.find("run")->erase("output");
    return file.finish(simulation_->deck_text(tree), "m, s, kg, K, J; eV for neutrons", times_, others);
  }

  [[nodiscard]] Value deck_summary() const {
    return Members{{"config", simulation_->config()},
                   {"files_read", paths_tree(deck_.files.paths())},
                   {"warnings", Value::Array(deck_.warnings.begin(), deck_.warnings.end())},
                   {"cells", deck_.mesh.cell_count()},
                   {"memory_bytes", static_cast<std::int64_t>(deck_.memory_bytes)}};
  }

  [[nodiscard]] std::string deck_text() const {
    return paths_text("Read", deck_.files.paths()) +
           summary_line("Problem", cells_text(deck_.mesh) + ", " + simulation_->problem_text()) +
           summary_line("Machine", options_text(simulation_->config(), {"device", "simd", "threads"}));
  }

  Stopwatch clock_;
  SimulationDeck deck_;
  bool json_ = false;
  std::unique_ptr<Simulation> simulation_;
  std::optional<MeshFile> file_;
  std::vector<double> times_{0.0};
  Value::Array steps_;
  double solve_seconds_ = 0.0;
};

}  // namespace

void SimulationDeck::reserve(double host_bytes, double device_bytes) {
  constexpr double program_bytes = 30e6;
  constexpr double bytes_per_step = 2e3;  // its summary
  memory_bytes = program_bytes + host_bytes + (device == "cpu" ? device_bytes : 0.0) +
                 static_cast<double>(time.count()) * bytes_per_step;
  require_memory(memory_bytes, root().at("mesh").origin(), "mesh",
                 fmt::format("It has {:g} cells: use fewer.", static_cast<double>(mesh.cell_count())));
}

Value::Members machine_config(const std::string& device, std::optional<Simd> simd,
                              std::optional<std::int64_t> threads) {
  return {{"device", device},
          {"simd", simd ? Value(name(*simd)) : Value()},
          {"threads", threads ? Value(*threads) : Value()}};
}

int run_simulation(const SimulationProgram& program, int argc, const char* const* argv) {
  return run_program(program.name.c_str(), [&] {
    const std::vector<Command> commands{
        {"run", "Run a deck, and write its result", options_of(program)},
        {"check", "Validate a deck and set it up, without running it", options_of(program)}};
    const std::optional<CommandLine> line = parse_command_line(program.name, program.about, commands, argc, argv);
    if (!line) return;
    Job job(program, *line);
    line->command == 0 ? job.run() : job.check();
  });
}

}  // namespace neutral::io
