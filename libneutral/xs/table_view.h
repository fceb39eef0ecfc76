#pragma once

// Cross sections as kernels read them, and the searches that find an energy's interval.

#include <cstdint>
#include <cstring>

#include "simd/target.h"

namespace neutral::core {

/// All that a flight needs between two energies, on one cache line. Cross sections are in m^2/kg.
struct alignas(64) Row {
  struct Line {
    double value = 0.0;  ///< at `energy_ev`
    double slope = 0.0;
  };
  double energy_ev = 0.0;
  /// With evaluated data, a share of scattering that is sure to be elastic and off the first nuclide. Otherwise -1.
  double first_elastic = -1.0;
  Line scatter;
  Line absorb;
  Line heating;  ///< times the mean energy deposited: in eV with evaluated data, and otherwise as a share of the
                 ///< neutron's
};

/// Tables end to end. Each grid starts at 0, and is followed by an infinite energy.
struct TablesView {
  const Row* rows = nullptr;
  const double* energies = nullptr;
  const std::int32_t* first = nullptr;  ///< each table's first row and energy; one more entry ends the last
};

/// One halving of a binary search that has `half` or more points left from `at`.
NEUTRAL_INLINE std::int32_t halve(const double* grid, std::int32_t at, std::int32_t half, double energy_ev) {
  return grid[at + half] <= energy_ev ? at + half : at;
}

/// The last of the `count` points from `at` that is not above the energy.
NEUTRAL_INLINE std::int32_t binary_search(const double* grid, std::int32_t at, std::int32_t count, double energy_ev) {
  for (; count > 1; count -= count / 2) at = halve(grid, at, count / 2, energy_ev);
  return at;
}

/// Buckets by the bits of an energy. Each power of two has as many as its own points call for, so that nearly every
/// bucket holds at most one point, and memory grows only with the points.
struct HashView {
  struct Octave {
    std::int64_t offset;  ///< plus the shifted bits gives the bucket
    std::int64_t shift;
  };
  struct Range {
    std::uint64_t lowest;  ///< bits of the energies between which the grid has buckets
    std::uint64_t highest;
    std::int64_t octave_offset;  ///< plus the exponent's bits gives the octave
  };
  const Range* ranges = nullptr;
  const Octave* octaves = nullptr;
  const std::int32_t* buckets = nullptr;  ///< the interval at each bucket's start

  /// Energies are not negative, so their bits are in the same order as they are, and integers compare faster.
  NEUTRAL_INLINE static std::uint64_t bits_of(double energy_ev) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &energy_ev, sizeof bits);
    return bits;
  }

  [[nodiscard]] NEUTRAL_INLINE const std::int32_t* bucket(const Range& range, double energy_ev) const {
    std::uint64_t bits = bits_of(energy_ev);
    if (bits - range.lowest > range.highest - range.lowest) [[unlikely]] {
      bits = bits < range.lowest ? range.lowest : range.highest;
    }
    const Octave& octave = octaves[range.octave_offset + static_cast<std::int64_t>(bits >> 52)];
    return buckets + (octave.offset + static_cast<std::int64_t>(bits >> octave.shift));
  }

  /// `at` is the interval at the start of the energy's bucket; bucket() is called for the rare one that holds more
  /// points.
  template <class Bucket>
  NEUTRAL_INLINE static std::int32_t search_from(const double* grid, std::int64_t at, const Bucket& bucket,
                                                 double energy_ev) {
    const std::uint64_t bits = bits_of(energy_ev);
    at += bits_of(grid[at + 1]) <= bits ? 1 : 0;
    const auto found = static_cast<std::int32_t>(at);
    if (bits_of(grid[at + 1]) > bits) [[likely]] {
      return found;
    }
    return binary_search(grid, found, bucket()[1] - found + 1, energy_ev);
  }

  NEUTRAL_INLINE static std::int32_t search(const double* grid, const std::int32_t* bucket, double energy_ev) {
    return search_from(
        grid, bucket[0], [&] { return bucket; }, energy_ev);
  }

  [[nodiscard]] NEUTRAL_INLINE std::int32_t find(const TablesView& tables, std::int32_t table, double energy_ev) const {
    return search(tables.energies + tables.first[table], bucket(ranges[table], energy_ev), energy_ev);
  }
};

/// One grid with the points of all, and for each of its intervals that of every table.
struct UnionView {
  const double* energies = nullptr;
  const std::int32_t* intervals = nullptr;  ///< [point][table]
  std::int32_t points = 0;
  std::int32_t tables = 0;

  [[nodiscard]] NEUTRAL_INLINE std::int32_t interval(std::int32_t point, std::int32_t table) const {
    return intervals[std::int64_t{point} * tables + table];
  }
};

}  // namespace neutral::core
