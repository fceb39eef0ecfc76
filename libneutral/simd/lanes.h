#pragma once

// Helpers that read the same for one particle and for a pack.

#include <array>
#include <bit>
#include <cstdint>

#include "simd/pack.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
using LaneArray = std::array<double, Lanes<Real>::count>;

template <class Real>
NEUTRAL_INLINE LaneArray<Real> lanes_of(Real value) {
  LaneArray<Real> lanes;
  store(value, lanes.data());
  return lanes;
}

template <class Real>
NEUTRAL_INLINE Real clamp(Real value, Real low, Real high) {
  return min(max(value, low), high);
}

/// values[index * stride] and the number after it, for an index below 2^31.
template <class Real>
NEUTRAL_INLINE std::array<Real, 2> gather_pair(const double* values, Real index, std::int64_t stride) {
  std::array<std::int32_t, Lanes<Real>::count> rows;
  store_whole(index, rows.data());
  return Lanes<Real>::load_pair(values, rows.data(), stride);
}

/// The first lane of a mask that has one.
template <class Mask>
NEUTRAL_INLINE int first_lane(Mask mask) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return 0;
  } else {
    return std::countr_zero(mask_bits(mask));
  }
}

template <class Mask>
inline int count_lanes(Mask mask) {
  return __builtin_popcount(mask_bits(mask));
}

/// The last index in [index, last] whose value is not above `key`, or `index` if there is none. It must lie within
/// 2 * `stride` - 1 of `index`, where `stride` is a power of two, or 0. Every lane makes the same halvings.
template <class Real>
NEUTRAL_INLINE Real last_not_above(const double* values, Real index, double last, std::int64_t stride, Real key) {
  for (; stride > 0; stride /= 2) {
    const Real trial = min(index + static_cast<double>(stride), Real(last));
    index = select(gather(values, trial) <= key, trial, index);
  }
  return index;
}

NEUTRAL_TARGET_END
