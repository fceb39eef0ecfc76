#pragma once

// Input past one of these is refused.

#include <cstdint>

namespace neutral::limits {

inline constexpr std::int64_t cells_per_axis = 10'000'000;
inline constexpr std::int64_t cells = 100'000'000'000;
inline constexpr std::int64_t particles = 1'000'000'000'000'000;
inline constexpr std::int64_t batches = 10'000;
inline constexpr std::int64_t materials = 65'000;
inline constexpr std::int64_t regions = 1'000'000;
inline constexpr std::int64_t sources = 1'000'000;
inline constexpr std::int64_t table_points = 100'000'000;  ///< in all tables together
inline constexpr std::int64_t cell_scores = 12;            ///< energy deposition included
inline constexpr std::int64_t zones = 10'000;
inline constexpr std::int64_t zone_bins = 200'000;  ///< scores times groups times nuclides, over all zones
inline constexpr std::int64_t multiplication =
    10'000;  ///< neutrons for each one from a source; more is taken as unbounded
inline constexpr std::int64_t threads = 4096;
inline constexpr std::int64_t lane_width = 65'536;
inline constexpr double magnitude = 1e100;  ///< of any length, time, density, energy, cross section or strength

}  // namespace neutral::limits
