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

/// What one material adds to a mixed cell's cross sections.
template <class Real>
struct PartOfBlend {
  Real total;
  Real heating;
};

/// For the particles of `mask`, which are in mixed cells. The others get 0.
template <class View>
NEUTRAL_INLINE PartOfBlend<RealOf<View>> part_of_blend(const Model& model, View p, typename View::Mask mask, int part) {
  using Real = RealOf<View>;
  const MixingView& mixing = model.grid.mixing;
  const Real place = mul_add(cell_index<3>(model.grid, p), static_cast<double>(mixing.count), Real(part));
  const Real mass = or_zero(mask, gather(&mixing.shares->mass, place + place));
  if (!any(mass > 0.0)) return {0.0, 0.0};
  const std::int32_t material = mixing.materials[part];
  const Real energy_ev = p[field::energy];
  const auto energies = lanes_of(energy_ev);
  std::array<std::int32_t, Lanes<Real>::count> rows;
  for (int lane = 0; lane < Lanes<Real>::count; ++lane) {
    rows[lane] = model.tables.first[material] + model.nuclei.blend_hash.find(model.tables, material, energies[lane]);
  }
  const auto found = interpolate(model.tables, rows.data(), energy_ev);
  Real total = found.scatter + found.absorb;
  if (const auto unresolved = mass > 0.0 && may_be_unresolved(model.nuclei, energy_ev); any(unresolved)) {
    const NucleiView& nuclei = model.in_memory().nuclei;
    const auto keys = lanes_of(p[field::band_key]);
    LaneArray<Real> changes{};
    for_each_lane(unresolved, [&](int lane) NEUTRAL_LAMBDA {
      changes[lane] =
          unresolved_change(nuclei, nuclei.first[material], nuclei.first[material + 1], energies[lane], keys[lane])
              .all.total();
    });
    total = max(total + Lanes<Real>::load(changes.data()), Real(0.0));
  }
  return {mass * total, mass * heating_of(found, energy_ev)};
}

/// Sets the total, as field::scatter, and the heating of the particles that are in mixed cells.
template <class View>
NEUTRAL_LARGE void blend_cross_sections(const Model& model, View p) {
  const auto mask = in_mixed_cell(model, p);
  PartOfBlend<RealOf<View>> sum{0.0, 0.0};
  for (int part = 0; part < model.grid.mixing.count; ++part) {
    const auto own = part_of_blend(model, p, mask, part);
    sum = {sum.total + own.total, sum.heating + own.heating};
  }
  p.set(field::scatter, mask, sum.total);
  p.set(field::heating, mask, sum.heating);
}

/// What one material has of field::heating.
template <class View>
NEUTRAL_LARGE RealOf<View> part_heating(const Model& model, View p, typename View::Mask mask, int part) {
  const auto alone = or_zero(is_part(model, p, part), p[field::heating]);
  mask = mask && in_mixed_cell(model, p);
  return any(mask) ? alone + part_of_blend(model, p, mask, part).heating : alone;
}

/// Puts particles that are about to collide in a mixed cell into one of its materials. They then need its cross
/// sections.
template <class View>
NEUTRAL_LARGE void choose_part(const Model& model, View p, typename View::Mask mask) {
  auto share = draw_for<1>(model.rng, p, mask)[0].a * p[field::scatter];
  for (int part = 0; part < model.grid.mixing.count && any(mask); ++part) {
    const auto total = part_of_blend(model, p, mask, part).total;
    p.set(field::material, total > 0.0, static_cast<double>(model.grid.mixing.materials[part]));
    share = share - total;
    mask = mask && share >= 0.0;
  }
}

/// Undoes choose_part(), after the collision.
template <class View>
NEUTRAL_INLINE void return_to_mixture(const Model& model, View p, typename View::Mask mask) {
  p.set(field::material, mask, static_cast<double>(model.grid.mixing.mixed));
}

NEUTRAL_TARGET_END
