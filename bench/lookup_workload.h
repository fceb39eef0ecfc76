#pragma once

// A lookup workload of the shape of XSBench's `large` problem (Tramm et al., PHYSOR 2014), for the CPU and for a GPU:
// 355 nuclides on random grids, 12 materials of a reactor core, and queries at random energies.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "neutral/problem.h"
#include "physics/constants.h"
#include "random/stream.h"

namespace neutral::bench {

inline constexpr int workload_nuclides = 355;
inline constexpr int workload_points = 11'303;
inline constexpr int workload_materials = 12;
inline constexpr std::int64_t workload_lookups = 17'000'000;
inline constexpr double workload_top_ev = 1e6;

/// Cross sections in m^2/kg, as a lookup returns them.
struct Found {
  double scatter = 0.0;
  double absorb = 0.0;
  double heating = 0.0;
};

/// Material n is number n of core::Materials(problem, Options{}). The mesh and the sources are left empty.
inline Problem lookup_problem(int points = workload_points) {
  constexpr std::array<int, workload_materials> counts{321, 5, 4, 4, 27, 21, 21, 21, 21, 21, 9, 9};
  core::Stream<double> stream{{1, 1}, 0};
  const auto numbers = [&](double top) {
    std::vector<double> values(points);
    for (double& value : values) value = top * core::draw(Rng::philox, stream).a;
    return values;
  };
  std::vector<Component> nuclides;
  for (int n = 0; n < workload_nuclides; ++n) {
    std::vector<double> energies = numbers(workload_top_ev);
    std::sort(energies.begin(), energies.end());
    nuclides.push_back({1.0, 1.0 + n * 0.7, Table{energies, numbers(1.0)}, Table{energies, numbers(1.0)}});
  }

  // The fuel has nuclides of its own, and the other materials share the rest.
  Problem problem;
  int next = 0;
  for (const int count : counts) {
    Mixture mixture;
    for (int n = 0; n < count; ++n) {
      mixture.push_back(nuclides[next]);
      mixture.back().atoms = core::draw(Rng::philox, stream).a;
      next = next + 1 < workload_nuclides ? next + 1 : counts[0];
    }
    const std::string name = "material_" + std::to_string(problem.materials.size());
    problem.materials.push_back({name, std::move(mixture)});
    problem.regions.push_back({Box{}, name, 1.0});
  }
  return problem;
}

/// What a lookup should return, found as XSBench finds it: with a search and an interpolation for each nuclide.
inline Found sum_over_nuclides(const Problem& problem, int material, double energy_ev) {
  const auto barns = [energy_ev](const CrossSection& cross_section) {
    const auto& [energies, values] = std::get<Table>(cross_section);
    const auto above = std::upper_bound(energies.begin(), energies.end(), energy_ev) - energies.begin();
    if (above == 0) return values.front();
    if (above == std::ssize(energies)) return values.back();
    const double share = (energy_ev - energies[above - 1]) / (energies[above] - energies[above - 1]);
    return values[above - 1] + share * (values[above] - values[above - 1]);
  };
  Found sum;
  double mass_kg = 0.0;
  for (const auto& [atoms, mass_ratio, scatter, capture] : std::get<Mixture>(problem.materials[material].makeup)) {
    const double mean_loss = 2.0 * mass_ratio / ((mass_ratio + 1.0) * (mass_ratio + 1.0));
    sum.scatter += atoms * barns(scatter);
    sum.absorb += atoms * barns(capture);
    sum.heating += atoms * (mean_loss * barns(scatter) + barns(capture));
    mass_kg += atoms * mass_ratio * core::neutron_mass_kg;
  }
  const double per_barn = core::barn_m2 / mass_kg;
  return {sum.scatter * per_barn, sum.absorb * per_barn, sum.heating * per_barn};
}

}  // namespace neutral::bench

NEUTRAL_TARGET_BEGIN

template <class Real>
struct WorkloadQuery {
  Real material;
  Real energy_ev;
};

/// Query number `index`. Materials are picked by their shares of the core's volume.
template <class Real>
NEUTRAL_INLINE WorkloadQuery<Real> workload_query(Real index) {
  constexpr std::array<double, bench::workload_materials - 1> shares{0.139, 0.052, 0.275, 0.134, 0.154, 0.064,
                                                                     0.066, 0.055, 0.008, 0.015, 0.025};
  const auto key = WordOf<Real>(std::uint64_t{2});
  Stream<Real> stream{{key, key}, to_word(index)};
  const Draw<Real> numbers = draw(Rng::philox, stream);
  Real material = 0.0;
  double below = 0.0;
  NEUTRAL_UNROLL
  for (const double share : shares) {
    below += share;
    material = material + or_zero(numbers.a >= below, Real(1.0));
  }
  return {material, numbers.b * bench::workload_top_ev};
}

NEUTRAL_TARGET_END
