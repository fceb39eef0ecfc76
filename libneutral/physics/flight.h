#pragma once

// A flight: from its launch, across faces, to a collision, the census or a vacuum face.
//
// Distances count from the flight's origin, and optical depth is debited only where the medium changes. A tracker that
// visits every cell and one that skips across a uniform block therefore do the same arithmetic.

#include "bank/views.h"
#include "mesh/geometry.h"
#include "physics/miniapp.h"
#include "physics/mixing.h"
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
  p.set(field::scatter, found.scatter);
  p.set(field::absorb, found.absorb);
  if (model.evaluated) {
    p.set(field::heating, heating_of(found, energy_ev));
    p.set(field::first_elastic, found.first_elastic);
    const auto unresolved = may_be_unresolved(model.nuclei, energy_ev);
    if (any(unresolved)) apply_probability_tables(model.in_memory().nuclei, p, unresolved);
  } else {
    p.set(field::heating, table_heating_of(found, energy_ev));
  }
  if (model.mixes() && any(in_mixed_cell(model, p))) blend_cross_sections(model, p);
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

template <class Real>
NEUTRAL_INLINE Real speed_of(const Model& model, Real energy_ev) {
  return model.physics == Physics::miniapp ? miniapp::speed(energy_ev) : neutron_speed(energy_ev);
}

/// Starts a flight of the given optical depth, once the cross sections are set.
template <class View>
NEUTRAL_INLINE void launch_to_depth(const Model& model, View p, typename View::Mask mask, RealOf<View> depth) {
  p.set(field::speed, mask, speed_of(model, p[field::energy]));
  p.set(field::depth, mask,
        model.physics == Physics::miniapp ? depth / (p[field::density] * p[field::scatter]) : depth);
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
  if (model.mixes() && score >= model.first_part_score()) {
    return track * part_heating(model, p, track != 0.0, score - model.first_part_score());
  }
  return model.by_mass(score) ? track * further_response(model, p, track != 0.0, score) : track;
}

/// Flies on to `distance` from the origin, within one material and set of zones, whose mean density there is given.
/// Returns weight times the length flown, which the caller scores by cell.
template <class View>
NEUTRAL_INLINE RealOf<View> fly_to(const Model& model, View p, typename View::Mask mask, RealOf<View> distance,
                                   RealOf<View> density, RunningSums<RealOf<View>>& sums) {
  const auto track = or_zero(mask, p[field::weight] * (distance - p[field::flown]));
  sums.values[sum::track_length] = sums.values[sum::track_length] + track;
  p.set(field::flown, mask, distance);
  if (model.zones) score_zones(model, p, ZoneEvent::Kind::track, track, density, 0, sums.zones);
  return track;
}

/// The same, where the density does not change.
template <class View>
NEUTRAL_INLINE RealOf<View> fly_to(const Model& model, View p, typename View::Mask mask, RealOf<View> distance,
                                   RunningSums<RealOf<View>>& sums) {
  return fly_to(model, p, mask, distance, p[field::density], sums);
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

NEUTRAL_TARGET_END
