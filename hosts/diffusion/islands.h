#pragma once

#include <optional>

#include "diffusion/level.h"

namespace neutral::diffusion {

/// A cell that conducts, but has no path to a sink or a wall: the level of its temperature is then undetermined.
/// The search runs on the host.
std::optional<Shape> find_island(const Executor& executor, const Level& level);

}  // namespace neutral::diffusion
