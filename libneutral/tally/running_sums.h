#pragma once

#include <array>

#include "simd/lanes.h"
#include "tally/sums.h"

NEUTRAL_TARGET_BEGIN

/// Sums that are kept lane by lane while particles of one batch are tracked.
template <class Real>
struct RunningSums {
  std::array<Real, sum::count> values;

  NEUTRAL_INLINE void clear() {
    for (Real& value : values) value = 0.0;
  }
  NEUTRAL_INLINE void add(int name, MaskOf<Real> mask, Real value) {
    values[name] = values[name] + or_zero(mask, value);
  }
  /// An entry of both ledgers.
  NEUTRAL_INLINE void book(int entry, MaskOf<Real> mask, Real weight, Real energy_ev) {
    add(entry, mask, weight);
    add(entry + 1, mask, weight * energy_ev);
  }
  NEUTRAL_INLINE void move_to(Sums& total) {
    for (int name = 0; name < sum::count; ++name) total[name] += sum_of_lanes(values[name]);
    clear();
  }
};

NEUTRAL_TARGET_END
