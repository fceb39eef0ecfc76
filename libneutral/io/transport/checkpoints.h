#pragma once

#include "cell_files.h"
#include "neutral/io/program.h"
#include "neutral/io/run.h"
#include "result_file.h"

namespace neutral::io {

/// Does what a deck's `checkpoint` and `restart` ask for, if anything. All calls are collective.
class Checkpoints {
 public:
  /// Throws BadInput if the checkpoint cannot be written. See run_deck() for `unsaved`.
  Checkpoints(const Deck& deck, ResultFile& result, std::function<void(bool)> unsaved);

  /// Makes the solver. For a restart, it and the record and the result are then as that checkpoint's run left them.
  Solver start(RunRecord& record);

  void step_taken();
  void write_if_due(const Solver& solver, const RunRecord& record);
  /// Saves the steps that no checkpoint has yet. It never throws, so as not to hide why the run stops.
  void before_stopping(const Solver& solver, const RunRecord& record) noexcept;
  void finish(const Solver& solver, const RunRecord& record);

 private:
  void restore(const NamedFile& file, Solver& solver, RunRecord& record);
  void write(const NamedFile& file, const Solver& solver, const RunRecord& record);
  void set_unsaved(bool unsaved);

  const Deck& deck_;
  ResultFile& result_;
  std::function<void(bool)> tell_unsaved_;
  std::vector<CellDigest> digests_;
  std::vector<double> sampling_;  ///< `particles` and `census_particles` of each step
  bool unsaved_ = false;
  bool written_ = false;
  Stopwatch since_written_;
  double seconds_to_write_ = 0.0;
};

}  // namespace neutral::io
