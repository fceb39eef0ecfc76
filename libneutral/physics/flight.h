#pragma once

// A flight: from its launch, across faces, to a collision, the census or a vacuum face.
//
// Distances count from the flight's origin, and optical depth is debited only where the medium changes. A tracker that
// visits every cell and one that skips across a uniform block therefore do the same arithmetic.

#include "bank/views.h"
#include "mesh/geometry.h"
#include "physics/miniapp.h"
#include "physics/model.h"
#include "tally/further_scores.h"

NEUTRAL_TARGET_BEGIN

template <class View>
NEUTRAL_INLINE Ray<RealOf<View>> ray_of(View p, int axis) {
  return Ray<RealOf<View>>::from(p[field::origin + axis], p[field::direction + axis]);
}

template <class View>
NEUTRAL_INLINE RealOf<View> position_at(View p, int axis, RealOf<View> distance) {
  return mul_add(p[field::direction + axis], distance, p[field::origin + axis]);
}

/// Where the particles' cells are in an array of cells.
template <int Dims, class View>
NEUTRAL_INLINE RealOf<View> cell_index(const GridView& grid, View p) {
  RealOf<View> index = p[field::cell];
  NEUTRAL_UNROLL
  for (int axis = 1; axis < Dims; ++axis) index = index + p[field::cell + axis] * grid.axes[axis].stride;
  return index;
}

template <class View>
NEUTRAL_INLINE Triple<RealOf<View>> direction_of(View p) {
  return {p[field::direction], p[field::direction + 1], p[field::direction + 2]};
}

/// Summed tables have the smooth cross sections. Probability tables change them for each particle.
template <class View>
NEUTRAL_LARGE void apply_probability_tables(const NucleiView& nuclei, View p, typename View::Mask mask) {
  for_each_lane(mask, [&](int lane) {
    const Adjacent<double> one = p.lane(lane);
    const Encounter at = encounter_of(one);
    const std::int32_t first = nuclei.first[at.material];
    const std::int32_t end = nuclei.first[at.material + 1];
    if (nuclei.next_unresolved[first] >= end) return;
    const UnresolvedChange change = unresolved_change(nuclei, first, end, at.energy_ev, at.band_key);
    const double scatter = max(one[field::scatter] + change.all.scattering(), 0.0);
    const double first_elastic = mul_add(one[field::first_elastic], one[field::scatter], change.first_elastic);
    one.set(field::first_elastic, first_elastic > 0.0 ? min(first_elastic / scatter, 1.0) : 0.0);
    one.set(field::scatter, scatter);
    one.set(field::absorb, max(one[field::absorb] + change.all.absorption(), 0.0));
  });
}

template <class View>
NEUTRAL_INLINE void set_cross_sections(const Model& model, View p, const std::int32_t* rows) {
  const auto energy_ev = p[field::energy];
  const auto found = interpolate(model.tables, rows, energy_ev);
  const auto table_heating = max(found.heating, RealOf<View>(0.0)) * energy_ev;
  p.set(field::scatter, found.scatter);
  p.set(field::absorb, found.absorb);
  if (!model.evaluated) {
    p.set(field::heating, table_heating);
    return;
  }
  p.set(field::heating, select(found.first_elastic < 0.0, table_heating, found.heating));
  p.set(field::first_elastic, found.first_elastic);
  const auto unresolved = may_be_unresolved(model.nuclei, energy_ev);
  if (any(unresolved)) apply_probability_tables(model.in_memory().nuclei, p, unresolved);
}

