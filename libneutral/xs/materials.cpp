#include "xs/materials.h"

#include <algorithm>
#include <map>

#include "xs/evaluated/reactions.h"
#include "xs/floors.h"

namespace neutral::core {
namespace {

namespace mt = evaluated::mt;

Curve curve_of(const Nucleus& nucleus) {
  const double unit = nucleus.per_barn;
  if (nucleus.nuclide == nullptr) {
    return sum_curves(
        {make_curve(nucleus.scatter, unit, 0.0, unit * nucleus.loss), make_curve(nucleus.capture, 0.0, unit, unit)});
  }
  const auto table = [&](std::int32_t number) { return evaluated::cross_section(*nucleus.nuclide, number); };
  const Table scattering = table(mt::scattering);
  return make_curve(
      scattering.energy_ev,
      {{{scattering.barns, unit}, {table(mt::absorption).barns, unit}, {table(mt::local_heating).barns, unit}}});
}

/// A bound on what a nucleus's probability tables add to its material's total.
double unresolved_excess(const Nucleus& nucleus, const Curve& smooth) {
  if (nucleus.nuclide == nullptr || !nucleus.nuclide->unresolved) return 0.0;
  const nuclear::ProbabilityTables& tables = *nucleus.nuclide->unresolved;
  double greatest = 0.0;
  for (const auto& bands : tables.bands) {
    for (const auto& band : bands) greatest = std::max({greatest, band.elastic, band.fission, band.capture});
  }
  return greatest * (tables.factors ? greatest_total(smooth) : 3.0 * nucleus.per_barn);
}

/// Sets Row::first_elastic. A ratio of two lines is least at one of an interval's ends.
void bound_first_elastic(const std::vector<Nucleus>& nuclei, Curve& curve) {
  const Curve elastic = evaluated::make_curve(*nuclei.front().nuclide, mt::elastic, nuclei.front().per_barn, 0.0, 0.0);
  auto own = elastic.begin();
  for (std::size_t n = 0; n < curve.size(); ++n) {
    Row& row = curve[n];
    while (own + 1 != elastic.end() && own[1].energy_ev <= row.energy_ev) ++own;
    const auto share = [&](double energy_ev) {
      const double all = value_at(row, &Row::scatter, energy_ev);
      return all > 0.0 ? std::max(value_at(*own, &Row::scatter, energy_ev), 0.0) / all : 0.0;
    };
    row.first_elastic = std::min(share(row.energy_ev), share(curve[std::min(n + 1, curve.size() - 1)].energy_ev));
  }
}

}  // namespace

double materials_bytes(const Problem& problem, const Options& settled) {
  double points = 0.0;
  double bytes = 0.0;
  for_each_table(problem, [&](const Table& table) { points += static_cast<double>(table.energy_ev.size()); });
  for (const Nuclide* nuclide : nuclides_in_use(problem)) bytes += evaluated::nuclide_bytes(*nuclide);
  const auto used = materials_in_use(problem);
  for (const Material* material : used) {
    const auto* evaluated = std::get_if<Evaluated>(&material->makeup);
    for (std::size_t n = 0; evaluated != nullptr && n < evaluated->parts.size(); ++n) {
      points += static_cast<double>(evaluated->parts[n].nuclide->energy_ev.size());
      bytes += 4.0 * EnergySlices::count * sizeof(double);
    }
  }
  const auto tables = static_cast<double>(used.size() + 1);
  // A row, its energy and its buckets, in a material's table and a nucleus's, and once more while they are summed.
  return bytes + points * (3.0 * (sizeof(Row) + 24.0) + (settled.lookup == "unionised" ? 8.0 + 4.0 * tables : 0.0));
}

Materials::Materials(const Problem& problem, const Options& options) {
  const std::vector<const Nuclide*> nuclides = nuclides_in_use(problem);
  std::map<std::string, std::uint16_t> numbers;
  double greatest_mixed = 0.0;
  for (const auto& [name, nuclei, mixes] : makeups_of(problem, options.physics)) {
    const auto next = static_cast<std::uint16_t>(count());
    const bool of_mixed_cells = !numbers.try_emplace(name, next).second;  // which is a second void
    add(nuclei, nuclides, of_mixed_cells ? greatest_mixed : 0.0);
    if (mixes) {
      numbering_.mixing.push_back(next);
      greatest_mixed = std::max(greatest_mixed, tables_.greatest_total(next));
    }
    has_tables_ = has_tables_ || (name != "void" && nuclei.front().nuclide == nullptr);
  }
  numbering_.void_material = numbers.try_emplace("void", static_cast<std::uint16_t>(count())).first->second;
  for (const Material& material : problem.materials) {
    numbering_.listed.push_back(numbers.try_emplace(material.name, Numbering::unused).first->second);
  }
  next_unresolved_.resize(recoil_.size() + 1, static_cast<std::int32_t>(recoil_.size()));
  lookup_ = make_lookup(options, tables_.grids());
  nucleus_lookup_ = std::make_unique<HashLookup>(nucleus_tables_.grids());
  if (!numbering_.mixing.empty()) blend_lookup_ = std::make_unique<HashLookup>(tables_.grids());
  if (!nuclides.empty()) nuclides_ = std::make_unique<evaluated::Nuclides>(nuclides);
  for (const Nuclide* nuclide : nuclides) {
    for (const nuclear::Reaction& reaction : nuclide->reactions) {
      fissile_ = fissile_ || (!reaction.redundant && evaluated::channel_of(reaction.mt) == evaluated::Channel::fission);
    }
    if (!nuclide->unresolved) continue;
    const auto& energies = nuclide->unresolved->energy_ev;
    unresolved_ev_ = {std::min(unresolved_ev_[0], energies.front()), std::max(unresolved_ev_[1], energies.back())};
  }
}

void Materials::add(const std::vector<Nucleus>& nuclei, const std::vector<const Nuclide*>& nuclides, double excess) {
  const bool evaluated = nuclei.front().nuclide != nullptr;
  std::vector<Curve> curves;
  for (const Nucleus& nucleus : nuclei) {
    curves.push_back(curve_of(nucleus));
    excess += unresolved_excess(nucleus, curves.back());
    nucleus_tables_.add(nuclei.size() > 1 && !evaluated ? curves.back() : Curve(1));
    recoil_.push_back(nucleus.recoil);
    if (evaluated && nucleus.nuclide->unresolved)
      next_unresolved_.resize(recoil_.size(), static_cast<std::int32_t>(recoil_.size()) - 1);
    per_barn_.push_back(nucleus.per_barn);
    nuclide_.push_back(
        evaluated ? static_cast<std::int32_t>(std::ranges::find(nuclides, nucleus.nuclide) - nuclides.begin()) : -1);
  }
  Curve sum = sum_curves(std::move(curves));
  first_floor_.push_back(std::ssize(floors_));
  if (evaluated) {
    bound_first_elastic(nuclei, sum);
    append_floors(nuclei, floors_);
  }
  tables_.add(sum, excess);
  first_nucleus_.push_back(static_cast<std::int32_t>(recoil_.size()));
}

}  // namespace neutral::core
