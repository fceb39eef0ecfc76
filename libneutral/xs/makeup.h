#pragma once

// What a problem's materials are made of, in one form for all three kinds.

#include <functional>
#include <string>
#include <vector>

#include "neutral/options.h"
#include "neutral/problem.h"

namespace neutral::core {

struct Nucleus {
  std::string label{};
  double per_barn = 1.0;             ///< the m^2/kg that a barn of it gives its material
  const Nuclide* nuclide = nullptr;  ///< its evaluated data; without, the members below describe it
  double recoil = 0.0;               ///< 1 / (mass ratio + 1), or 0 at one speed
  double loss = 0.0;                 ///< the mean share of a neutron's energy that a scatter deposits
  CrossSection scatter = 0.0;
  CrossSection capture = 0.0;
};

struct Makeup {
  std::string name;
  std::vector<Nucleus> nuclei;
  bool mixes = false;
};

/// The materials in use, in the order that numbers them. Then comes void, unless there is no need for it, and then
/// the number of mixed cells, if any material mixes.
std::vector<Makeup> makeups_of(const Problem& problem, Physics physics);

/// In the problem's order: those that regions name or that mix, and all if there are no regions.
std::vector<const Material*> materials_in_use(const Problem& problem);

std::vector<const Material*> mixing_materials(const Problem& problem);

/// Each of their nuclides, once.
std::vector<const Nuclide*> nuclides_in_use(const Problem& problem);

/// Visits the tables of the materials in use.
void for_each_table(const Problem& problem, const std::function<void(const Table&)>& visit);

/// The energies at which all tables and nuclides in use have data.
struct EnergyRange {
  double lowest = 0.0;
  double highest = infinity;
  bool slows = false;  ///< some material changes energies

  [[nodiscard]] double default_floor() const { return lowest > 0.0 ? lowest : 1e-5; }
};
EnergyRange data_range(const Problem& problem);

}  // namespace neutral::core