/// Readies newborn or banked particles for the step, and returns the number for their launch().
template <class View>
NEUTRAL_INLINE RealOf<View> begin_step(const Model& model, View p) {
  using Real = RealOf<View>;
  const Real index = cell_index<3>(model.grid, p);
  p.set(field::density, gather(model.grid.density, index));
  p.set(field::material, model.grid.material == nullptr ? Real(0.0) : gather(model.grid.material, index));
  p.set(field::flown, 0.0);
  p.set(field::settled, 0.0);
  p.set(field::events, 0.0);
  p.set(field::event, event::unknown);
  for_each_score(model.scores, [&](int score) NEUTRAL_LAMBDA { p.set(field::pending + score, 0.0); });
  if (model.physics == Physics::miniapp) {
    set_stream(p, miniapp::stream<Real>(model.rng, model.seed, model.step, to_bits(p[field::identity])));
  }
  return draw_for<1>(model.rng, p, MaskOf<Real>(true))[0].a;
}

/// Starts a flight of the given optical depth, once the cross sections are set.
template <class View>
NEUTRAL_INLINE void launch_to_depth(const Model& model, View p, typename View::Mask mask, RealOf<View> depth) {
  if (model.physics == Physics::miniapp) {
    p.set(field::speed, mask, miniapp::speed(p[field::energy]));
    p.set(field::depth, mask, depth / (p[field::density] * p[field::scatter]));
  } else {
    p.set(field::speed, mask, neutron_speed(p[field::energy]));
    p.set(field::depth, mask, depth);
  }
}

/// The same, with its depth from the random number `u`.
template <class View>
NEUTRAL_INLINE void launch(const Model& model, View p, typename View::Mask mask, RealOf<View> u) {
  launch_to_depth(model, p, mask, minus_log(u));
}

/// How far a flight may still go before it collides.
template <class Real>
struct Budget {
  Real settled;
  Real depth;
  Real density;
  Real total;  ///< m^2/kg

  [[nodiscard]] NEUTRAL_INLINE Real collision_distance() const { return settled + depth / (density * total); }
  /// Debits the medium so far, which ends `distance` from the origin.
  NEUTRAL_INLINE void settle(MaskOf<Real> mask, Real distance) {
    depth = select(mask, max(depth - density * total * (distance - settled), Real(smallest_normal)), depth);
    settled = select(mask, distance, settled);
  }
};

template <class View>
NEUTRAL_INLINE Budget<RealOf<View>> budget_of(View p) {
  return {p[field::settled], p[field::depth], p[field::density], p[field::scatter] + p[field::absorb]};
}

template <class View>
NEUTRAL_INLINE RealOf<View> census_distance(View p) {
  return p[field::time_left] * p[field::speed];
}

template <class Real>
struct NextEvent {
  Real code;
  Real distance;

  /// Takes another event if it comes strictly sooner. The order of calls thus settles ties.
  NEUTRAL_INLINE void consider(double other_code, Real other_distance) {
    code = select(other_distance < distance, Real(other_code), code);
    distance = min(other_distance, distance);
  }
};

/// The end of a flight in a medium with no faces. Census wins a tie, and either wins one with a face.
template <class View>
NEUTRAL_INLINE NextEvent<RealOf<View>> end_of_flight(View p) {
  NextEvent<RealOf<View>> next{event::census, census_distance(p)};
  next.consider(event::collision, budget_of(p).collision_distance());
  return next;
}

/// The particles that cannot be finished: they fly for ever, or their next event is one more than they may have.
template <class Real>
NEUTRAL_INLINE MaskOf<Real> is_stuck(const Model& model, const NextEvent<Real>& next, Real events) {
  return next.distance == infinity || events + or_zero(next.code != event::census, Real(1.0)) > model.max_events;
}

/// Sets field::event and field::distance. Returns the particles that are stuck.
template <int Dims, class View>
NEUTRAL_INLINE typename View::Mask find_event(const Model& model, View p, typename View::Mask mask) {
  auto next = end_of_flight(p);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    next.consider(axis, ray_of(p, axis).exit(model.grid.axes[axis], p[field::cell + axis]));
  }
  p.set(field::event, mask, next.code);
  p.set(field::distance, next.distance);
  return mask && is_stuck(model, next, p[field::events]);
}

