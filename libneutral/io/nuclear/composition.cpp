// Elements, enrichment and mass fractions, turned into atoms of nuclides.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "abundances.h"
#include "neutral/error.h"
#include "neutral/io/nuclear_library.h"
#include "neutral/io/text.h"

namespace neutral::io {
namespace {

using Amounts = Composition::Amounts;

/// Rare isotopes that common libraries lack, each with the one that OpenMC too puts in its place.
constexpr std::pair<std::string_view, std::string_view> stand_ins[] = {
    {"O17", "O16"}, {"O18", "O16"}, {"Ta180_m1", "Ta180"}, {"Ta180_m1", "Ta181"}, {"W180", "W182"}};

std::string_view element_of(std::string_view nuclide) { return nuclide.substr(0, nuclide.find_first_of("0123456789")); }

void require_amount(const std::string& key, double amount, double most) {
  if (!(amount >= 0.0 && amount <= most))
    throw InputError(key, fmt::format("is {}. It must be from 0 to {}.", amount, most));
}

Amounts natural_isotopes(const std::string& element) {
  Amounts isotopes;
  std::vector<std::string_view> elements;
  for (const auto& [nuclide, share] : natural_abundances) {
    elements.push_back(element_of(nuclide));
    if (elements.back() == element) isotopes.emplace_back(nuclide, share);
  }
  if (isotopes.empty()) {
    throw InputError("elements." + element, fmt::format("{} is not the symbol of an element that is found in nature.{}",
                                                        element, suggestion(element, elements)));
  }
  return isotopes;
}

/// The given isotopes, and the natural rest scaled to what they leave.
Amounts enriched(const std::string& element, const Amounts& natural, Amounts given) {
  constexpr double rounding = 1e-9;
  double left = 1.0;
  for (const auto& [nuclide, share] : given) left -= share;
  Amounts others;
  double natural_share = 0.0;
  for (const auto& isotope : natural) {
    if (std::ranges::count(given, isotope.first, &Amounts::value_type::first) > 0) continue;
    others.push_back(isotope);
    natural_share += isotope.second;
  }
  if (left < -rounding || (others.empty() && left > rounding)) {
    throw InputError("enrichment", fmt::format("the shares of {}'s isotopes add up to {:.9g}. They must be {} 1.",
                                               element, 1.0 - left, others.empty() ? "exactly" : "at most"));
  }
  if (left <= rounding) return given;
  for (const auto& [nuclide, share] : others) given.emplace_back(nuclide, share * left / natural_share);
  return given;
}

/// The library's nuclides that make up an element, with their shares of its atoms.
Amounts isotopes_of(const NuclearLibrary& library, const std::string& element, const Amounts& enrichment) {
  Amounts given;
  std::ranges::copy_if(enrichment, std::back_inserter(given),
                       [&](const auto& isotope) { return element_of(isotope.first) == element; });
  Amounts isotopes = enriched(element, natural_isotopes(element), given);
  std::erase_if(isotopes, [](const auto& isotope) { return isotope.second == 0.0; });
  std::vector<std::string_view> missing;
  for (auto& [nuclide, share] : isotopes) {
    const bool asked_for = std::ranges::count(given, nuclide, &Amounts::value_type::first) > 0;
    for (const auto& [rare, common] : stand_ins) {
      if (nuclide == rare && !asked_for && !library.has(nuclide) && library.has(std::string(common))) nuclide = common;
    }
    if (!library.has(nuclide)) missing.emplace_back(nuclide);
  }
  if (missing.empty()) return isotopes;
  if (given.empty() && library.has(element + '0')) return {{element + '0', 1.0}};
  throw InputError("elements." + element,
                   fmt::format(R"(needs {}, which the library "{}" lacks. Give its isotopes under nuclides instead.)",
                               join(missing, "and"), library.files_read().front().string()));
}

}  // namespace

Evaluated NuclearLibrary::material(const Composition& composition) {
  constexpr double greatest_amount = 1e50;
  for (const auto& [nuclide, share] : composition.enrichment) {
    require_amount("enrichment." + nuclide, share, 1.0);
    const std::string element(element_of(nuclide));
    if (element == nuclide || std::ranges::count(composition.elements, element, &Amounts::value_type::first) == 0) {
      throw InputError("enrichment." + nuclide, "is not an isotope of one of the material's elements.");
    }
  }

  Evaluated material;
  const auto add = [&](const Amounts& isotopes, double amount) {
    if (amount == 0.0) return;
    double mass = 0.0;
    for (const auto& [name, share] : isotopes) mass += share * nuclide(name, composition.temperature)->mass_ratio;
    const double atoms = composition.fractions == Composition::Fractions::mass ? amount / mass : amount;
    for (const auto& [name, share] : isotopes) {
      const std::shared_ptr<const Nuclide> data = nuclide(name, composition.temperature);
      const auto same = std::ranges::find(material.parts, data, &Evaluated::Part::nuclide);
      (same != material.parts.end() ? *same : material.parts.emplace_back(Evaluated::Part{data, 0.0})).atoms +=
          share * atoms;
    }
  };
  for (const auto& [name, amount] : composition.nuclides) {
    require_amount("nuclides." + name, amount, greatest_amount);
    add({{name, 1.0}}, amount);
  }
  for (const auto& [element, amount] : composition.elements) {
    require_amount("elements." + element, amount, greatest_amount);
    add(isotopes_of(*this, element, composition.enrichment), amount);
  }
  if (material.parts.empty()) {
    throw InputError(composition.elements.empty() ? "nuclides" : "elements", "must have an amount above 0.");
  }
  return material;
}

}  // namespace neutral::io
