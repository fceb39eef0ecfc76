#include "xs/evaluated/arrays.h"

#include <fmt/format.h>

#include <algorithm>

#include "neutral/error.h"
#include "neutral/problem.h"
#include "xs/evaluated/bins.h"

namespace neutral::core::evaluated {
namespace {

using nuclear::Interpolation;
using Kind = LawRecord::Kind;

/// An interval on which the logarithms do not exist is linear in their place.
Interpolation usable(const nuclear::Tabulated& table, std::size_t n) {
  constexpr double least = 1e-100;
  const Interpolation law = table.between.empty() ? Interpolation::linear : table.between[n];
  const bool log_x = law == Interpolation::linear_log || law == Interpolation::log_log;
  const bool log_y = law == Interpolation::log_linear || law == Interpolation::log_log;
  if ((log_x && table.x[n] < least) || (log_y && std::min(table.y[n], table.y[n + 1]) < least)) {
    return Interpolation::linear;
  }
  return law;
}

/// Fills one law's record.
class LawPacker {
 public:
  LawPacker(Arrays& arrays, LawRecord& record) : arrays_(arrays), record_(record) {}

  void operator()(const nuclear::Uncorrelated& law) {
    record_.angles = arrays_.add(law.angles);
    std::visit(*this, law.energy);
  }
  void operator()(const nuclear::Level& law) {
    record_.kind = Kind::level;
    record_.factor = law.factor;
    record_.threshold_ev = law.threshold_ev;
  }
  void operator()(const nuclear::Maxwell& law) { add_formula(Kind::maxwell, law.theta, law.restriction_ev); }
  void operator()(const nuclear::Evaporation& law) { add_formula(Kind::evaporation, law.theta, law.restriction_ev); }
  void operator()(const nuclear::Watt& law) {
    add_formula(Kind::watt, law.a, law.restriction_ev);
    record_.watt_b = arrays_.add(law.b);
  }
  void operator()(const nuclear::MadlandNix& law) {
    add_formula(Kind::madland_nix, law.highest_temperature, 0.0);
    record_.light_ev = law.light_ev;
    record_.heavy_ev = law.heavy_ev;
  }
  void operator()(const nuclear::NBody& law) {
    const double available = law.target_mass / (law.target_mass + 1.0);
    record_.kind = Kind::n_body;
    record_.bodies = law.bodies;
    record_.factor = (law.total_mass - 1.0) / law.total_mass * available;
    record_.threshold_ev = -law.q_ev / available;
  }
  void operator()(const nuclear::Spectra& law) { add_spectra(Kind::spectra, law); }
  void operator()(const nuclear::KalbachMann& law) {
    add_spectra(Kind::kalbach_mann, law.spectra);
    for (std::size_t n = 0; n < law.r.size(); ++n) {
      arrays_.spectra[record_.first_spectrum + n].angles = next_index(arrays_.numbers);
      for (std::size_t point = 0; point < law.r[n].size(); ++point) {
        arrays_.numbers.push_back(law.r[n][point]);
        arrays_.numbers.push_back(law.a[n][point]);
      }
    }
  }
  void operator()(const nuclear::Correlated& law) {
    add_spectra(Kind::correlated, law.spectra);
    for (std::size_t n = 0; n < law.cosines.size(); ++n) {
      arrays_.spectra[record_.first_spectrum + n].angles = next_index(arrays_.slices);
      for (const auto& cosines : law.cosines[n]) arrays_.slices.push_back(maker_.load(cosines).append_to(arrays_.bins));
    }
  }

 private:
  void add_formula(Kind kind, const nuclear::Function& temperature, double restriction_ev) {
    record_.kind = kind;
    record_.temperature = arrays_.add(temperature);
    record_.threshold_ev = restriction_ev;
  }

