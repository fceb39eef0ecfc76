#include "xs/evaluated/nuclides.h"

#include <algorithm>

#include "support/overloaded.h"
#include "xs/evaluated/reactions.h"

namespace neutral::core::evaluated {
namespace {

/// Above this many kT a target's motion is left out, unless it is lighter than a neutron. OpenMC and MCNP do the same.
constexpr double free_gas_limit = 400.0;

/// A reaction, and the first point at which it is not zero. Points count from the one at 0 eV.
struct Opening {
  const nuclear::Reaction* reaction;
  std::int32_t point;
};

std::vector<Opening> openings(const Nuclide& nuclide, Channel channel) {
  std::vector<Opening> found;
  for (const nuclear::Reaction& reaction : nuclide.reactions) {
    if (reaction.redundant || channel_of(reaction.mt) != channel) continue;
    const auto first = std::ranges::find_if(reaction.values, [](double value) { return value > 0.0; });
    if (first == reaction.values.end()) continue;
    found.push_back({&reaction, checked_index(reaction.threshold + (first - reaction.values.begin()) + 1)});
  }
  std::ranges::stable_sort(found, {}, &Opening::point);
  return found;
}

ReactionSet add_set(Arrays& arrays, const Nuclide& nuclide, const std::vector<Opening>& members) {
  ReactionSet set{{next_index(arrays.reactions), next_index(members)}};
  for (const Opening& member : members) arrays.reactions.push_back(arrays.add(*member.reaction));
  if (members.size() < 2) return set;
  set.opens = members.front().point - 1;
  set.first_offset = next_index(arrays.offsets);
  const std::int32_t last = next_index(nuclide.energy_ev);
  for (std::int32_t point = set.opens; point <= last + 1; ++point) {
    arrays.offsets.push_back(next_index(arrays.numbers));
    const std::int32_t at = std::clamp(point, 1, last);
    double sum = 0.0;
    for (const auto& [reaction, opens] : members) {
      if (opens > at) break;
      const std::int64_t index = at - 1 - reaction->threshold;
      sum += index < std::ssize(reaction->values) ? std::max(reaction->values[index], 0.0) : 0.0;
      arrays.numbers.push_back(sum);
    }
  }
  arrays.offsets.push_back(next_index(arrays.numbers));
  return set;
}

Grid add_partials(Arrays& arrays, const Nuclide& nuclide) {
  const Grid grid = arrays.add_grid(nuclide.energy_ev, next_index(arrays.partials));
  std::array<std::vector<double>, 4> sums;
  sums.fill(std::vector<double>(nuclide.energy_ev.size() + 1));
  for (const nuclear::Reaction& reaction : nuclide.reactions) {
    if (!reaction.redundant) accumulate(nuclide, reaction, sums[static_cast<std::size_t>(channel_of(reaction.mt))]);
  }
  for (std::size_t n = 0; n < sums[0].size(); ++n) {
    arrays.partials.push_back({sums[0][n], sums[1][n], sums[2][n], sums[3][n]});
  }
  arrays.partials.push_back(arrays.partials.back());  // goes with the infinite energy
  return grid;
}

/// The part of a cross section that covers a range of energies.
nuclear::Tabulated excerpt(const Table& table, double lowest_ev, double highest_ev) {
  const auto& x = table.energy_ev;
  const auto first = std::ranges::upper_bound(x, lowest_ev) - x.begin() - 1;
  const auto end = std::min(std::ranges::lower_bound(x, highest_ev) - x.begin() + 1, std::ssize(x));
  return {{x.begin() + first, x.begin() + end}, {table.barns.begin() + first, table.barns.begin() + end}};
}

UnresolvedRecord add_unresolved(Arrays& arrays, const Nuclide& nuclide) {
  using Band = nuclear::ProbabilityTables::Band;
  const nuclear::ProbabilityTables& tables = *nuclide.unresolved;
  UnresolvedRecord record{.lowest_ev = tables.energy_ev.front(),
                          .highest_ev = tables.energy_ev.back(),
                          .energies = arrays.add(tables.energy_ev),
                          .bands = next_index(tables.bands.front()),
                          .factors = tables.factors,
                          .log_log = tables.log_log,
                          .inelastic = {}};
  for (const std::vector<Band>& bands : tables.bands) {
    for (const auto row : {&Band::cumulative, &Band::elastic, &Band::fission, &Band::capture}) {
      for (const Band& band : bands) arrays.numbers.push_back(band.*row);
    }
  }
  if (tables.inelastic_mt > 0) {
    record.inelastic =
        arrays.add(excerpt(cross_section(nuclide, tables.inelastic_mt), record.lowest_ev, record.highest_ev));
  }
  return record;
}

Target add_target(Arrays& arrays, const Nuclide& nuclide) {
  const double mass = nuclide.mass_ratio;
  Target target{.transfer = 2.0 * mass / (mass + 1.0),
                .thermal_ev = nuclide.kt_ev / mass,
                .moves_below_ev = mass <= 1.0 && nuclide.kt_ev > 0.0 ? infinity : free_gas_limit * nuclide.kt_ev,
                .angles = arrays.add(nuclide.elastic_angles)};
  // The rest is linear between rows, so a line that is above every row is above it everywhere.
  const std::span rows = std::span(arrays.angles).subspan(target.angles.first_row);
  constexpr double least_ev = 1e-100;
  for (const AngleRow& row : rows) {
    if (row.energy_ev < least_ev) {
      target.rest_at_zero = std::max(target.rest_at_zero, row.rest);
    } else {
      target.rest_per_ev = std::max(target.rest_per_ev, (row.rest - target.rest_at_zero) / row.energy_ev);
    }
  }
  return target;
}

void add_nuclide(Arrays& arrays, const Nuclide& nuclide, std::int32_t isotope) {
  const std::vector<Opening> inelastic = openings(nuclide, Channel::inelastic);
  const std::vector<Opening> fission = openings(nuclide, Channel::fission);
  NuclideRecord record;
  record.recoil = 1.0 / (nuclide.mass_ratio + 1.0);
  record.isotope = isotope;
  record.grid = add_partials(arrays, nuclide);
  record.inelastic = add_set(arrays, nuclide, inelastic);
  record.fission = add_set(arrays, nuclide, fission);
  const auto first = std::ranges::min_element(fission, {}, [](const Opening& member) { return member.reaction->mt; });
  record.first_fission = record.fission.reactions.first + static_cast<std::int32_t>(first - fission.begin());
  if (nuclide.total_nu) record.total_nu = arrays.add(*nuclide.total_nu);
  if (nuclide.unresolved) record.unresolved = add_unresolved(arrays, nuclide);
  arrays.nuclides.push_back(record);
  arrays.targets.push_back(add_target(arrays, nuclide));
}

double points_of(const std::vector<nuclear::Distribution>& distributions) {
  double points = 0.0;
  for (const auto& distribution : distributions) points += static_cast<double>(distribution.x.size()) + 3.0;
  return points;
}

double points_of(const nuclear::Law& law) {
  return std::visit(Overloaded{[](const nuclear::Uncorrelated& form) {
                                 const auto* spectra = std::get_if<nuclear::Spectra>(&form.energy);
                                 return points_of(form.angles.cosines) + (spectra ? points_of(spectra->outgoing) : 0.0);
                               },
                               [](const nuclear::KalbachMann& form) { return 1.6 * points_of(form.spectra.outgoing); },
                               [](const nuclear::Correlated& form) {
                                 double points = points_of(form.spectra.outgoing);
                                 for (const auto& cosines : form.cosines) points += points_of(cosines);
                                 return points;
                               },
                               [](const nuclear::NBody&) { return 0.0; }},
                    law.form);
}

double points_of(const Nuclide& nuclide) {
  double points = points_of(nuclide.elastic_angles.cosines);
  for (const nuclear::Reaction& reaction : nuclide.reactions) {
    for (const nuclear::Product& product : reaction.neutrons) {
      for (const nuclear::Law& law : product.laws) points += points_of(law);
    }
  }
  return points;
}

}  // namespace

Nuclides::Nuclides(const std::vector<const Nuclide*>& nuclides) {
  // Growing the two largest arrays would take as long as filling them.
  std::size_t energies = 0;
  double points = 0.0;
  for (const Nuclide* nuclide : nuclides) {
    energies += nuclide->energy_ev.size() + 2;
    points += points_of(*nuclide);
  }
  arrays_.partials.reserve(energies);
  arrays_.bins.reserve(static_cast<std::size_t>(points));
  for (const Nuclide* nuclide : nuclides) {
    const auto namesake = std::ranges::find(nuclides, nuclide->name, &Nuclide::name);
    add_nuclide(arrays_, *nuclide, static_cast<std::int32_t>(namesake - nuclides.begin()));
    highest_ev_ = std::min(highest_ev_, nuclide->energy_ev.back());
  }
  Grids grids;
  for (const Slice& grid : arrays_.grids) grids.emplace_back(&arrays_.energies[grid.first], grid.count);
  hash_ = std::make_unique<HashLookup>(std::move(grids));
}

double nuclide_bytes(const Nuclide& nuclide) {
  double values = 0.0;
  for (const nuclear::Reaction& reaction : nuclide.reactions) values += static_cast<double>(reaction.values.size());
  return static_cast<double>(nuclide.energy_ev.size()) * (sizeof(Partials) + 32.0) + values * 2.0 * sizeof(double) +
         points_of(nuclide) * (sizeof(Bin) + 3.0 * sizeof(double));
}

}  // namespace neutral::core::evaluated
