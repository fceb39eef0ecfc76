#pragma once

// One particle on its way out of a tracker's hands and into another's, with every bit that its history depends on.

#include "bank/banking.h"
#include "physics/facet.h"

NEUTRAL_TARGET_BEGIN

/// Of a particle that has been born, and has not had begin_step().
NEUTRAL_INLINE Migrant to_unborn(Adjacent<double> p, std::int32_t batch) {
  return {to_banked(p, batch), p[field::time_left], p[field::reference_weight], Migrant::unborn, 0, 0, 0, 0, 0, 0, 0};
}

/// Of a particle that has departed. Its cell is the one that it heads into, beyond the block.
NEUTRAL_INLINE Migrant to_emigrant(Adjacent<double> p, std::int32_t batch) {
  Migrant migrant{to_banked(p, batch),
                  p[field::time_left],
                  p[field::reference_weight],
                  static_cast<std::int32_t>(p[field::event] - event::departed),
                  static_cast<std::int32_t>(p[field::material]),
                  p[field::flown],
                  p[field::settled],
                  p[field::depth],
                  p[field::density],
                  p[field::scatter] + p[field::absorb],
                  p[field::events]};
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == migrant.axis) migrant.banked.cell[axis] += p[field::direction + axis] > 0.0 ? 1 : -1;
  }
  return migrant;
}

/// Sets what give_birth() would.
NEUTRAL_INLINE void take_in(const Migrant& migrant, Adjacent<double> p) {
  withdraw(migrant.banked, p, 0.0);
  p.set(field::time_left, migrant.time_left);
  p.set(field::reference_weight, migrant.reference_weight);
}

/// Goes on with a flight from another rank. The particle then needs cross sections, and no launch.
template <int Dims>
NEUTRAL_INLINE void resume(const Model& model, const Migrant& migrant, Adjacent<double> p) {
  take_in(migrant, p);
  p.set(field::speed, speed_of(model, p[field::energy]));
  p.set(field::flown, migrant.flown);
  p.set(field::settled, migrant.settled);
  p.set(field::depth, migrant.depth);
  p.set(field::density, migrant.density);
  p.set(field::material, migrant.material);
  p.set(field::scatter, migrant.total);
  p.set(field::absorb, 0.0);
  p.set(field::events, migrant.events);
  p.set(field::event, event::unknown);
  for_each_score(model.scores, [&](int score) NEUTRAL_LAMBDA { p.set(field::pending + score, 0.0); });
  std::array<double, Dims> face;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    face[axis] = p[field::cell + axis] + (p[field::direction + axis] > 0.0 ? 0.0 : 1.0);
  }
  enter_cell<Dims>(model, p, true, migrant.axis, face, false);
}

NEUTRAL_TARGET_END
