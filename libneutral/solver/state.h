#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/fingerprint.h"
#include "parallel/blocks.h"
#include "parallel/post.h"
#include "solver/backend.h"
#include "source/source_shapes.h"
#include "support/float_environment.h"

namespace neutral {
namespace core {

/// What a step changes, besides the backend. It is the same on all ranks.
struct Progress {
  double time = 0.0;
  /// What the sum of steps has lost, so that thousands of them still meet a source's times.
  double time_rounding = 0.0;
  std::int64_t steps = 0;
  std::int64_t added = 0;  ///< particles of the host's, on all ranks
  std::vector<Sums> last_step;
  std::vector<Sums> run;
  std::vector<double> last_zones;  ///< [batch][bin]
  std::vector<double> run_zones;
};

/// What undo_step() brings back.
struct Before {
  Progress progress;
  std::vector<Birth> added;
};

/// All that a Solver holds.
struct SolverState {
  /// Does all that a rank can do alone, within `all`'s together(). join() must follow.
  SolverState(const Problem& problem, const Options& options, Ranks& all);
  /// Collective.
  void join(const Problem& problem);

  /// Makes a change on all ranks or on none. `prepare` returns it.
  template <class Prepare>
  void change(const Prepare& prepare) const {
    const DefaultFloatEnvironment environment;
    Backend::Change make;
    ranks.together([&] { make = prepare(); });
    ranks.together(make);
  }
  void measure_zones();
  /// Collective. Finds a shape's sum, and throws InputError for `key` if that is too large or replicated ranks differ.
  void add_up(const std::string& key, SourceShape& shape) const;
  /// Collective. Throws InputError for `key` unless replicated ranks have one signature (mesh/refills.h), to rounding.
  void require_same_cells(const std::string& key, double signature) const;
  /// A material's place among those that mix. Throws InputError for `key` if it is not one.
  [[nodiscard]] int part_of(const std::string& key, std::string_view material) const;

  Ranks ranks;
  Ranks blocks{nullptr};  ///< those that hold other cells: all in a decomposed run, and otherwise none
  Post post;
  std::unique_ptr<Setup> setup;
  std::unique_ptr<Owners> owners;  ///< in a decomposed run
  std::unique_ptr<Backend> backend;
  Fingerprint fingerprint{};
  double painted = 0.0;  ///< the signature of the cells that the regions filled, on replicated ranks
  std::vector<std::string> mixing_names;

  std::vector<Source> sources;  ///< a shape here is null, and has its weights in `shapes`
  SourceShapes shapes;
  SourceRange source_range;
  std::vector<Birth> added;   ///< for the next step
  bool added_tried = false;   ///< by a step that was undone, so new ones replace them
  std::int64_t settings = 0;  ///< counts the calls of setters, so that checkpoints from between them can be told apart
  std::vector<double> zone_volumes;
  bool zones_measured = false;

  Progress now;
  std::optional<Before> before;  ///< while the last step can be undone
};

}  // namespace core

struct Solver::State : core::SolverState {
  using SolverState::SolverState;
};

}  // namespace neutral
