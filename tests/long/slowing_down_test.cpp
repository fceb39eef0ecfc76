// Elastic slowing down from 2 MeV to 1 eV in an infinite medium whose total cross section is 1/m.

#include "support/support.h"

namespace neutral::test {
namespace {

constexpr double birth_ev = 2 * mev;
const double lethargy = std::log(birth_ev / 1.0);

Problem moderator(double mass_ratio, double scattering_ratio = 1.0) {
  return filled(infinite_medium(), {.energy = birth_ev},
                Mixture{{1.0, mass_ratio, scattering_ratio, 1.0 - scattering_ratio}}, density_of_unit_barn(mass_ratio));
}

Options down_to_1_ev(std::int64_t particles) {
  Options options = test_options(particles);
  options.energy_floor = 1.0;
  return options;
}

/// The lethargy at which each collision but the first is entered.
std::vector<double> collision_lethargies(const History& history) {
  std::vector<double> values;
  for (std::size_t i = 1; i + 1 < history.size(); ++i)
    values.push_back(std::log(birth_ev / history[i].particle.energy_ev));
  return values;
}

TEST(SlowingDown, MeanNumberOfCollisionsAndDeposit) {
  struct Case {
    double mass_ratio, collisions, deviation;
  };
  // For A = 12 the renewal theorem gives the variance: lethargy (m2 - xi^2) / xi^3.
  for (const Case& known : {Case{1.0, 15.508658, std::sqrt(lethargy)}, Case{12.0, 92.6472, 5.85}}) {
    for_each_capture(down_to_1_ev(200'000), [&](const Options& options) {
      const Outcome outcome = run(moderator(known.mass_ratio), options);
      const auto count = static_cast<double>(options.particles);
      EXPECT_TRUE(agrees({outcome.steps[0].collisions / count, known.deviation / std::sqrt(count)}, known.collisions));
      EXPECT_TRUE(agrees(outcome.totals.track_length, known.collisions));
      EXPECT_TRUE(agrees(outcome.totals.energy_deposition, birth_ev));
      EXPECT_NEAR(outcome.steps[0].weight.cutoff, 1.0, 1e-10);
    });
  }
}

TEST(SlowingDown, ChanceOfEscapingCapture) {
  for_each_capture(down_to_1_ev(500'000), [](const Options& options) {
    const Outcome outcome = run(moderator(1.0, 0.9), options);
    const double escape = 0.2109306;
    // No particle's weight exceeds its weight at birth, so the binomial error is an upper bound.
    const double error = std::sqrt(escape * (1.0 - escape) / options.particles);
    EXPECT_TRUE(agrees({outcome.steps[0].weight.cutoff, error}, escape));
    EXPECT_TRUE(agrees(outcome.totals.absorption, 1.0 - escape));
    EXPECT_TRUE(agrees(outcome.totals.energy_deposition, birth_ev));
  });
}

TEST(SlowingDown, TimeDistanceAndCollisionDensityInHydrogen) {
  std::vector<double> times;
  std::vector<double> squared_distances;
  std::vector<double> squared_excess;
  std::vector<double> lethargies;
  for_each_history(moderator(1.0), down_to_1_ev(100'000), [&](const History& history) {
    const Vector moved = displacement(history.front(), history.back());
    const std::vector<double> own = collision_lethargies(history);
    times.push_back(history.back().elapsed);
    squared_distances.push_back(dot(moved, moved));
    squared_excess.push_back(std::pow(own.size() - lethargy, 2));
    lethargies.insert(lethargies.end(), own.begin(), own.end());
  });
  EXPECT_TRUE(agrees(mean_of(times), 2.0 / speed(1.0) - 1.0 / speed(birth_ev)));
  EXPECT_TRUE(agrees(mean_of(squared_distances), 85.0548));
  // Collisions are a Poisson process in lethargy.
  EXPECT_TRUE(agrees(mean_of(squared_excess), lethargy));
  EXPECT_TRUE(follows(lethargies, uniform(0.0, lethargy)));
}

TEST(SlowingDown, CollisionDensityInCarbonTendsToOneOverXi) {
  std::vector<double> densities;
  for_each_history(moderator(12.0), down_to_1_ev(20'000), [&](const History& history) {
    const std::vector<double> own = collision_lethargies(history);
    densities.push_back(std::count_if(own.begin(), own.end(), [](double u) { return u >= 4.0 && u < 14.0; }) / 10.0);
  });
  EXPECT_TRUE(agrees(mean_of(densities), 1.0 / 0.1577690));
}

}  // namespace
}  // namespace neutral::test