/// What a track, which is weight times length, adds to a score by cell. All but fluence are per unit density.
template <class View>
NEUTRAL_INLINE RealOf<View> scored(const Model& model, View p, int score, RealOf<View> track) {
  if (score == 0) return track * p[field::heating];
  return model.by_mass(score) ? track * further_response(model, p, track != 0.0, score) : track;
}

/// Flies on to `distance` from the origin, within one material, density and set of zones.
/// Returns weight times the length flown, which the caller scores by cell.
template <class View>
NEUTRAL_INLINE RealOf<View> fly_to(const Model& model, View p, typename View::Mask mask, RealOf<View> distance,
                                   RunningSums<RealOf<View>>& sums) {
  const auto track = or_zero(mask, p[field::weight] * (distance - p[field::flown]));
  sums.values[sum::track_length] = sums.values[sum::track_length] + track;
  p.set(field::flown, mask, distance);
  if (model.zones) score_zones(model, p, ZoneEvent::Kind::track, track, 0, sums.zones);
  return track;
}

/// Scores a track that lies within the particle's cell.
template <class View>
NEUTRAL_INLINE void score_in_cell(const Model& model, View p, RealOf<View> track) {
  for_each_score(model.scores, [&](int score) NEUTRAL_LAMBDA {
    p.set(field::pending + score, p[field::pending + score] + scored(model, p, score, track));
  });
}

/// Makes the point that has been reached the origin of the next flight.
template <int Dims, class View>
NEUTRAL_INLINE void move_origin(View p, typename View::Mask mask) {
  const auto flown = p[field::flown];
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    p.set(field::origin + axis, mask, position_at(p, axis, flown));
  }
  p.set(field::time_left, mask, max(p[field::time_left] - quotient(flown, p[field::speed]), RealOf<View>(0.0)));
  p.set(field::flown, or_zero(!mask, flown));
  p.set(field::settled, or_zero(!mask, p[field::settled]));
}

/// Leaks the particles of `mask`, which have reached a face of the mesh across `axis`, unless that face reflects.
template <class View>
NEUTRAL_INLINE void leak(const Model& model, int axis, View p, typename View::Mask mask,
                         RunningSums<RealOf<View>>& sums) {
  using Mask = typename View::Mask;
  const AxisView& along = model.grid.axes[axis];
  const Mask upper = p[field::direction + axis] > 0.0;
  const Mask leaks = mask && ((upper && Mask(!along.reflects[1])) || (!upper && Mask(!along.reflects[0])));
  if (!any(leaks)) return;
  sums.book(sum::leaked, leaks, p[field::weight], p[field::energy]);
  NEUTRAL_UNROLL
  for (int side = 0; side < 2; ++side) {
    const auto weight = or_zero(leaks && (side == 0 ? !upper : upper), p[field::weight]);
    sums.add(sum::leaked_by_face + 2 * axis + side, leaks, weight);
    if (model.zones) score_zones(model, p, ZoneEvent::Kind::leak, weight, 2 * axis + side, sums.zones);
  }
  p.set(field::event, leaks, event::gone);
}

/// Takes particles that have flown to their facet across it. Returns those that need another material's cross sections.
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
    const Mask wall = crossing && (face[axis] == 0.0 || face[axis] == along.cells);
    p.set(field::cell + axis, crossing && !wall, face[axis] - or_zero(!forward, Real(1.0)));
    if (any(wall)) leak(model, axis, p, wall, sums);
    at_wall = at_wall || wall;
  }

  const Real index = cell_index<Dims>(model.grid, p);
  const Real density = gather(model.grid.density, index);
  Mask new_material(false);
  if (model.grid.material != nullptr) {
    const Real material = gather(model.grid.material, index);
    new_material = mask && material != p[field::material];
    p.set(field::material, new_material, material);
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

NEUTRAL_TARGET_END