  void add_spectra(Kind kind, const nuclear::Spectra& law) {
    record_.kind = kind;
    record_.incident = arrays_.add(law.energy_ev);
    record_.first_spectrum = next_index(arrays_.spectra);
    for (std::size_t n = 0; n < law.outgoing.size(); ++n) {
      const nuclear::Distribution& outgoing = law.outgoing[n];
      const std::int32_t last = next_index(outgoing.x) - 1;
      arrays_.spectra.push_back({.lowest = outgoing.x[std::min(outgoing.lines, last)],
                                 .highest = outgoing.x[last],
                                 .bins = maker_.load(outgoing).append_to(arrays_.bins),
                                 .lines = last == 0 ? 1 : outgoing.lines,
                                 .histogram = outgoing.histogram,
                                 .holds = n + 1 == law.outgoing.size() ||
                                          (!law.between.empty() && law.between[n] == Interpolation::histogram)});
    }
  }

  Arrays& arrays_;
  LawRecord& record_;
  BinMaker maker_;
};

}  // namespace

std::int32_t checked_index(std::size_t size) {
  constexpr std::size_t most = 1'000'000'000;
  if (size > most) {
    throw InputError("materials", fmt::format("their evaluated data need an array of over {} entries.", most));
  }
  return static_cast<std::int32_t>(size);
}

Slice Arrays::add(const std::vector<double>& values) {
  const Slice slice{next_index(numbers), next_index(values)};
  numbers.insert(numbers.end(), values.begin(), values.end());
  return slice;
}

Grid Arrays::add_grid(const std::vector<double>& energy_ev, std::int32_t first_row) {
  const Grid grid{next_index(grids), next_index(energies), first_row};
  grids.push_back({grid.first_energy, next_index(energy_ev) + 1});
  energies.push_back(0.0);
  energies.insert(energies.end(), energy_ev.begin(), energy_ev.end());
  energies.push_back(infinity);
  return grid;
}

FunctionRecord Arrays::add(const nuclear::Function& function) {
  if (const auto* polynomial = std::get_if<nuclear::Polynomial>(&function))
    return {add(polynomial->coefficients), true};
  const auto& table = std::get<nuclear::Tabulated>(function);
  const Slice points = add(table.x);
  add(table.y);
  for (std::size_t n = 0; n + 1 < table.x.size(); ++n) numbers.push_back(static_cast<double>(usable(table, n)));
  return {points, false};
}

Grid Arrays::add(const nuclear::Angles& table) {
  const Grid grid = add_grid(table.energy_ev, next_index(angles));
  BinMaker maker;
  angles.emplace_back();
  for (std::size_t n = 0; n < table.cosines.size(); ++n) {
    const double rest = maker.load(table.cosines[n]).remove_isotropic_part();
    const Slice slice = maker.append_to(bins);
    const AngleRow row{table.energy_ev[n], 0.0, rest, rest, 1.0 * slice.first, 1.0 * slice.count};
    AngleRow& before = angles.back();
    if (n == 0) {
      before = row;  // the first table also serves below its energy
      before.energy_ev = 0.0;
    } else if (row.energy_ev - before.energy_ev > 1e-100) {
      before.per_ev = 1.0 / (row.energy_ev - before.energy_ev);
      before.next_rest = rest;
    }
    angles.push_back(row);
  }
  if (table.cosines.empty()) {  // lanes that are masked off still read a bin
    angles.back() = {.first_bin = 1.0 * next_index(bins), .bins = 1.0};
    bins.emplace_back();
  }
  return grid;
}

LawRecord Arrays::add(const nuclear::Law& law) {
  LawRecord record;
  record.applicability = add(law.applicability);
  std::visit(LawPacker(*this, record), law.form);
  return record;
}

ReactionRecord Arrays::add(const nuclear::Reaction& reaction) {
  const ReactionRecord record{
      reaction.mt, reaction.centre_of_mass, {next_index(products), next_index(reaction.neutrons)}};
  for (const nuclear::Product& product : reaction.neutrons) {
    products.push_back({add(product.yield), product.decay_rate, {next_index(laws), next_index(product.laws)}});
    for (const nuclear::Law& law : product.laws) laws.push_back(add(law));
  }
  return record;
}

}  // namespace neutral::core::evaluated
