#pragma once

// One nuclide's cross sections at an energy, and the choice of a reaction by them.

#include <cstdint>

#include "xs/evaluated/functions.h"

NEUTRAL_TARGET_BEGIN

/// An energy on a nuclide's grid.
struct GridPlace {
  std::int32_t nuclide;
  std::int32_t point;
  double share;  ///< of the way to the next point
  double energy_ev;
};

NEUTRAL_INLINE GridPlace locate(const evaluated::View& data, std::int32_t nuclide, double energy_ev) {
  const evaluated::Grid& grid = data.nuclides[nuclide].grid;
  const std::int32_t point = data.find(grid, energy_ev);
  const double* ends = data.energies + grid.first_energy + point;
  return {nuclide, point, (energy_ev - ends[0]) / (ends[1] - ends[0]), energy_ev};
}

NEUTRAL_INLINE double between(double lower, double upper, double share) { return mul_add(share, upper - lower, lower); }

/// Those of cross_section(), without probability tables.
NEUTRAL_INLINE evaluated::Partials smooth_partials(const evaluated::View& data, const GridPlace& place) {
  const evaluated::Partials* row = data.partials + data.nuclides[place.nuclide].grid.first_row + place.point;
  return {between(row[0].elastic, row[1].elastic, place.share),
          between(row[0].inelastic, row[1].inelastic, place.share),
          between(row[0].fission, row[1].fission, place.share), between(row[0].capture, row[1].capture, place.share)};
}

NEUTRAL_INLINE bool is_unresolved(const evaluated::View& data, std::int32_t nuclide, double energy_ev) {
  const evaluated::UnresolvedRecord& tables = data.nuclides[nuclide].unresolved;
  return energy_ev > tables.lowest_ev && energy_ev < tables.highest_ev;
}

/// Where is_unresolved(). One `number`, even on (0, 1), picks the band at both of the energies that bracket this one.
/// It must stay the same for an isotope until the neutron's energy changes.
NEUTRAL_SHARED evaluated::Partials unresolved_partials(const evaluated::View& data, const GridPlace& place,
                                                       const evaluated::Partials& smooth, double number) {
  const evaluated::NuclideRecord& nuclide = data.nuclides[place.nuclide];
  const evaluated::UnresolvedRecord& tables = nuclide.unresolved;
  const double* energies = data.numbers + tables.energies.first;
  const std::int32_t at = binary_search(energies, 0, tables.energies.count - 1, place.energy_ev);
  const std::int64_t bands = tables.bands;
  const double* lower = energies + tables.energies.count + 4 * bands * at;
  const double* upper = lower + 4 * bands;
  // The search never reads its first entry, which is taken as the start of the first band.
  lower += binary_search(lower - 1, 0, tables.bands, number);
  upper += binary_search(upper - 1, 0, tables.bands, number);

  using nuclear::Interpolation;
  const double share = interpolate_by(tables.log_log ? Interpolation::linear_log : Interpolation::linear, energies[at],
                                      energies[at + 1], 0.0, 1.0, place.energy_ev);
  const auto value = [&](std::int64_t row, double smooth_barns) {
    const double from = lower[row * bands];
    const double to = upper[row * bands];
    const double scale = tables.factors ? smooth_barns : 1.0;
    if (!tables.log_log) return scale * max(between(from, to, share), 0.0);
    return min(from, to) > 1e-100 ? scale * from * exponential(share * minus_log(from / to)) : 0.0;
  };
  return {value(1, smooth.elastic), smooth.inelastic > 0.0 ? evaluate(data, tables.inelastic, place.energy_ev) : 0.0,
          nuclide.fission.reactions.count > 0 ? value(2, smooth.fission) : 0.0, value(3, smooth.capture)};
}

/// One of a set that has members, by its smooth cross section, for a number `u` even on (0, 1).
NEUTRAL_INLINE const evaluated::ReactionRecord& choose_reaction(const evaluated::View& data,
                                                                const evaluated::ReactionSet& set,
                                                                const GridPlace& place, double u) {
  const evaluated::ReactionRecord* reactions = data.reactions + set.reactions.first;
  if (set.reactions.count == 1 || place.point < set.opens) return reactions[0];
  const std::int32_t* offsets = data.offsets + set.first_offset + (place.point - set.opens);
  const std::int32_t open_below = offsets[1] - offsets[0];
  const auto sum_of_first = [&](std::int32_t count) {
    const double lower =
        open_below > 0 ? data.numbers[offsets[0] + (count < open_below ? count : open_below) - 1] : 0.0;
    return between(lower, data.numbers[offsets[1] + count - 1], place.share);
  };
  std::int32_t left = offsets[2] - offsets[1];
  const double wanted = u * sum_of_first(left);
  std::int32_t passed = 0;
  for (; left > 1; left -= left / 2) passed += sum_of_first(passed + left / 2) <= wanted ? left / 2 : 0;
  return reactions[passed];
}

NEUTRAL_TARGET_END
