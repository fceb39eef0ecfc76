#pragma once

// Cells that several materials share, as an even blend. A flight sees the sum of their cross sections. A collision
// first picks one of them by its share of that sum, and is then a collision in that material alone.

#include "tally/further_scores.h"

NEUTRAL_TARGET_BEGIN

template <class View>
NEUTRAL_INLINE typename View::Mask in_mixed_cell(const Model& model, View p) {
  return p[field::material] == static_cast<double>(model.grid.mixing.mixed);
}

/// The particles that are in one of the materials that mix, alone.
template <class View>
NEUTRAL_INLINE typename View::Mask is_part(const Model& model, View p, int part) {
  return p[field::material] == static_cast<double>(model.grid.mixing.materials[part]);
}

/// Sets the total, as field::scatter, and the heating of the particles that are in mixed cells.
template <class View>
NEUTRAL_LARGE void blend_cross_sections(const Model& model, View p) {
  const Model& whole = model.in_memory();
  for_each_lane(in_mixed_cell(model, p), [&](int lane) {
    const Adjacent<double> one = p.lane(lane);
    const Share* shares = shares_at(model, one);
    one.set(field::scatter, blended_response(whole, whole.scoring.totals, shares, encounter_of(one)));
    one.set(field::heating, blended_response(whole, whole.scoring.responses[0], shares, encounter_of(one)));
  });
}

/// What one material has of field::heating.
template <class View>
NEUTRAL_LARGE RealOf<View> part_heating(const Model& model, View p, typename View::Mask mask, int part) {
  const Model& whole = model.in_memory();
  auto values = lanes_of(or_zero(is_part(model, p, part), p[field::heating]));
  for_each_lane(mask && in_mixed_cell(model, p), [&](int lane) {
    const Adjacent<double> one = p.lane(lane);
    values[lane] = part_response(whole, whole.scoring.responses[0], shares_at(model, one), part, encounter_of(one));
  });
  return Lanes<RealOf<View>>::load(values.data());
}

/// The material at which the running sum of a mixed cell's total cross section passes `share`.
NEUTRAL_SHARED std::int32_t material_hit(const Model& whole, const Share* shares, Encounter at, double share) {
  std::int32_t hit = 0;
  for (int part = 0; part < whole.grid.mixing.count && share >= 0.0; ++part) {
    const double total = part_response(whole, whole.scoring.totals, shares, part, at);
    if (total > 0.0) hit = part;
    share -= total;
  }
  return whole.grid.mixing.materials[hit];
}

/// Puts particles that are about to collide in a mixed cell into one of its materials. They then need its cross
/// sections.
template <class View>
NEUTRAL_LARGE void choose_part(const Model& model, View p, typename View::Mask mask) {
  const auto shares = lanes_of(draw_for<1>(model.rng, p, mask)[0].a * p[field::scatter]);
  for_each_lane(mask, [&](int lane) {
    const Adjacent<double> one = p.lane(lane);
    one.set(field::material, material_hit(model.in_memory(), shares_at(model, one), encounter_of(one), shares[lane]));
  });
}

/// Undoes choose_part(), after the collision.
template <class View>
NEUTRAL_INLINE void return_to_mixture(const Model& model, View p, typename View::Mask mask) {
  p.set(field::material, mask, static_cast<double>(model.grid.mixing.mixed));
}

NEUTRAL_TARGET_END
