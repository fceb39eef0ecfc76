#pragma once

// Collisions in materials of evaluated data. Elastic scattering runs on whole packs, and the rest one lane at a time.

#include "bank/banking.h"
#include "physics/evaluated/elastic.h"
#include "physics/evaluated/emission.h"
#include "physics/flight.h"

NEUTRAL_TARGET_BEGIN

/// What a reaction emits.
struct Family {
  Emitted first{};  ///< the neutron that goes on after a scatter
  double child_weight = 0.0;
  double child_energy = 0.0;   ///< times weight
  std::uint64_t position = 0;  ///< of the parent's stream, afterwards
};

/// An inelastic scatter, or else a fission. The parent's field::wait is the time since the step's start.
NEUTRAL_SHARED Family react(const evaluated::View& data, Rng rng, bool scatters, GridPlace place, Banked banked,
                            Nursery nursery) {
  const Adjacent<double> parent{banked.fields.data(), 1};
  Stream<double> stream = stream_of(parent);
  Family family;
  std::uint64_t order = 0;
  const auto bear = [&](const Emitted& neutron) {
    Banked child = banked;
    const Adjacent<double> p{child.fields.data(), 1};
    const auto identity = child_identity(stream_of(parent), ++order);
    set_stream(p, open_stream<double>(rng, identity));
    child.band_key = static_cast<std::uint32_t>(identity[0]);
    for (int axis = 0; axis < 3; ++axis) p.set(field::direction + axis, neutron.direction[axis]);
    p.set(field::energy, neutron.energy_ev);
    p.set(field::weight, parent[field::weight] * neutron.weight);
    p.set(field::wait, parent[field::wait] + neutron.delay_s);
    family.child_weight += p[field::weight];
    family.child_energy += p[field::weight] * neutron.energy_ev;
    if (neutron.weight > 0.0) nursery.add(child);
  };
  // Each draws at least once, so no other family of this parent's starts from the same position.
  if (scatters) {
    family.first = scatter_inelastically(data, place, direction_of(parent), rng, stream, bear);
  } else {
    emit_fission_neutrons(data, place, 1.0, direction_of(parent), rng, stream, bear);
  }
  family.position = stream.position;
  return family;
}

template <class Real>
NEUTRAL_INLINE Family react(const Model& model, Adjacent<double> p, bool scatters, const GridPlace& place,
                            const RunningSums<Real>& sums) {
  Banked parent = to_banked(p, sums.batch);
  parent.fields[field::wait] = model.dt == infinity ? 0.0 : model.dt - p[field::time_left];
  const Family family = react(model.in_memory().nuclei.data, model.rng, scatters, place, parent, sums.nursery);
  p.set(field::stream_position, from_bits(family.position));
  return family;
}

/// Makes the fission neutrons, if any, of the particles that are absorbed. `u` is even on (0, 1).
template <class View>
NEUTRAL_LARGE void absorb_evaluated(const Model& model, View p, typename View::Mask mask, RealOf<View> u,
                                    RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  const auto shares = lanes_of(u * p[field::absorb]);
  LaneArray<Real> weights{};
  LaneArray<Real> energies{};
  for_each_lane(mask, [&](int lane) {
    const Absorption hit = choose_absorber(model.in_memory().nuclei, encounter_of(p.lane(lane)), shares[lane]);
    if (!hit.fission) return;
    const Family family = react(model, p.lane(lane), false, hit.place, sums);
    weights[lane] = family.child_weight;
    energies[lane] = family.child_energy;
  });
  sums.book_children(Lanes<Real>::load(weights.data()), Lanes<Real>::load(energies.data()));
}

