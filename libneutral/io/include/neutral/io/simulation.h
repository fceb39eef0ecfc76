#pragma once

// The whole of a program that steps fields on a mesh, but for its physics: `run` and `check`, the deck's common tables,
// progress, the result file and the summary.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "neutral/cell_array.h"
#include "neutral/io/command_line.h"
#include "neutral/io/mesh_file.h"
#include "neutral/io/time_steps.h"
#include "neutral/options.h"

namespace neutral::io {

/// What every such deck has.
struct SimulationDeck {
  std::filesystem::path path;
  Value tree;  ///< in the form of a TOML deck, with the overrides
  InputFiles files;
  Mesh mesh;

  std::string device = "cpu";
  std::optional<Simd> simd;
  std::optional<std::int64_t> threads;
  Output output;
  std::int64_t write_every = 0;  ///< steps; 0 writes only the end

  // The simulation sets these.
  TimeSteps time;
  double memory_bytes = 0.0;
  std::vector<std::string> warnings;

  [[nodiscard]] Node root() { return Node(tree); }
  /// Sets the estimate of the host's memory, and refuses a deck that cannot fit. The solvers' `device_bytes` count only
  /// on a CPU.
  void reserve(double host_bytes, double device_bytes);
};

/// A value for each cell, for the result file.
struct CellField {
  std::string name;
  std::string units;
  std::function<void(CellArray<double> into)> get;
};

/// Numbers that a summary shows together.
struct Figures {
  std::string key;  ///< in the JSON document: "ledger.energy"
  std::string title;
  std::string units;
  std::vector<std::pair<std::string, double>> values;
  int digits = 10;  ///< in the text
};

class Simulation {
 public:
  struct Step {
    double time = 0.0;  ///< at its end
    bool last = false;
    Value::Members summary{};
  };
  /// Is told the share of the whole run that is done.
  using Progress = std::function<void(double done)>;

  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// Takes the step of this number, which counts from 1.
  virtual Step step(std::size_t number, const Progress& progress) = 0;
  /// The present state.
  virtual std::vector<CellField> fields() = 0;
  /// What the run has come to. It is asked once, after the last step.
  virtual std::vector<Figures> results() = 0;

  /// Each option, with the value that is used.
  [[nodiscard]] virtual Value::Members config() const = 0;
  /// "2 materials, 10 steps to 0.2 s"
  [[nodiscard]] virtual std::string problem_text() const = 0;

  /// Adds anything else to the JSON summary, and returns it as text.
  virtual std::string add_to_summary(Value& /*summary*/) const { return {}; }
  /// Adds anything else to the result file, after each step and once more at the `end`. Returns its fields by cell.
  virtual std::vector<XdmfField> add_to_file(Hdf5Writer& /*file*/, bool /*end*/) const { return {}; }
  /// The TOML deck that repeats the run, from its tree.
  [[nodiscard]] virtual std::string deck_text(const Value& tree) const { return to_toml(tree); }
};

struct SimulationProgram {
  std::string name;
  std::string about;
  Names sections;             ///< besides [mesh] and [run]
  std::vector<Flag> options;  ///< besides those of SimulationDeck
  /// The TOML deck's tree for a .params deck, which takes the overrides that are its own. Null if there are no such
  /// decks.
  Value (*translate_params)(const std::filesystem::path&, std::vector<Override>&, InputFiles&);
  /// Reads the rest of the deck, which outlives the result. Throws BadInput, or InputError with a key of the deck.
  std::unique_ptr<Simulation> (*set_up)(SimulationDeck&);
};

/// The part of a config that says where a solver runs, from its settled options.
Value::Members machine_config(const std::string& device, std::optional<Simd> simd, std::optional<std::int64_t> threads);

/// A program's main().
int run_simulation(const SimulationProgram& program, int argc, const char* const* argv);

}  // namespace neutral::io
