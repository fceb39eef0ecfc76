#pragma once

// A collision takes two draws. The first gives the reaction and the polar angle, the second the next flight's optical
// depth and the azimuth.

#include <array>

#include "physics/evaluated/collision.h"
#include "physics/flight.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
using CollisionDraws = std::array<Draw<Real>, 2>;

/// Under implicit capture, a weight below the first share of the reference weight plays roulette for the second.
inline constexpr double roulette_below = 0.25;
inline constexpr double roulette_prize = 0.5;

/// The recoil of the nucleus that is hit, chosen by its share of scattering with a number `u` even on (0, 1).
template <class View>
NEUTRAL_INLINE RealOf<View> choose_recoil(const NucleiView& nuclei, View p, typename View::Mask mask, RealOf<View> u) {
  using Real = RealOf<View>;
  if (nuclei.alike) return nuclei.recoil[0];
  if (!nuclei.mixtures) return gather(nuclei.recoil, p[field::material]);
  const auto material = lanes_of(p[field::material]);
  const auto energy_ev = lanes_of(p[field::energy]);
  auto lanes = lanes_of(or_zero(mask, u * p[field::scatter]));
  for (int lane = 0; lane < Lanes<Real>::count; ++lane) {
    const auto number = static_cast<std::int32_t>(material[lane]);
    lanes[lane] = nuclei.recoil[choose_nucleus(nuclei, number, energy_ev[lane], lanes[lane])];
  }
  return Lanes<Real>::load(lanes.data());
}

/// The direction in the centre of mass after a scatter off a table material's nucleus.
template <class View>
NEUTRAL_INLINE Triple<RealOf<View>> exit_of(const Model& model, View p, const CollisionDraws<RealOf<View>>& draws) {
  return model.physics == Physics::miniapp ? miniapp::exit_cm(direction_of(p), draws[0].b)
                                           : isotropic(draws[0].b, draws[1].b);
}

template <class View>
NEUTRAL_INLINE void scatter(View p, typename View::Mask mask, const Triple<RealOf<View>>& exit_cm, RealOf<View> recoil,
                            RunningSums<RealOf<View>>& sums) {
  const auto exit = scatter_elastic(direction_of(p), exit_cm, recoil);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) p.set(field::direction + axis, mask, exit.direction[axis]);
  const auto before = p[field::energy];
  const auto after = select(mask && recoil > 0.0, before * exit.energy_ratio, before);
  p.set(field::energy, after);
  sums.add(sum::collided + 1, mask, p[field::weight] * (after - before));
}

/// Particles that have slowed below the energy floor deposit what they have.
template <class View>
NEUTRAL_INLINE void stop_at_floor(const Model& model, View p, typename View::Mask mask,
                                  RunningSums<RealOf<View>>& sums) {
  sums.book(sum::cutoff, mask, p[field::weight], p[field::energy]);
  const auto left_ev = or_zero(mask, p[field::weight] * p[field::energy]);
  for_each_score(model.scores, [&](int score) NEUTRAL_LAMBDA {
    auto counts = typename View::Mask(score == 0 || score == model.scoring.neutron_heating);
    if (model.mixes() && score >= model.first_part_score())
      counts = is_part(model, p, score - model.first_part_score());
    p.set(field::pending + score, mask && counts, p[field::pending + score] + left_ev / p[field::density]);
  });
  if (model.zones) score_zones(model, p, ZoneEvent::Kind::stop, left_ev, p[field::density], 0, sums.zones);
}

