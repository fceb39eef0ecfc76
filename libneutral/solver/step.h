#pragma once

#include "solver/state.h"

namespace neutral::core {

/// Collective. Takes the next step as far as Backend::keep_step(), and returns the sums of all ranks.
StepOutcome take_step(SolverState& state, double dt, const Monitor& monitor);

}  // namespace neutral::core
