#pragma once

// Every benchmark reports `items_per_second` of wall time. Its name is KIND/WHAT/..., ending in the instruction set.

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <string>

#include "neutral/options.h"

namespace neutral::bench {

benchmark::internal::Benchmark* add(const std::string& name, std::function<void(benchmark::State&)> body);

/// Generators, kinematics, and the limits of the vector units. Defined once for each instruction set.
template <Simd Target>
void add_arithmetic();

void add_lookups(Simd simd);
void add_cell_walks(Simd simd);
void add_small_job(Simd simd);
void add_memory_limits();

}  // namespace neutral::bench
