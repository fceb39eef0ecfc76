#pragma once

// A transport deck, read and checked. Where its options have a communicator, read_deck(), make_solver() and
// check_cells() are collective, and throw on all ranks or on none.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "neutral/io/hdf5.h"
#include "neutral/io/node.h"
#include "neutral/io/override.h"
#include "neutral/io/ranks.h"
#include "neutral/io/run_options.h"
#include "neutral/io/time_steps.h"
#include "neutral/solver.h"

namespace neutral::io {

/// Values by cell that stay in their file until a solver is made.
struct CellFile {
  CellDataset dataset;
  std::vector<std::size_t> regions{};  ///< whose density they are
  std::vector<std::size_t> sources{};  ///< whose shape they are
};

struct Deck {
  std::filesystem::path path;
  Value tree;  ///< in the form of a TOML deck, with the overrides
  InputFiles files;
  bool hosted = false;  ///< see Caller

  Problem problem;
  std::vector<CellFile> cell_files;
  TimeSteps time;
  bool each_step = false;
  RunSettings run;

  Plan plan;
  double memory_bytes = 0.0;          ///< the solver's, and that of reading and writing; the most of any rank
  std::vector<std::string> warnings;  ///< about what is allowed, but hardly meant

  [[nodiscard]] Timing timing() const { return time.edges.back() == infinity ? Timing::steady : Timing::stepped; }
  /// True for a steady run of rates, whose results are per second.
  [[nodiscard]] bool per_second() const;
  [[nodiscard]] Extents extents() const;
  [[nodiscard]] bool has_cell_errors() const { return problem.tallies.cell_errors && plan.options.batches > 1; }
  [[nodiscard]] Ranks ranks() const { return Ranks(run.options); }
};

/// What only the code that reads a deck can say.
struct Caller {
  /// A host code will take the steps. It may bring its own particles and place the materials, so no source need emit,
  /// and every material is loaded.
  bool hosted = false;
  Options options{};  ///< the deck's [run] table is read over these
};

/// Reads a TOML or .params deck, applies the overrides in order, and checks all but the values in HDF5 files. It
/// allocates nothing for each cell, and refuses a problem that memory cannot hold. Throws BadInput.
Deck read_deck(const std::filesystem::path& path, const std::vector<Override>& overrides = {},
               const Caller& caller = {});

/// The same for a tree that has been read already, from `files`: a host's deck, less the keys that are the host's own.
Deck read_deck(const std::filesystem::path& path, Value tree, InputFiles files, const Caller& caller = {},
               const std::vector<Override>& overrides = {});

/// Reads only the [run] table, with the overrides. Throws BadInput.
RunSettings read_run_settings(const std::filesystem::path& path, const std::vector<Override>& overrides);

/// Reads the densities and shapes in files: in a decomposed run, only this rank's block. Throws BadInput.
Solver make_solver(const Deck& deck);
/// Checks what read_deck() leaves out: the values in HDF5 files, and that each zone holds a cell.
void check_cells(const Deck& deck);

/// The solver's complaint, with the file and line of the value that it is about.
BadInput locate(const Deck& deck, const InputError& error);

/// A TOML deck that repeats the run from any folder.
std::string deck_as_run(const Deck& deck);
/// Equal for two decks that follow the same histories.
std::string histories_key(const Deck& deck);

/// A name, or a reaction as 102 or "mt102". Throws BadInput.
Score read_score(const Node& node);
/// Of a score's values, as results label them.
std::string units_of(Score score, bool per_second, const Zone* zone = nullptr);

enum class TableOf { barns, factors };
/// A file with an energy in eV and a value on each line. Throws BadInput.
Table read_table(const std::filesystem::path& file, TableOf kind = TableOf::barns);

}  // namespace neutral::io