/// Chooses, by `u`, how the particles of `mask` scatter. It scatters those that do so inelastically, and returns the
/// nuclide of the others, for scatter_elastically(); other lanes have -1. A reaction may leave a weight of 0.
template <class View>
NEUTRAL_LARGE RealOf<View> choose_or_react(const Model& model, View p, typename View::Mask mask, RealOf<View> u,
                                           RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  const NucleiView& nuclei = model.in_memory().nuclei;
  const Real weight = p[field::weight];
  const Real energy_ev = p[field::energy];
  const auto shares = lanes_of((u - p[field::first_elastic]) * p[field::scatter]);
  const auto materials = lanes_of(p[field::material]);
  LaneArray<Real> nuclides;
  LaneArray<Real> weights{};
  LaneArray<Real> energies{};
  for (int lane = 0; lane < Lanes<Real>::count; ++lane) {
    nuclides[lane] = nuclei.nuclide[nuclei.first[static_cast<std::int32_t>(materials[lane])]];
  }
  for_each_lane(mask && u >= p[field::first_elastic], [&](int lane) {
    const Adjacent<double> one = p.lane(lane);
    const Encounter at = encounter_of(one);
    const std::int32_t channel =
        choose_scattering(nuclei, at, one[field::first_elastic] * one[field::scatter], shares[lane]);
    const std::int32_t nuclide = nuclei.nuclide[nuclei.first[at.material] + channel / 2];
    nuclides[lane] = nuclide;
    if (channel % 2 == 0) return;
    nuclides[lane] = -1.0;
    const Family family = react(model, one, true, locate(nuclei.data, nuclide, at.energy_ev), sums);
    for (int axis = 0; axis < 3; ++axis) one.set(field::direction + axis, family.first.direction[axis]);
    one.set(field::energy, family.first.energy_ev);
    one.set(field::weight, one[field::weight] * family.first.weight);
    weights[lane] = family.child_weight;
    energies[lane] = family.child_energy;
  });

  const Real nuclide = select(mask, Lanes<Real>::load(nuclides.data()), Real(-1.0));
  const auto reacted = mask && nuclide < 0.0;
  if (!any(reacted)) return nuclide;
  sums.book_children(Lanes<Real>::load(weights.data()), Lanes<Real>::load(energies.data()));
  sums.add(sum::emitted, reacted, p[field::weight] - weight);
  sums.add(sum::collided, reacted, p[field::weight] - weight);
  sums.add(sum::collided + 1, reacted, p[field::weight] * p[field::energy] - weight * energy_ev);
  return nuclide;
}

/// What a collision leaves for scatter_elastically().
template <class Real>
struct ElasticChoice {
  Real nuclide;      ///< or -1
  Draw<Real> spare;  ///< two numbers that it has not used
};

/// For `count` packs, at most `Most`.
template <std::size_t Most, class View>
NEUTRAL_LARGE void scatter_elastically(const Model& model, const View* views,
                                       const ElasticChoice<RealOf<View>>* choices, std::size_t count,
                                       RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  using Mask = typename View::Mask;
  const evaluated::View& data = model.in_memory().nuclei.data;
  std::array<std::size_t, Most> busy{};
  std::size_t busy_count = 0;
  for (std::size_t n = 0; n < Most && n < count; ++n) {
    busy[busy_count] = n;
    busy_count += any(choices[n].nuclide >= 0.0) ? 1 : 0;
  }
  if (busy_count == 0) return;
  const auto pass = [&](const auto& stage) NEUTRAL_LAMBDA {
    for (std::size_t at = 0; at < (Most == 1 ? 1 : busy_count); ++at) {
      const std::size_t n = Most == 1 ? 0 : busy[at];  // a constant, so that a GPU keeps all in registers
      stage(n, views[n], choices[n].nuclide >= 0.0);
    }
  };
  const auto more = [&](View p) {
    return [&model, p](Mask lanes) NEUTRAL_LAMBDA { return draw_for<1>(model.rng, p, lanes)[0]; };
  };
  std::array<Draw<Real>, Most> draws;
  std::array<ElasticScatter<Real>, Most> scatters;
  pass([&](std::size_t n, View p, Mask mask) NEUTRAL_LAMBDA { draws[n] = more(p)(mask); });
  pass([&](std::size_t n, View p, Mask mask) NEUTRAL_LAMBDA {
    scatters[n].meet_target(data, choices[n].nuclide, mask, p[field::energy], {choices[n].spare, draws[n]}, more(p));
  });
  pass([&](std::size_t n, View /*p*/, Mask /*mask*/) NEUTRAL_LAMBDA { scatters[n].find_tables(data); });
  pass([&](std::size_t n, View p, Mask /*mask*/) NEUTRAL_LAMBDA { scatters[n].aim(data, direction_of(p), more(p)); });
  pass([&](std::size_t n, View p, Mask mask) NEUTRAL_LAMBDA {
    const ElasticExit<Real> exit = scatters[n].leave(direction_of(p));
    NEUTRAL_UNROLL
    for (int axis = 0; axis < 3; ++axis) p.set(field::direction + axis, mask, exit.direction[axis]);
    const Real before = p[field::energy];
    const Real after = max(before * exit.energy_ratio, Real(1.0 / limits::magnitude));
    p.set(field::energy, mask, after);
    sums.add(sum::collided + 1, mask, p[field::weight] * (after - before));
  });
}

NEUTRAL_TARGET_END
