#pragma once

#include <memory>

#include "algorithms/step.h"
#include "neutral/options.h"

namespace neutral::core {

/// How many particles a tracker other than `tiled` has in its bank at most.
std::int64_t wave_capacity(const Options& settled);

/// Follows copies of a step's first few particles, and throws if one is stuck. A tracker that moves many particles
/// together would take an age to find that they are all trapped.
void scout(const Options& settled, Step& step);

/// Runs the tracker that the options name on one wave of particles after another.
std::unique_ptr<Transport> make_wave_transport(const Options& settled);

}  // namespace neutral::core
