#include "real_library.h"

#include <cmath>

#include "sampler.h"

namespace neutral::test {
namespace {

/// Of the table's own density, by Simpson's rule, which is exact for it.
double mean_cosine(const nuclear::Distribution& table) {
  double sum = 0.0;
  for (std::size_t n = 0; n + 1 < table.x.size(); ++n) {
    const double upper = table.pdf[table.histogram ? n : n + 1];
    sum += (table.x[n + 1] - table.x[n]) / 6 *
           (table.pdf[n] * (2 * table.x[n] + table.x[n + 1]) + upper * (table.x[n] + 2 * table.x[n + 1]));
  }
  return sum;
}

TEST_F(RealLibrary, HasTheKnownThermalCrossSections) {
  // Evaluations since 2006 agree on these to 1%.
  EXPECT_NEAR(Sampler(*library_->nuclide("H1")).partials(0.0253).capture, 0.332, 0.004);
  EXPECT_NEAR(Sampler(*library_->nuclide("Li6")).partials(0.0253).capture, 938.5, 10.0);
  const Sampler uranium(*library_->nuclide("U235"));
  EXPECT_NEAR(uranium.partials(0.0253).fission, 585.0, 6.0);
  const Exits neutrons = uranium.fission(0.0253);
  EXPECT_NEAR(static_cast<double>(neutrons.size()) / samples, 2.43, 0.025);
  EXPECT_NEAR(mean_of(energies(neutrons)).mean, 2.01e6, 0.03e6);
  EXPECT_NEAR(mean_of(each(neutrons, [](const Exit& exit) { return exit.delay_s > 0 ? 1.0 : 0.0; })).mean, 0.0065,
              0.0006);
}

TEST_F(RealLibrary, ProbabilityTablesAverageToTheSmoothCrossSections) {
  Nuclide nuclide = *library_->nuclide("U238");
  const double energy_ev = nuclide.unresolved->energy_ev[3];
  const Sampler tables(nuclide);
  nuclide.unresolved.reset();
  constexpr int steps = 100'000;
  double sum = 0.0;
  for (int n = 0; n < steps; ++n) sum += tables.in_band(energy_ev, (n + 0.5) / steps).total();
  EXPECT_NEAR(sum / steps / Sampler(nuclide).partials(energy_ev).total(), 1.0, 1e-3);
  EXPECT_GT(tables.in_band(energy_ev, 0.999).total(), 1.5 * tables.in_band(energy_ev, 0.001).total());
}

TEST_F(RealLibrary, NuclidesScatterAsTheirTablesSay) {
  for (const char* name :
       {"H1", "H2", "Li6", "Li7", "Be9", "B10", "N14", "O16", "F19", "Al27", "Fe56", "Zr90", "Pb208", "U235", "U238"}) {
    SCOPED_TRACE(name);
    const Nuclide& nuclide = *library_->nuclide(name);
    const Sampler sampler(nuclide);
    const nuclear::Angles& angles = nuclide.elastic_angles;
    const auto row = std::ranges::upper_bound(angles.energy_ev, 1.4e7) - angles.energy_ev.begin() - 1;
    const double energy_ev = angles.energy_ev[row];
    const double mass = nuclide.mass_ratio;
    const double loss = 2 * mass / ((mass + 1) * (mass + 1)) * (1 - mean_cosine(angles.cosines[row]));
    EXPECT_TRUE(agrees(
        mean_of(each(sampler.elastic(energy_ev), [&](const Exit& exit) { return 1 - exit.energy_ev / energy_ev; })),
        loss));
    if (sampler.partials(1.4e7).inelastic == 0.0) continue;
    // A few reactions give a little energy, and coarse tables a little more.
    const Exits exits = sampler.inelastic(1.4e7);
    EXPECT_LT(std::ranges::max(energies(exits)), 1.05 * 1.4e7);
    EXPECT_GT(std::ranges::min(energies(exits)), 0.0);
  }
}

}  // namespace
}  // namespace neutral::test
