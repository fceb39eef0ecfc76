#pragma once

#include <array>

#include "bank/nursery.h"
#include "simd/lanes.h"
#include "tally/sums.h"

NEUTRAL_TARGET_BEGIN

/// One batch's sums for zones.
struct ZoneBins {
  double* bins = nullptr;  ///< null if they are not wanted; a CPU thread has its own, and a GPU's threads share them

  NEUTRAL_INLINE void add(std::int32_t bin, double value) const {
    if (bins == nullptr || value == 0.0) return;
#ifdef __CUDA_ARCH__
    atomicAdd(bins + bin, value);
#else
    bins[bin] += value;
#endif
  }
};

/// What particles of one batch leave behind, besides their scores by cell. Sums are kept lane by lane.
template <class Real>
struct RunningSums {
  std::array<Real, sum::count> values;
  ZoneBins zones;
  Nursery nursery;
  std::int32_t batch;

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
  NEUTRAL_INLINE void book_children(Real weight, Real weight_times_energy) {
    values[sum::emitted] = values[sum::emitted] + weight;
    values[sum::collided] = values[sum::collided] + weight;
    values[sum::collided + 1] = values[sum::collided + 1] + weight_times_energy;
  }
  NEUTRAL_INLINE void move_to(Sums& total) {
    for (int name = 0; name < sum::count; ++name) total[name] += sum_of_lanes(values[name]);
    clear();
  }
};

NEUTRAL_TARGET_END
