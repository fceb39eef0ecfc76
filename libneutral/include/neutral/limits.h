#pragma once

// Input past one of these is refused.

#include <cstdint>

namespace neutral::limits {

inline constexpr std::int64_t cells_per_axis = 10'000'000;
inline constexpr std::int64_t cells = 100'000'000'000;
inline constexpr std::int64_t particles = 1'000'000'000'000'000;
inline constexpr std::int64_t batches = 10'000;
inline constexpr std::int64_t materials = 65'000;
inline constexpr std::int64_t table_points = 100'000'000;  ///< in all tables together
inline constexpr std::int64_t threads = 4096;
inline constexpr std::int64_t lane_width = 65'536;
inline constexpr double magnitude = 1e100;  ///< of any length, time, density, energy, cross section or strength

}  // namespace neutral::limits
