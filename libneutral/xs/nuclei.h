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

/// What probability tables add to the smooth cross sections, in m^2/kg.
struct UnresolvedChange {
  evaluated::Partials all;
  double first_elastic = 0.0;  ///< the first nucleus's part
};

/// For the nuclei in [first, end).
NEUTRAL_SHARED UnresolvedChange unresolved_change(const NucleiView& nuclei, std::int32_t first, std::int32_t end,
                                                  double energy_ev, double band_key) {
  UnresolvedChange change;
  for (std::int32_t nucleus = nuclei.next_unresolved[first]; nucleus < end;
       nucleus = nuclei.next_unresolved[nucleus + 1]) {
    const std::int32_t nuclide = nuclei.nuclide[nucleus];
    if (!is_unresolved(nuclei.data, nuclide, energy_ev)) continue;
    const GridPlace place = locate(nuclei.data, nuclide, energy_ev);
    const evaluated::Partials smooth = smooth_partials(nuclei.data, place);
    const evaluated::Partials banded = partials_of(nuclei.data, place, band_key);
    const double unit = nuclei.per_barn[nucleus];
    change.all.elastic += unit * (banded.elastic - smooth.elastic);
    change.all.inelastic += unit * (banded.inelastic - smooth.inelastic);
    change.all.fission += unit * (banded.fission - smooth.fission);
    change.all.capture += unit * (banded.capture - smooth.capture);
    if (nucleus == first) change.first_elastic = change.all.elastic;
  }
  return change;
}

template <class Real>
NEUTRAL_INLINE MaskOf<Real> may_be_unresolved(const NucleiView& nuclei, Real energy_ev) {
  return energy_ev > nuclei.unresolved_ev[0] && energy_ev < nuclei.unresolved_ev[1];
}

struct Absorption {
  GridPlace place;
  bool fission;
};

/// The nuclide of an evaluated material at which the running sum of absorption passes `share`.
NEUTRAL_SHARED Absorption choose_absorber(const NucleiView& nuclei, Encounter at, double share) {
  for (std::int32_t nucleus = nuclei.first[at.material];; ++nucleus) {
    const GridPlace place = locate(nuclei.data, nuclei.nuclide[nucleus], at.energy_ev);
    const evaluated::Partials barns = partials_of(nuclei.data, place, at.band_key);
    const double fission = nuclei.per_barn[nucleus] * barns.fission;
    share -= nuclei.per_barn[nucleus] * barns.capture;
    if (share < fission || nucleus + 1 == nuclei.first[at.material + 1]) return {place, share >= 0.0 && fission > 0.0};
    share -= fission;
  }
}

/// The channel at which the running sum of what scattering has above its floors passes `share`.
NEUTRAL_SHARED std::int32_t choose_above_floors(const NucleiView& nuclei, Encounter at, const double* floors,
                                                double first_elastic, double share) {
  const std::int32_t first = nuclei.first[at.material];
  const std::int64_t count = nuclei.first[at.material + 1] - first;
  for (std::int64_t rank = 1;; ++rank) {
    const auto n = static_cast<std::int32_t>(floors[2 * count + rank]);
    const evaluated::Partials barns =
        partials_of(nuclei.data, locate(nuclei.data, nuclei.nuclide[first + n], at.energy_ev), at.band_key);
    const double* own = floors + std::int64_t{2} * n;
    const double inelastic = nuclei.per_barn[first + n] * barns.inelastic - (own[2] - own[1]);
    share -= nuclei.per_barn[first + n] * barns.elastic - (n == 0 ? first_elastic : own[1] - own[0]);
    if (share < inelastic || rank == count) return 2 * n + (share >= 0.0 && barns.inelastic > 0.0 ? 1 : 0);
    share -= inelastic;
  }
}

/// Twice the place in its material of the nuclide that scatters, plus 1 if it does so inelastically. `share` is even
/// over the scattering cross section, less the part `first_elastic` of the first nuclide's elastic scattering.
/// Most of that lies under the floors, where the choice looks up no nuclide, and so costs little more for many.
NEUTRAL_INLINE std::int32_t choose_scattering(const NucleiView& nuclei, Encounter at, double first_elastic,
                                              double share) {
  const std::int32_t count = nuclei.first[at.material + 1] - nuclei.first[at.material];
  const double* floors =
      nuclei.floors + nuclei.first_floor[at.material] + EnergySlices::of(at.energy_ev) * (3 * count + 1);
  const double above = share - floors[std::int64_t{2} * count];
  return above < 0.0 ? binary_search(floors, 0, 2 * count, share)
                     : choose_above_floors(nuclei, at, floors, first_elastic, above);
}

NEUTRAL_TARGET_END
