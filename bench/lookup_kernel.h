#pragma once

#include <cstdint>
#include <span>

#include "lookup_workload.h"
#include "xs/materials.h"

namespace neutral::bench {

/// Counts of queries are multiples of this.
inline constexpr std::int64_t queries_at_once = 64;

// Each returns the sum of the cross sections that it found, and is defined once for each instruction set.

template <Simd Target>
Found look_up_energies(const core::Materials& one_material, std::span<const double> energy_ev);

/// Makes the workload's queries from number `first`, and looks them up.
template <Simd Target>
Found look_up_workload(const core::Materials& materials, std::int64_t first, std::int64_t count);

}  // namespace neutral::bench
