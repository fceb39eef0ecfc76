#pragma once

// The neutrons that inelastic reactions and fission emit. These are rare, so they are written for one particle.

#include "physics/evaluated/laws.h"

NEUTRAL_TARGET_BEGIN

struct Emitted {
  Triple<double> direction;
  double energy_ev;
  double weight;  ///< as a factor on the incident neutron's
  double delay_s;
};

/// Tables start at 0 eV, but a neutron at rest has no direction and never arrives.
inline constexpr double least_emitted_ev = 1e-11;

/// One neutron of a product. `recoil` is the speed of the data's frame over that of the incident neutron.
NEUTRAL_SHARED Emitted emit_one(const evaluated::View& data, const evaluated::ProductRecord& product, double recoil,
                                double energy_ev, const Triple<double>& direction, Uniforms& uniforms) {
  const Outgoing outgoing = sample_product(data, product, energy_ev, uniforms);
  // Speeds are square roots of energies.
  const double speed = sqrt(max(outgoing.energy_ev, least_emitted_ev));
  const double along = mul_add(speed, outgoing.cosine, recoil * sqrt(energy_ev));
  const double square = mul_add(along, along, speed * speed * mul_add(-outgoing.cosine, outgoing.cosine, 1.0));
  const double lab_ev = max(square, least_emitted_ev);
  const Triple<double> exit = deflect(direction, clamp(along / sqrt(lab_ev), -1.0, 1.0), uniforms.next());
  const double delay_s = product.decay_rate > 0.0 ? minus_log(uniforms.next()) / product.decay_rate : 0.0;
  return {exit, lab_ev, 1.0, delay_s};
}

/// A reaction of the inelastic channel, where its cross section is not zero. Returns the neutron that goes on, whose
/// weight is 0 if there is none, and calls sink(const Emitted&) with each further one. A whole yield gives that many
/// neutrons, each sampled by itself; any other gives one, with the yield as its weight.
template <class Sink>
NEUTRAL_INLINE Emitted scatter_inelastically(const evaluated::View& data, const GridPlace& place,
                                             const Triple<double>& direction, Rng rng, Stream<double>& stream,
                                             Sink&& sink) {
  Uniforms uniforms(rng, stream);
  const evaluated::NuclideRecord& nuclide = data.nuclides[place.nuclide];
  if (nuclide.inelastic.reactions.count == 0) return {direction, place.energy_ev, 1.0, 0.0};
  const evaluated::ReactionRecord& reaction = choose_reaction(data, nuclide.inelastic, place, uniforms.next());
  const double recoil = reaction.centre_of_mass ? nuclide.recoil : 0.0;
  Emitted first{direction, place.energy_ev, 0.0, 0.0};
  for (std::int32_t n = 0; n < reaction.products.count; ++n) {
    const evaluated::ProductRecord& product = data.products[reaction.products.first + n];
    const double yield = min(evaluate(data, product.yield, place.energy_ev), evaluated::greatest_yield);
    const bool whole = yield == floor(yield);
    for (std::int32_t left = whole ? static_cast<std::int32_t>(yield) : 1; left > 0; --left) {
      Emitted neutron = emit_one(data, product, recoil, place.energy_ev, direction, uniforms);
      neutron.weight = whole ? 1.0 : yield;
      if (first.weight == 0.0 && neutron.delay_s == 0.0) {
        first = neutron;
      } else {
        sink(neutron);
      }
    }
  }
  return first;
}

/// The mean counts of neutrons from a fission.
struct FissionYields {
  double total;
  double delayed;
};

NEUTRAL_SHARED FissionYields fission_yields(const evaluated::View& data, const evaluated::NuclideRecord& nuclide,
                                            double energy_ev) {
  const evaluated::Slice products = data.reactions[nuclide.first_fission].products;
  const bool summed = nuclide.total_nu.points.count == 0;
  FissionYields yields{evaluate(data, nuclide.total_nu, energy_ev), 0.0};
  for (std::int32_t n = 0; n < products.count; ++n) {
    const evaluated::ProductRecord& product = data.products[products.first + n];
    if (product.decay_rate == 0.0 && !summed) continue;
    const double yield = evaluate(data, product.yield, energy_ev);
    yields.total += summed ? yield : 0.0;
    yields.delayed += product.decay_rate > 0.0 ? yield : 0.0;
  }
  yields.total = min(yields.total, evaluated::greatest_yield);
  return yields;
}

/// The delayed group at which the running sum of yields passes `left`, or else the prompt neutrons of one of the
/// chances of fission.
NEUTRAL_INLINE const evaluated::ProductRecord& choose_fission_product(const evaluated::View& data,
                                                                      const GridPlace& place, double delayed,
                                                                      double left, Uniforms& uniforms) {
  const evaluated::NuclideRecord& nuclide = data.nuclides[place.nuclide];
  const evaluated::Slice products = data.reactions[nuclide.first_fission].products;
  for (std::int32_t n = 1; n < products.count && left < delayed; ++n) {
    const evaluated::ProductRecord& group = data.products[products.first + n];
    if (group.decay_rate == 0.0) continue;
    left -= evaluate(data, group.yield, place.energy_ev);
    if (left < 0.0) return group;
  }
  return data.products[choose_reaction(data, nuclide.fission, place, uniforms.next()).products.first];
}

/// Calls sink(const Emitted&) with neutrons of weight 1, whose mean count is that from `fissions` fissions: 1 in an
/// analog game, and the fission cross section over the total where every collision yields its share.
template <class Sink>
NEUTRAL_INLINE void emit_fission_neutrons(const evaluated::View& data, const GridPlace& place, double fissions,
                                          const Triple<double>& direction, Rng rng, Stream<double>& stream,
                                          Sink&& sink) {
  const evaluated::NuclideRecord& nuclide = data.nuclides[place.nuclide];
  if (nuclide.fission.reactions.count == 0) return;
  Uniforms uniforms(rng, stream);
  const FissionYields yields = fission_yields(data, nuclide, place.energy_ev);
  for (auto left = static_cast<std::int32_t>(mul_add(fissions, yields.total, uniforms.next())); left > 0; --left) {
    const double share = uniforms.next() * yields.total;
    const evaluated::ProductRecord& product = choose_fission_product(data, place, yields.delayed, share, uniforms);
    // The spectrum is cut where the data of some nuclide in use end.
    Emitted neutron{};
    int trials = 0;
    do {
      neutron = emit_one(data, product, 0.0, place.energy_ev, direction, uniforms);
    } while (neutron.energy_ev > data.highest_ev && ++trials < most_rejections);
    neutron.energy_ev = min(neutron.energy_ev, data.highest_ev);
    sink(neutron);
  }
}

NEUTRAL_TARGET_END
