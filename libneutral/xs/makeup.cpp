#include "xs/makeup.h"

#include <algorithm>
#include <map>
#include <set>

#include "physics/constants.h"
#include "physics/kinematics.h"
#include "physics/miniapp.h"
#include "xs/evaluated/reactions.h"

namespace neutral::core {
namespace {

std::vector<Nucleus> nuclei_of(const std::string& name, const Mixture& mixture, Physics physics) {
  double mass = 0.0;
  for (const Component& component : mixture) mass += component.atoms * component.mass_ratio * neutron_mass_kg;
  const bool standard = physics == Physics::standard;
  std::vector<Nucleus> nuclei;
  for (const auto& [atoms, mass_ratio, scatter, capture] : mixture) {
    nuclei.push_back({.label = mixture.size() > 1 ? name + "." + std::to_string(nuclei.size()) : name,
                      .per_barn = barn_m2 * (standard ? atoms / mass : miniapp::atoms_per_kg),
                      .recoil = 1.0 / (mass_ratio + 1.0),
                      .loss = standard ? mean_elastic_loss(mass_ratio) : miniapp::mean_loss(mass_ratio),
                      .scatter = scatter,
                      .capture = capture});
  }
  return nuclei;
}

std::vector<Nucleus> nuclei_of(const std::string& name, const OneSpeed& material, Physics /*physics*/) {
  return {{.label = name, .scatter = material.scatter, .capture = material.absorb}};
}

/// Those that scatter slow neutrons most come first, since a collision looks through them in order.
std::vector<Nucleus> nuclei_of(const std::string& /*name*/, const Evaluated& material, Physics /*physics*/) {
  double mass = 0.0;
  for (const auto& [nuclide, atoms] : material.parts) mass += atoms * nuclide->mass_ratio * neutron_mass_kg;
  std::multimap<double, Nucleus, std::greater<>> ranked;
  for (const auto& [nuclide, atoms] : material.parts) {
    const Table elastic = evaluated::cross_section(*nuclide, evaluated::mt::elastic);
    const auto near_1_ev = std::lower_bound(elastic.energy_ev.begin(), elastic.energy_ev.end() - 1, 1.0);
    ranked.emplace(atoms * elastic.barns[near_1_ev - elastic.energy_ev.begin()],
                   Nucleus{.label = nuclide->name, .per_barn = barn_m2 * atoms / mass, .nuclide = nuclide.get()});
  }
  std::vector<Nucleus> nuclei;
  for (auto& [rank, nucleus] : ranked) nuclei.push_back(std::move(nucleus));
  return nuclei;
}

/// Void needs a number of its own only where it must be told from a material by more than its density.
bool void_is_numbered(const Problem& problem, std::size_t materials) {
  return materials != 1 || !mixing_materials(problem).empty() ||
         std::ranges::any_of(problem.tallies.zones, [](const Zone& zone) { return zone.material.has_value(); });
}

}  // namespace

std::vector<Makeup> makeups_of(const Problem& problem, Physics physics) {
  std::vector<Makeup> makeups;
  for (const Material* material : materials_in_use(problem)) {
    const auto nuclei = [&](const auto& makeup) { return nuclei_of(material->name, makeup, physics); };
    makeups.push_back({material->name, std::visit(nuclei, material->makeup), material->mixes});
  }
  if (void_is_numbered(problem, makeups.size())) makeups.push_back({"void", {Nucleus{}}});
  if (!mixing_materials(problem).empty()) makeups.push_back(makeups.back());
  return makeups;
}

std::vector<const Nuclide*> nuclides_in_use(const Problem& problem) {
  std::vector<const Nuclide*> nuclides;
  std::set<const Nuclide*> seen;
  for (const Material* material : materials_in_use(problem)) {
    const auto* evaluated = std::get_if<Evaluated>(&material->makeup);
    if (evaluated == nullptr) continue;
    for (const auto& part : evaluated->parts) {
      if (seen.insert(part.nuclide.get()).second) nuclides.push_back(part.nuclide.get());
    }
  }
  return nuclides;
}

std::vector<const Material*> materials_in_use(const Problem& problem) {
  std::set<std::string_view> names;
  for (const Region& region : problem.regions) names.insert(region.material);
  std::vector<const Material*> used;
  for (const Material& material : problem.materials) {
    if (names.empty() || material.mixes || names.contains(material.name)) used.push_back(&material);
  }
  return used;
}

std::vector<const Material*> mixing_materials(const Problem& problem) {
  std::vector<const Material*> mixing;
  for (const Material& material : problem.materials) {
    if (material.mixes) mixing.push_back(&material);
  }
  return mixing;
}

void for_each_table(const Problem& problem, const std::function<void(const Table&)>& visit) {
  for (const Material* material : materials_in_use(problem)) {
    const auto* mixture = std::get_if<Mixture>(&material->makeup);
    if (mixture == nullptr) continue;
    for (const Component& component : *mixture) {
      for (const CrossSection* barns : {&component.scatter, &component.capture}) {
        if (const auto* table = std::get_if<Table>(barns)) visit(*table);
      }
    }
  }
}

EnergyRange data_range(const Problem& problem) {
  EnergyRange range;
  range.slows = std::ranges::any_of(materials_in_use(problem), [](const Material* material) {
    return !std::holds_alternative<OneSpeed>(material->makeup);
  });
  for_each_table(problem, [&](const Table& table) {
    range.lowest = std::max(range.lowest, table.energy_ev.front());
    range.highest = std::min(range.highest, table.energy_ev.back());
  });
  for (const Nuclide* nuclide : nuclides_in_use(problem))
    range.highest = std::min(range.highest, nuclide->energy_ev.back());
  return range;
}

}  // namespace neutral::core
