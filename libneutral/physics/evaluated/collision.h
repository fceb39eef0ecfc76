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

/// Scatters the particles of `mask`. `u` chooses the nuclide and the channel, and `spare` is two unused numbers.
/// Returns those of which a reaction leaves nothing.
template <class View>
NEUTRAL_LARGE typename View::Mask scatter_evaluated(const Model& model, View p, typename View::Mask mask,
                                                    RealOf<View> u, const Draw<RealOf<View>>& spare,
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

  const Real nuclide = Lanes<Real>::load(nuclides.data());
  const auto elastic = mask && nuclide >= 0.0;
  if (any(elastic)) {
    const auto more = [&](typename View::Mask lanes) { return draw_for<1>(model.rng, p, lanes)[0]; };
    const auto exit = scatter_off_nuclide(nuclei.data, nuclide, elastic, energy_ev, direction_of(p),
                                          std::array{spare, more(elastic)}, more);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < 3; ++axis) p.set(field::direction + axis, elastic, exit.direction[axis]);
    p.set(field::energy, elastic, max(energy_ev * exit.energy_ratio, Real(1.0 / limits::magnitude)));
  }
  sums.book_children(Lanes<Real>::load(weights.data()), Lanes<Real>::load(energies.data()));
  sums.add(sum::emitted, mask, p[field::weight] - weight);
  sums.add(sum::collided, mask, p[field::weight] - weight);
  sums.add(sum::collided + 1, mask, p[field::weight] * p[field::energy] - weight * energy_ev);
  return mask && p[field::weight] == 0.0;
}

NEUTRAL_TARGET_END
