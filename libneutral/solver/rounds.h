#pragma once

#include <vector>

#include "solver/state.h"

namespace neutral::core {

/// A step's births, batch by batch.
struct StepBirths {
  std::vector<Births> boxes;  ///< of all ranks
  std::vector<Births> cells;  ///< in this rank's cells
};

/// How many of each kind of particle.
inline constexpr std::int64_t scouts = 16;

struct Tracking {
  const Model& model;
  const StepSources& sources;
  const StepBirths& births;
  const Monitor& monitor;
  bool scouting;  ///< only a few particles are to be followed, to see that they end
};

/// Collective. Begins a step on the backend, and tracks until no rank has a particle left. Returns this rank's sums.
StepOutcome track_all(SolverState& state, const Tracking& tracking);

}  // namespace neutral::core
