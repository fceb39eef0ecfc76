#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/tiling.h"
#include "neutral/solver.h"
#include "support/buffer.h"
#include "support/team.h"

namespace neutral::core {

/// How many arrays of cells a solver's tallies need.
struct TallyShape {
  int scores = 1;  ///< those of cell_scores(), and then the deposit of each material that mixes
  std::int64_t batches = 1;
  bool by_batch = false;         ///< each batch has a copy of its own, which gives errors; if not, all share one
  std::int64_t first_batch = 0;  ///< replicated ranks have copies only for the batches that they work on
  std::int64_t copies = 1;

  static TallyShape of(const Problem& problem, const Options& settled);
  [[nodiscard]] constexpr std::int64_t copy_of(std::int64_t batch) const { return by_batch ? batch - first_batch : 0; }
  [[nodiscard]] constexpr bool has_errors() const { return by_batch; }
  [[nodiscard]] std::int64_t arrays() const { return scores * (2 * copies + (has_errors() ? 2 : 1)); }
};

/// A solver's tallies between steps, each as arrays of cells.
struct StoredTallies {
  Buffer<double> run;   ///< [copy][score][cell]
  Buffer<double> last;  ///< of the last step: each score's mean, then each score's error
};

/// A cell's deposit in the unit that a host asks for.
constexpr double deposit_per(Per per, double deposit_ev, double volume, double density) {
  if (per == Per::cell) return deposit_ev;
  if (per == Per::volume) return deposit_ev / volume;
  return density > 0.0 ? deposit_ev / (volume * density) : 0.0;
}

/// Cells along x, from `first`.
struct TallyRow {
  Index3 first;
  std::int64_t count;
  const double* mean;
  const double* std_err;  ///< null if there are none, or none were asked for
};

/// Scores by cell, in host memory.
///
/// A step is scored into arrays of its own, and joins the run's sums only when the next step begins. Its mean and error
/// are then kept, so a step that fails or is undone leaves no trace. Tiles that a step did not reach cost nothing.
class MeshTallies {
 public:
  using Visit = FunctionRef<void(const TallyRow&)>;

  MeshTallies(const Tiling& tiling, const TallyShape& shape, const Team& team);

  [[nodiscard]] const TallyShape& shape() const { return shape_; }
  [[nodiscard]] const Tiling& tiling() const { return tiling_; }

  void begin_step();
  /// The open step's array. Mark the tiles that are added to.
  [[nodiscard]] double* step_array(std::int64_t copy, int score) { return step_.data() + start_of(copy, score); }
  void mark(std::int64_t copy, std::int64_t tile) { reached_[tile * shape_.copies + copy] = 1; }
  void mark_all(std::int64_t copy);
  void keep_step() { step_kept_ = true; }
  /// Drops the open step, or the one that was just kept.
  void discard_step() { step_kept_ = false; }

  /// Calls `visit` from several threads. Rows that it is not shown are all zeros.
  /// For the last step it takes no memory, so it cannot stop half way.
  void read(int score, Period period, bool errors, const Visit& visit) const;

  /// Moves one copy of the open step out, as [score][cell], or adds to it.
  void take_copy(std::int64_t copy, double* to);
  void add_copy(std::int64_t copy, const double* from);
  /// One array of StoredTallies::run.
  void read_run(std::int64_t copy, int score, double* to) const;
  void restore(const StoredTallies& stored);

 private:
  using Rows = std::span<const double*>;  ///< one for each copy

  [[nodiscard]] Rows rows_of(int thread) const;
  [[nodiscard]] std::int64_t start_of(std::int64_t copy, int score) const {
    return (copy * shape_.scores + score) * pitch_;
  }
  [[nodiscard]] bool reached(std::int64_t copy, std::int64_t tile) const {
    return reached_[tile * shape_.copies + copy] != 0;
  }
  [[nodiscard]] bool reached(std::int64_t tile) const;
  void step_rows(std::int64_t tile, int score, std::int64_t at, Rows rows) const;
  void read_summary(std::int64_t index, int score, bool errors, const Visit& visit) const;
  void read_batches(std::int64_t index, int score, Period period, bool errors, Rows rows, const Visit& visit) const;
  void close_row(std::int64_t tile, std::int64_t at, std::int64_t count, Rows rows);

  Tiling tiling_;
  TallyShape shape_;
  const Team& team_;
  std::int64_t pitch_;   ///< between arrays
  Buffer<double> step_;  ///< zero in the tiles that are not marked as reached
  Buffer<double> run_;
  Buffer<double> last_;  ///< of the latest step in `run_`: each score's mean, then each score's error
  std::vector<std::uint8_t> reached_;
  std::vector<std::uint8_t> last_reached_;
  mutable std::vector<const double*> rows_;  ///< for each thread
  bool step_kept_ = false;
};

}  // namespace neutral::core
