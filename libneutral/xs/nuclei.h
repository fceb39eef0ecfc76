#pragma once

// The nuclei of a material, one by one.

#include <cstdint>

#include "random/stream.h"
#include "xs/evaluated/partials.h"
#include "xs/interpolate.h"
#include "xs/nuclei_view.h"

NEUTRAL_TARGET_BEGIN

/// The nucleus of a table material at which the running sum of scattering cross sections passes `share`, in m^2/kg.
NEUTRAL_INLINE std::int32_t choose_nucleus(const NucleiView& nuclei, std::int32_t material, double energy_ev,
                                           double share) {
  std::int32_t nucleus = nuclei.first[material];
  for (; nuclei.nuclide[nucleus] < 0 && nucleus + 1 < nuclei.first[material + 1]; ++nucleus) {
    const std::int32_t row = nuclei.tables.first[nucleus] + nuclei.hash.find(nuclei.tables, nucleus, energy_ev);
    share -= interpolate(nuclei.tables, &row, energy_ev).scatter;
    if (share < 0.0) break;
  }
  return nucleus;
}

/// A value for field::band_key from the low half of a random word.
template <class Word>
NEUTRAL_INLINE auto band_key_of(Word word) {
  return from_bits((word & std::uint64_t{0xFFFFFFFF}) | to_bits(0x1p52)) - 0x1p52;
}

/// A neutron in a material: all that its cross sections depend on.
struct Encounter {
  std::int32_t material;
  double energy_ev;
  double band_key;
};

/// Picks the band of a nuclide's probability tables: the same in every cell and material, until the key is renewed.
NEUTRAL_INLINE double band_number(const evaluated::View& data, std::int32_t nuclide, double band_key) {
  const auto isotope = static_cast<std::uint64_t>(data.nuclides[nuclide].isotope);
  return to_unit(philox(Words<std::uint64_t>{to_word(band_key), isotope}, 0)[0]);
}

NEUTRAL_INLINE evaluated::Partials partials_of(const evaluated::View& data, const GridPlace& place, double band_key) {
  const evaluated::Partials smooth = smooth_partials(data, place);
  if (!is_unresolved(data, place.nuclide, place.energy_ev)) return smooth;
  return unresolved_partials(data, place, smooth, band_number(data, place.nuclide, band_key));
}

/// What the probability tables of the nuclei in [first, end) add to the smooth cross sections, in m^2/kg.
NEUTRAL_SHARED evaluated::Partials unresolved_change(const NucleiView& nuclei, std::int32_t first, std::int32_t end,
                                                     double energy_ev, double band_key) {
  evaluated::Partials change;
  for (std::int32_t nucleus = first; nucleus < end; ++nucleus) {
    const std::int32_t nuclide = nuclei.nuclide[nucleus];
    if (nuclide < 0 || !is_unresolved(nuclei.data, nuclide, energy_ev)) continue;
    const GridPlace place = locate(nuclei.data, nuclide, energy_ev);
    const evaluated::Partials smooth = smooth_partials(nuclei.data, place);
    const evaluated::Partials banded = partials_of(nuclei.data, place, band_key);
    const double unit = nuclei.per_barn[nucleus];
    change.elastic += unit * (banded.elastic - smooth.elastic);
    change.inelastic += unit * (banded.inelastic - smooth.inelastic);
    change.fission += unit * (banded.fission - smooth.fission);
    change.capture += unit * (banded.capture - smooth.capture);
  }
  return change;
}

template <class Real>
NEUTRAL_INLINE MaskOf<Real> may_be_unresolved(const NucleiView& nuclei, Real energy_ev) {
  return energy_ev > nuclei.unresolved_ev[0] && energy_ev < nuclei.unresolved_ev[1];
}

/// A nuclide, and which of its two channels of scattering, or of absorption.
struct Hit {
  GridPlace place;
  bool second;  ///< inelastic scattering, or fission
};

/// The nuclide of an evaluated material at which the running sum of scattering, or of absorption, passes `share`.
NEUTRAL_SHARED Hit choose_hit(const NucleiView& nuclei, Encounter at, bool scatters, double share) {
  for (std::int32_t nucleus = nuclei.first[at.material];; ++nucleus) {
    const GridPlace place = locate(nuclei.data, nuclei.nuclide[nucleus], at.energy_ev);
    const evaluated::Partials barns = partials_of(nuclei.data, place, at.band_key);
    const double second = nuclei.per_barn[nucleus] * (scatters ? barns.inelastic : barns.fission);
    share -= nuclei.per_barn[nucleus] * (scatters ? barns.elastic : barns.capture);
    if (share < second || nucleus + 1 == nuclei.first[at.material + 1]) return {place, share >= 0.0 && second > 0.0};
    share -= second;
  }
}

NEUTRAL_TARGET_END
