#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "neutral/options.h"
#include "neutral/problem.h"

namespace neutral::core {

/// The parts of a problem that all ranks, and a run and its restart, must share. Each is a deck's key.
inline constexpr auto fingerprint_parts =
    std::to_array<std::string_view>({"mesh", "materials", "regions", "sources", "tallies", "run.physics", "run.batches",
                                     "run.seed", "run.rng", "run.capture", "run.energy_floor"});

/// A hash of each. Values by cell are left out: a rank has only its own, and a checkpoint holds them.
using Fingerprint = std::array<std::uint64_t, fingerprint_parts.size()>;

Fingerprint fingerprint_of(const Problem& problem, const Options& settled);

}  // namespace neutral::core
