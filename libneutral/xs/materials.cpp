#include "xs/materials.h"

#include <algorithm>
#include <set>

#include "physics/constants.h"
#include "physics/kinematics.h"
#include "physics/miniapp.h"

namespace neutral::core {

std::vector<const Material*> materials_in_use(const Problem& problem) {
  std::set<std::string_view> names;
  for (const Region& region : problem.regions) names.insert(region.material);
  std::vector<const Material*> used;
  for (const Material& material : problem.materials) {
    if (names.contains(material.name)) used.push_back(&material);
  }
  return used;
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
    return std::holds_alternative<Mixture>(material->makeup);
  });
  for_each_table(problem, [&](const Table& table) {
    range.lowest = std::max(range.lowest, table.energy_ev.front());
    range.highest = std::min(range.highest, table.energy_ev.back());
  });
  return range;
}

double materials_bytes(const Problem& problem, const Options& settled) {
  double points = 0.0;
  for_each_table(problem, [&](const Table& table) { points += static_cast<double>(table.energy_ev.size()); });
  const auto tables = static_cast<double>(materials_in_use(problem).size() + 1);
  // A row, its energy and its buckets, in a material's table and a nucleus's, and once more while they are summed.
  return points * (3.0 * (sizeof(Row) + 24.0) + (settled.lookup == "unionised" ? 8.0 + 4.0 * tables : 0.0));
}

Materials::Materials(const Problem& problem, const Options& options) {
  for (const Material* material : materials_in_use(problem)) {
    numbers_[material->name] = static_cast<std::uint16_t>(count());
    if (const auto* mixture = std::get_if<Mixture>(&material->makeup)) {
      add(*mixture, options.physics);
    } else {
      add(std::get<OneSpeed>(material->makeup));
    }
  }
  numbers_["void"] = static_cast<std::uint16_t>(count());
  if (count() != 1) add(OneSpeed{});
  lookup_ = make_lookup(options, tables_.grids());
  nucleus_lookup_ = std::make_unique<HashLookup>(nucleus_tables_.grids());
}

void Materials::add(const Mixture& mixture, Physics physics) {
  double mass = 0.0;
  for (const Component& component : mixture) mass += component.atoms * component.mass_ratio * neutron_mass_kg;
  std::vector<Curve> curves;
  for (const auto& [atoms, mass_ratio, scatter, capture] : mixture) {
    const bool standard = physics == Physics::standard;
    const double per_barn = barn_m2 * (standard ? atoms / mass : miniapp::atoms_per_kg);
    const double loss = standard ? mean_elastic_loss(mass_ratio) : miniapp::mean_loss(mass_ratio);
    curves.push_back(make_curve(scatter, per_barn, 0.0, per_barn * loss));
    nucleus_tables_.add(mixture.size() > 1 ? curves.back() : Curve(1));
    curves.push_back(make_curve(capture, 0.0, per_barn, per_barn));
    recoil_.push_back(1.0 / (mass_ratio + 1.0));
  }
  tables_.add(sum_curves(std::move(curves)));
  first_nucleus_.push_back(static_cast<std::int32_t>(recoil_.size()));
}

void Materials::add(const OneSpeed& material) {
  tables_.add(make_curve(1.0, material.scatter, material.absorb, material.absorb));
  nucleus_tables_.add(Curve(1));
  recoil_.push_back(0.0);
  first_nucleus_.push_back(static_cast<std::int32_t>(recoil_.size()));
}

}  // namespace neutral::core
