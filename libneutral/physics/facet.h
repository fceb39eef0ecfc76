#pragma once

// Crossing a face: into the next cell, off a mirror, out of the mesh, or on to another rank.

#include "physics/flight.h"

NEUTRAL_TARGET_BEGIN

/// The particles for which `sides` has the face that they head for.
template <class Mask>
NEUTRAL_INLINE Mask heads_for(const std::array<bool, 2>& sides, Mask upper) {
  return (upper && Mask(sides[1])) || (!upper && Mask(sides[0]));
}

/// Leaks the particles of `mask`, which have reached a face of the mesh across `axis`, unless that face reflects.
template <class View>
NEUTRAL_INLINE void leak(const Model& model, int axis, View p, typename View::Mask mask,
                         RunningSums<RealOf<View>>& sums) {
  using Mask = typename View::Mask;
  const Mask upper = p[field::direction + axis] > 0.0;
  const Mask leaks = mask && !heads_for(model.grid.axes[axis].reflects, upper);
  if (!any(leaks)) return;
  sums.book(sum::leaked, leaks, p[field::weight], p[field::energy]);
  NEUTRAL_UNROLL
  for (int side = 0; side < 2; ++side) {
    const auto weight = or_zero(leaks && (side == 0 ? !upper : upper), p[field::weight]);
    sums.add(sum::leaked_by_face + 2 * axis + side, leaks, weight);
    if (model.zones)
      score_zones(model, p, ZoneEvent::Kind::leak, weight, p[field::density], 2 * axis + side, sums.zones);
  }
  p.set(field::event, leaks, event::gone);
}

/// The second half of a crossing, for particles that have their new cell. They came across the axis `code`, by the
/// face that `face` numbers along it. Returns those that need another material's cross sections.
template <int Dims, class View>
NEUTRAL_INLINE typename View::Mask enter_cell(const Model& model, View p, typename View::Mask mask, RealOf<View> code,
                                              const std::array<RealOf<View>, Dims>& face, typename View::Mask at_wall) {
  using Real = RealOf<View>;
  using Mask = typename View::Mask;
  const Real index = cell_index<Dims>(model.grid, p);
  const Real density = gather(model.grid.density, index);
  Mask new_material(false);
  if (model.grid.material != nullptr) {
    const Real material = gather(model.grid.material, index);
    new_material = mask && material != p[field::material];
    p.set(field::material, new_material, material);
    if (model.mixes()) new_material = new_material || (mask && in_mixed_cell(model, p));
  }
  auto budget = budget_of(p);
  const Mask new_density = mask && density != budget.density;
  budget.settle(at_wall || new_material || new_density, p[field::flown]);
  p.set(field::settled, budget.settled);
  p.set(field::depth, budget.depth);
  p.set(field::density, select(mask, density, budget.density));

  // A path into an opaque cell would be lost in the rounding of the distance so far, so the flight starts afresh.
  const Mask afresh =
      at_wall || new_material || (new_density && density * budget.total > model.grid.opaque_attenuation);
  if (!any(afresh)) return new_material;
  move_origin<Dims>(p, afresh);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const Mask crossing = code == static_cast<double>(axis);
    p.set(field::origin + axis, afresh && crossing, edge(model.grid.axes[axis], face[axis]));
    p.set(field::direction + axis, at_wall && crossing && unfinished(p), -p[field::direction + axis]);
  }
  return new_material;
}

/// Takes particles that have flown to their facet across it. Returns those that need another material's cross sections.
/// One whose next cell is another rank's stops half way, and that rank calls enter_cell().
template <int Dims, class View>
NEUTRAL_INLINE typename View::Mask cross_facet(const Model& model, View p, typename View::Mask mask,
                                               RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  using Mask = typename View::Mask;
  const Real code = p[field::event];
  p.set(field::event, select(mask, Real(event::unknown), code));
  p.set(field::events, p[field::events] + or_zero(mask, Real(1.0)));
  sums.add(sum::facets, mask, 1.0);
  std::array<Real, Dims> face;
  Mask at_wall(false);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const AxisView& along = model.grid.axes[axis];
    const Mask crossing = mask && code == static_cast<double>(axis);
    const Mask forward = p[field::direction + axis] > 0.0;
    face[axis] = p[field::cell + axis] + or_zero(forward, Real(1.0));
    const Mask at_end = crossing && (face[axis] == 0.0 || face[axis] == along.cells);
    p.set(field::cell + axis, crossing && !at_end, face[axis] - or_zero(!forward, Real(1.0)));
    if (!any(at_end)) continue;
    const Mask departs = at_end && heads_for(along.shared, forward);
    p.set(field::event, departs, event::departed + axis);
    mask = mask && !departs;
    leak(model, axis, p, at_end && !departs, sums);
    at_wall = at_wall || (at_end && !departs);
  }
  return enter_cell<Dims>(model, p, mask, code, face, at_wall);
}

NEUTRAL_TARGET_END
