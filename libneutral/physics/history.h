#pragma once

// Whole events, for trackers that visit every cell. `tally` is told of each particle that leaves its cell or ends:
// tally.deposit<Dims>(p, mask, sums) adds what take_pending() gives to the mesh.

#include "physics/collision.h"
#include "physics/facet.h"

NEUTRAL_TARGET_BEGIN

/// Empties a score's field::pending, and returns what is to be added to the cell for it.
template <class View>
NEUTRAL_INLINE RealOf<View> take_pending(const Model& model, View p, typename View::Mask mask, int score,
                                         RunningSums<RealOf<View>>& sums) {
  const auto pending = p[field::pending + score];
  p.set(field::pending + score, or_zero(!mask, pending));
  const auto amount = or_zero(mask, model.by_mass(score) ? pending * p[field::density] : pending);
  if (score == 0) sums.values[sum::deposit] = sums.values[sum::deposit] + amount;
  return amount;
}

/// Flies to the event that find_event() found.
template <class View>
NEUTRAL_INLINE void fly_to_event(const Model& model, View p, typename View::Mask mask,
                                 RunningSums<RealOf<View>>& sums) {
  score_in_cell(model, p, fly_to(model, p, mask, p[field::distance], sums));
}

/// Returns the particles that need another material's cross sections.
template <int Dims, class View, class Tally>
NEUTRAL_INLINE typename View::Mask facet_event(const Model& model, View p, typename View::Mask mask, Tally& tally,
                                               RunningSums<RealOf<View>>& sums) {
  fly_to_event(model, p, mask, sums);
  tally.template deposit<Dims>(p, mask, sums);
  return cross_facet<Dims>(model, p, mask, sums);
}

template <int Dims, class View, class Tally>
NEUTRAL_INLINE void census_event(const Model& model, View p, typename View::Mask mask, Tally& tally,
                                 RunningSums<RealOf<View>>& sums) {
  fly_to_event(model, p, mask, sums);
  move_origin<Dims>(p, mask);
  tally.template deposit<Dims>(p, mask, sums);
  p.set(field::event, mask, event::banked);
}

/// Sets one particle's cross sections. find(material, energy_ev) gives the interval in the material's grid.
template <class Find>
NEUTRAL_INLINE void look_up_one(const Model& model, Adjacent<double> p, const Find& find) {
  const auto material = static_cast<std::int32_t>(p[field::material]);
  const std::int32_t row = model.tables.first[material] + find(material, p[field::energy]);
  set_cross_sections(model, p, &row);
}

/// Collides one particle whose origin is at its collision, and launches it unless it ends. Returns whether it ends.
template <class Find>
NEUTRAL_INLINE bool collide_and_launch(const Model& model, Adjacent<double> p, const Find& find,
                                       RunningSums<double>& sums) {
  const bool mixed = model.mixes() && in_mixed_cell(model, p);
  if (mixed) {
    choose_part(model, p, true);
    look_up_one(model, p, find);
  }
  const auto draws = draw_for<2>(model.rng, p, true);
  if (collide(model, p, true, draws, sums)) return true;
  if (mixed) return_to_mixture(model, p, true);
  look_up_one(model, p, find);
  launch(model, p, true, draws[1].a);
  return false;
}

template <int Dims, class Tally, class Find>
NEUTRAL_INLINE void collision_event(const Model& model, Adjacent<double> p, Tally& tally, const Find& find,
                                    RunningSums<double>& sums) {
  fly_to_event(model, p, true, sums);
  move_origin<Dims>(p, true);
  if (collide_and_launch(model, p, find, sums)) tally.template deposit<Dims>(p, true, sums);
}

/// Takes one particle through the event that find_event() found.
template <int Dims, class Tally, class Find>
NEUTRAL_INLINE void take_event(const Model& model, Adjacent<double> p, Tally& tally, const Find& find,
                               RunningSums<double>& sums) {
  if (p[field::event] < event::collision) {
    if (facet_event<Dims>(model, p, true, tally, sums)) look_up_one(model, p, find);
  } else if (p[field::event] == event::census) {
    census_event<Dims>(model, p, true, tally, sums);
  } else {
    collision_event<Dims>(model, p, tally, find, sums);
  }
}

NEUTRAL_TARGET_END