/// Returns the particles that end.
template <class View, class Exit>
NEUTRAL_INLINE typename View::Mask collide_standard(const Model& model, View p, typename View::Mask mask,
                                                    const CollisionDraws<RealOf<View>>& draws, const Exit& exit_cm,
                                                    ElasticChoice<RealOf<View>>& elastic,
                                                    RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  const Real weight = p[field::weight];
  const Real energy_ev = p[field::energy];
  Real chance = quotient(p[field::scatter], p[field::scatter] + p[field::absorb]);  // of going on
  typename View::Mask survives = mask && draws[0].a < chance;
  const auto evaluated = model.evaluated ? mask && p[field::first_elastic] >= 0.0 : typename View::Mask(false);
  if (model.evaluated && model.nuclei.fissile) {
    // Under implicit capture too, fission neutrons come as they would in an analog game, from a number of its own.
    const Real u = model.capture == Capture::analog ? draws[0].a : lower_half(draws[0].a);
    const auto absorbed = evaluated && u >= chance;
    if (any(absorbed)) absorb_evaluated(model, p, absorbed, (u - chance) / (1.0 - chance), sums);
  }
  if (model.capture == Capture::analog) {
    sums.book(sum::collided, mask && !survives, -weight, energy_ev);
  } else {
    const Real kept = weight * chance;
    const Real prize = p[field::reference_weight] * roulette_prize;
    const auto plays = kept < p[field::reference_weight] * roulette_below;
    chance = select(plays, quotient(kept, prize), Real(1.0));
    survives = mask && draws[0].a < chance;
    const Real after = or_zero(survives, select(plays, prize, kept));
    sums.book(sum::collided, mask, kept - weight, energy_ev);
    sums.book(sum::games, mask, after - kept, energy_ev);
    p.set(field::weight, select(mask, after, weight));
  }
  if (!any(survives)) return mask;

  // Given that it fell below `chance`, the same number is even on (0, chance), and so can choose the nucleus too.
  const Real choice = quotient(draws[0].a, chance);
  auto ended = mask && !survives;
  if (model.evaluated) {
    const auto scatters = survives && evaluated;
    if (any(scatters)) {
      elastic = {choose_or_react(model, p, scatters, choice, sums), {draws[0].b, draws[1].b}};
      ended = ended || (scatters && p[field::weight] == 0.0);
    }
    p.set(field::band_key, mask, band_key_of(to_bits(draws[1].a + 1.0)));  // bits far too low to show in the depth
    survives = survives && !evaluated;
    if (!any(survives)) return ended;
  }
  const Real recoil = choose_recoil(model.nuclei, p, survives, choice);
  scatter(p, survives, exit_cm(), recoil, sums);

  const auto stopped = survives && recoil > 0.0 && p[field::energy] < model.energy_floor_ev;
  if (any(stopped)) stop_at_floor(model, p, stopped, sums);
  return ended || stopped;
}

/// Returns the particles that end.
template <class View, class Exit>
NEUTRAL_INLINE typename View::Mask collide_miniapp(const Model& model, View p, typename View::Mask mask,
                                                   const CollisionDraws<RealOf<View>>& draws, const Exit& exit_cm,
                                                   RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  const Real weight = p[field::weight];
  const Real energy_ev = p[field::energy];
  const Real chance = quotient(p[field::absorb], p[field::scatter] + p[field::absorb]);
  const auto absorbs = mask && draws[0].a < chance;
  const Real kept = select(absorbs, weight * (1.0 - chance), weight);
  p.set(field::weight, kept);
  sums.book(sum::collided, mask, kept - weight, energy_ev);
  const auto stopped = absorbs && energy_ev < miniapp::lowest_energy_ev;
  if (any(stopped)) sums.book(sum::cutoff, stopped, kept, energy_ev);
  scatter(p, mask && !absorbs, exit_cm(), choose_recoil(model.nuclei, p, mask, Real(0.0)), sums);
  return stopped;
}

/// Collides particles whose origin is at their collision. Those that go on need cross sections, then a launch() with
/// draws[1].a. exit_cm() gives what exit_of() does. With evaluated data, `elastic` is left for
/// scatter_elastically(). Returns those that end.
template <class View, class Exit>
NEUTRAL_INLINE typename View::Mask collide(const Model& model, View p, typename View::Mask mask,
                                           const CollisionDraws<RealOf<View>>& draws, const Exit& exit_cm,
                                           ElasticChoice<RealOf<View>>& elastic, RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  elastic.nuclide = -1.0;
  sums.add(sum::collisions, mask, 1.0);
  p.set(field::events, p[field::events] + or_zero(mask, Real(1.0)));
  const auto ended = model.physics == Physics::miniapp
                         ? collide_miniapp(model, p, mask, draws, exit_cm, sums)
                         : collide_standard(model, p, mask, draws, exit_cm, elastic, sums);
  p.set(field::event, mask, select(ended, Real(event::gone), Real(event::unknown)));
  return ended;
}

/// A whole collision.
template <class View>
NEUTRAL_INLINE typename View::Mask collide(const Model& model, View p, typename View::Mask mask,
                                           const CollisionDraws<RealOf<View>>& draws, RunningSums<RealOf<View>>& sums) {
  const auto exit_cm = [&]() NEUTRAL_LAMBDA { return exit_of(model, p, draws); };
  ElasticChoice<RealOf<View>> elastic{};
  const auto ended = collide(model, p, mask, draws, exit_cm, elastic, sums);
  if (model.evaluated) scatter_elastically<1>(model, &p, &elastic, 1, sums);
  return ended;
}

NEUTRAL_TARGET_END
