#pragma once

// One particle on its way into and out of the census.

#include <cstdint>

#include "bank/census.h"
#include "bank/views.h"
#include "mesh/geometry.h"
#include "tally/running_sums.h"

NEUTRAL_TARGET_BEGIN

/// For a particle that sets out `wait` seconds after the step's start. One that waits for all of it reaches census at
/// once.
NEUTRAL_INLINE void set_wait(Adjacent<double> p, double wait, double dt) {
  p.set(field::time_left, max(dt - wait, 0.0));
  p.set(field::wait, max(wait - dt, 0.0));
}

NEUTRAL_INLINE void withdraw(const Banked& banked, Adjacent<double> p, double dt) {
  NEUTRAL_UNROLL
  for (int name = 0; name < field::cell; ++name) p.set(name, banked.fields[name]);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) p.set(field::cell + axis, banked.cell[axis]);
  p.set(field::reference_weight, from_bits(std::uint64_t{banked.reference_weight} << 32));
  p.set(field::band_key, banked.band_key);
  set_wait(p, banked.fields[field::wait], dt);
}

NEUTRAL_INLINE std::uint32_t upper_half(double value) { return static_cast<std::uint32_t>(to_bits(value) >> 32); }

NEUTRAL_INLINE Banked to_banked(Adjacent<double> p, std::int32_t batch) {
  Banked banked;
  NEUTRAL_UNROLL
  for (int name = 0; name < field::cell; ++name) banked.fields[name] = p[name];
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) banked.cell[axis] = static_cast<std::int32_t>(p[field::cell + axis]);
  banked.batch = batch;
  banked.reference_weight = upper_half(p[field::reference_weight]);
  banked.band_key = static_cast<std::uint32_t>(p[field::band_key]);
  return banked;
}

/// What population control makes of a particle: `copies` of it, each of `weight`.
struct Fate {
  std::int64_t copies;
  double weight;
};

/// Splits or roulettes a particle that is not within a factor of two of the target, with its own random number.
NEUTRAL_INLINE Fate control(Rng rng, Banked& banked, double target) {
  const Adjacent<double> p{banked.fields.data(), 1};
  const double weight = p[field::weight];
  banked.reference_weight = upper_half(target);
  if (weight >= 0.5 * target && weight <= 2.0 * target) return {1, weight};
  const double copies = floor(weight / target + draw_for<1>(rng, p, true)[0].a);
  return {static_cast<std::int64_t>(copies), weight > target ? weight / copies : target};
}

NEUTRAL_INLINE void book_fate(const Banked& banked, const Fate& fate, RunningSums<double>& sums) {
  const double change = fate.weight * static_cast<double>(fate.copies) - banked.fields[field::weight];
  sums.book(sum::games, true, change, banked.fields[field::energy]);
  sums.book(sum::end, true, change, banked.fields[field::energy]);
}

/// Copy number `order` of a particle that control() has seen. Copy 0 is the particle itself.
NEUTRAL_INLINE Banked copy_of(Rng rng, Banked banked, const Fate& fate, std::int64_t order) {
  const Adjacent<double> p{banked.fields.data(), 1};
  p.set(field::weight, fate.weight);
  if (order > 0) set_stream(p, open_stream<double>(rng, child_identity(stream_of(p), order)));
  return banked;
}

NEUTRAL_TARGET_END
