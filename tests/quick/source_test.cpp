// Each sampler of a source against its distribution.

#include "support/support.h"

namespace neutral::test {
namespace {

constexpr std::int64_t samples = 100'000;
constexpr double pi = std::numbers::pi;

/// The particles as they were born: the step is too short to move them.
std::vector<Particle> births(const Problem& problem, std::int64_t particles = samples) {
  Solver solver(problem, uncontrolled(test_options(particles)));
  checked_advance(solver, 1e-30);
  return solver.census();
}

std::vector<double> energies(const Spectrum& spectrum) {
  return each(births(empty(infinite_medium(), {.energy = spectrum})), &Particle::energy_ev);
}

double normal_cdf(double deviations) { return 0.5 * std::erfc(-deviations / std::numbers::sqrt2); }

Cdf watt_cdf(const Watt& watt) {
  return [=](double energy) {
    const double s = std::sqrt(energy / watt.a);
    const double k = 0.5 * std::sqrt(watt.a * watt.b);
    return 0.5 * (std::erf(s - k) + std::erf(s + k)) +
           (std::exp(-(s + k) * (s + k)) - std::exp(-(s - k) * (s - k))) / (2.0 * k * std::sqrt(pi));
  };
}

TEST(SourcePosition, IsUniformInItsBox) {
  const Box box{{0.1, -0.7, 2.0}, {0.9, 0.2, 2.5}};
  const Mesh mesh = make_mesh({{0, -1, 0}, {1, 1, 3}}, {7, 9, 11}, Boundary::vacuum, Spacing::uneven);
  const std::vector<Particle> born = births(empty(mesh, pulse(box)));
  ASSERT_EQ(std::ssize(born), samples);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_TRUE(follows(each(born, [&](const Particle& p) { return p.position[axis]; }),
                        uniform(box.lower[axis], box.upper[axis])));
  }
}

// Uniform numbers are independent only if their sum, wrapped to [0, 1), is uniform too; likewise their difference.
TEST(SourceVariables, AreIndependentOfEachOther) {
  const Source source{{{0, 0, 0}, {1, 1, 1}}, Histogram{{1.0, 2.0}, {1.0}}};
  const std::vector<Particle> born = births(empty(infinite_medium(), source), 20'000);
  const auto variables = [](const Particle& p) {
    const auto [x, y, z] = p.position;
    return std::array{x, y, z, p.energy_ev - 1, (p.direction[2] + 1) / 2, azimuth(p.direction, {0, 0, 1}) / (2 * pi)};
  };
  for (int first = 0; first < 6; ++first) {
    for (int second = 0; second < first; ++second) {
      for (const double sign : {1.0, -1.0}) {
        const auto wrapped = [&](const Particle& p) {
          const auto values = variables(p);
          return std::fmod(2.0 + values[first] + sign * values[second], 1.0);
        };
        EXPECT_TRUE(follows(each(born, wrapped), uniform(0, 1))) << first << " and " << second;
      }
    }
  }
}

void expect_directions(const std::vector<Particle>& born, const Vector& axis, const Cdf& cosine) {
  EXPECT_TRUE(follows(each(born, [&](const Particle& p) { return dot(p.direction, unit(axis)); }), cosine));
  EXPECT_TRUE(follows(each(born, [&](const Particle& p) { return azimuth(p.direction, axis); }), uniform(-pi, pi)));
}

TEST(SourceDirection, IsotropicIsOnTheSphereAlsoIn2d) {
  for (const Mesh& mesh : {infinite_medium(), slab({-1.0, 1.0})}) {
    const std::vector<Particle> born = births(empty(mesh, point_pulse({0.0, 0.5, 0.0})));
    for (const Vector& axis : {Vector{0, 0, 1}, {1, 0, 0}, {1, 2, 3}}) expect_directions(born, axis, uniform(-1, 1));
  }
}

TEST(SourceDirection, CosineHasDensityTwoMu) {
  for (const Vector& axis : {Vector{0, 0, 1}, {0, 0, -1}, {0, 5, 0}, {-1, 2, -3}}) {
    expect_directions(births(empty(infinite_medium(), point_pulse({}, Cosine{axis}))), axis,
                      [](double mu) { return mu * std::abs(mu); });
  }
}

TEST(SourceDirection, BeamIsNormalised) {
  for (const Particle& born : births(empty(slab({-1.0, 1.0}), point_pulse({0.0, 0.5, 0.0}, Beam{{2, -3, 6}})), 100)) {
    ASSERT_TRUE(all_close({born.direction.begin(), born.direction.end()}, {2.0 / 7, -3.0 / 7, 6.0 / 7}, 1e-15));
  }
}

TEST(SourceEnergy, Watt) {
  for (const Watt& watt : {Watt{0.988e6, 2.249e-6}, Watt{2e5, 1e-4}}) {
    const std::vector<double> values = energies(watt);
    EXPECT_TRUE(follows(values, watt_cdf(watt)));
    EXPECT_TRUE(agrees(mean_of(values), 1.5 * watt.a + watt.a * watt.a * watt.b / 4));
  }
}

TEST(SourceEnergy, Gaussian) {
  const std::vector<double> values = energies(Gaussian{14.1e6, 3e5});
  EXPECT_TRUE(follows(values, [](double energy) { return normal_cdf((energy - 14.1e6) / 3e5); }));
  // The fourth moment weighs the tails, to which the test above is nearly blind.
  EXPECT_TRUE(agrees(mean_of(each(values, [](double energy) { return std::pow((energy - 14.1e6) / 3e5, 4); })), 3.0));
}

TEST(SourceEnergy, HistogramTakesAProbabilityForEachBin) {
  const std::vector<double> values = energies(Histogram{{1.0, 2.0, 5.0, 6.0, 10.0}, {2.0, 3.0, 0.0, 5.0}});
  EXPECT_TRUE(follows(values, [](double energy) {
    const auto part = [=](double from, double to) { return std::clamp(uniform(from, to)(energy), 0.0, 1.0); };
    return 0.2 * part(1, 2) + 0.3 * part(2, 5) + 0.5 * part(6, 10);
  }));
  EXPECT_EQ(std::count_if(values.begin(), values.end(), [](double energy) { return energy > 5 && energy < 6; }), 0);
}

TEST(SourceEnergy, IsCutToTheRangeOfTheData) {
  struct Case {
    Spectrum spectrum;
    double low, high, cut;
  };
  const Watt watt{0.988e6, 2.249e-6};
  for (const auto& [spectrum, low, high, cut] :
       {Case{Gaussian{1e6, 1e5}, 0.6e6, 1.39e6, normal_cdf(-4.0) + normal_cdf(-3.9)},
        Case{watt, 1.5e3, 15e6, watt_cdf(watt)(1.5e3) + 1.0 - watt_cdf(watt)(15e6)},
        Case{Histogram{{1.0, 1001.0}, {1.0}}, 1.05, 1000.96, 9e-5}}) {
    SCOPED_TRACE(spectrum.index());
    const Problem problem =
        filled(infinite_medium(), {.energy = spectrum}, Mixture{{.scatter = Table{{low, high}, {1.0, 1.0}}}}, thin);
    EXPECT_NEAR(plan(problem, test_options(samples), Timing::stepped).spectrum_cut.at(0), cut, 1e-3 * cut);
    // Of so many, about 20 would be outside the range, or moved to its ends.
    const std::vector<double> values = each(births(problem, 300'000), &Particle::energy_ev);
    EXPECT_EQ(values.size(), 300'000U);
    EXPECT_GT(*std::min_element(values.begin(), values.end()), low);
    EXPECT_LT(*std::max_element(values.begin(), values.end()), high);
  }
}

TEST(SourceChoice, GoesByStrengthInEveryBatch) {
  Problem problem = empty(infinite_medium(), {.energy = 1.0, .emission = Pulse{1.0}});
  problem.sources.push_back({.energy = 2.0, .emission = Pulse{6.0}});
  problem.sources.push_back({.energy = 3.0, .emission = Rate{3e30}});
  problem.sources.push_back({.energy = 4.0, .emission = Pulse{50.0, 1.0}});
  std::vector neutrons(4, std::vector<double>(100));
  std::vector<double> by_batch(100);
  for (const Particle& born : births(problem, samples + 37)) {
    neutrons.at(std::lround(born.energy_ev) - 1).at(born.batch) += born.weight;
    by_batch[born.batch] += born.weight;
  }
  EXPECT_TRUE(all_close(by_batch, std::vector(100, 10.0), 1e-12));
  const std::array strength{1.0, 6.0, 3.0, 0.0};
  for (int source = 0; source < 4; ++source) EXPECT_TRUE(agrees(mean_of(neutrons[source]), strength[source]));
}

TEST(SourceTime, RateEmitsEvenlyFromStartToStop) {
  const Rate rate{2.0 / time_to_fly(1.0), time_to_fly(1.25), time_to_fly(3.5)};
  Solver solver(empty(infinite_medium(), {{}, mev, Beam{{1, 0, 0}}, rate}), uncontrolled(test_options(20'000)));
  const Outcome outcome = run(solver, time_to_fly(1.0), 5);
  EXPECT_TRUE(
      all_close(each(outcome.steps, [](const StepReport& s) { return s.weight.born; }), {0, 1.5, 2, 1, 0}, 1e-12));
  EXPECT_EQ(each(outcome.steps, &StepReport::alive), (std::vector{0.0, 2e4, 4e4, 6e4, 6e4}));

  // How far a particle has flown tells when it was born.
  for (const auto& [from, to] : {std::pair{1.25, 2.0}, {2.0, 3.0}, {3.0, 3.5}}) {
    std::vector<double> times;
    for (const Particle& particle : outcome.census) {
      if (const double time = 5.0 - particle.position[0]; time >= from && time < to) times.push_back(time);
    }
    EXPECT_EQ(times.size(), 20'000U);
    EXPECT_TRUE(follows(times, uniform(from, to)));
  }
}

TEST(SourceTime, PulseAtTheEndOfAStepBelongsToTheNext) {
  const double dt = 0x1p-24;
  Problem problem = empty(infinite_medium(), {.energy = mev, .emission = Pulse{3.0, dt}});
  problem.sources.push_back({.energy = mev, .emission = Pulse{5.0, 2.75 * dt}});
  const Outcome outcome = run(problem, uncontrolled(test_options(100)), dt, 3);
  EXPECT_TRUE(all_close(each(outcome.steps, [](const StepReport& s) { return s.weight.born; }), {0, 3, 5}, 1e-12));
  const double length = (3.0 * 2.0 + 5.0 * 0.25) * dt * speed(mev);
  EXPECT_NEAR(outcome.totals.track_length.mean, length, constants_tolerance * length);
}

TEST(Speed, IsRelativisticAndAccurateWhenCold) {
  for (const double energy : {1e-5, 0.0253, 1.0, 14.1e6, 1e9}) {
    const Outcome outcome = run(empty(infinite_medium(), {.energy = energy}), test_options(100), 1e-6);
    EXPECT_NEAR(outcome.totals.track_length.mean / 1e-6, speed(energy), constants_tolerance * speed(energy));
  }
  EXPECT_NEAR(speed(1.0), 1.383159e4, 0.01);
}

}  // namespace
}  // namespace neutral::test
