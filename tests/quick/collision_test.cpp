// Free paths and collisions against theory, and cross sections against their tables.

#include "support/support.h"

namespace neutral::test {
namespace {

constexpr double pi = std::numbers::pi;

/// Each history's first collision, where particles of 1 MeV start at the origin.
std::vector<Observation> first_collisions(const Makeup& makeup, double density, Capture capture,
                                          const Vector& along = {1, 0, 0}) {
  Options options = test_options(40'000);
  options.capture = capture;
  std::vector<Observation> collisions;
  for_each_history(filled(infinite_medium(), point_pulse({}, Beam{along}), makeup, density), options,
                   [&](const History& history) { collisions.push_back(history.at(1)); });
  EXPECT_EQ(std::ssize(collisions), options.particles);
  return collisions;
}

std::vector<Particle> survivors(const std::vector<Observation>& collisions) {
  std::vector<Particle> particles;
  for (const Observation& collision : collisions) {
    if (!collision.last) particles.push_back(collision.particle);
  }
  return particles;
}

void expect_free_paths(const std::vector<Observation>& collisions, double per_metre) {
  const auto paths = each(collisions, [](const Observation& o) { return o.particle.position[0]; });
  EXPECT_TRUE(follows(paths, [=](double path) { return -std::expm1(-per_metre * path); }));
  EXPECT_TRUE(agrees(mean_of(paths), 1.0 / per_metre));
  EXPECT_TRUE(all_close(each(collisions, &Observation::elapsed), each(paths, time_to_fly), constants_tolerance));
}

void expect_even_azimuths(const std::vector<Particle>& scattered, const Vector& axis) {
  EXPECT_TRUE(
      follows(each(scattered, [&](const Particle& p) { return azimuth(p.direction, axis); }), uniform(-pi, pi)));
}

TEST(FreePath, IsExponential) {
  for (const Capture capture : {Capture::analog, Capture::implicit}) {
    expect_free_paths(first_collisions(OneSpeed{1.0, 3.0}, 2.5, capture), 10.0);
  }
}

TEST(FreePath, DoesNotNoticeTheEndOfAStep) {
  const Problem problem = filled(infinite_medium(), point_pulse({}), OneSpeed{0.0, 1.0});
  const Outcome outcome = run(problem, uncontrolled(test_options(50'000)), time_to_fly(0.1), 15);
  EXPECT_TRUE(agrees(share_of(outcome.steps.back().alive, 50'000), std::exp(-1.5)));
}

TEST(OneSpeedCollision, IsIsotropicAndKeepsTheEnergy) {
  const Vector along{1, -2, 2};
  const std::vector<Particle> scattered = survivors(first_collisions(OneSpeed{3.0, 2.0}, 1.0, Capture::analog, along));
  EXPECT_TRUE(agrees(share_of(std::ssize(scattered), 40'000), 0.6));
  EXPECT_TRUE(
      follows(each(scattered, [&](const Particle& p) { return dot(p.direction, unit(along)); }), uniform(-1, 1)));
  expect_even_azimuths(scattered, along);
  EXPECT_TRUE(all_close(each(scattered, &Particle::energy_ev), std::vector(scattered.size(), mev), 0.0));
}

TEST(ImplicitCapture, TakesTheAbsorbedShareOfTheWeight) {
  const std::vector<Particle> scattered = survivors(first_collisions(OneSpeed{3.0, 1.0}, 1.0, Capture::implicit));
  const double birth_weight = 100.0 / 40'000;
  EXPECT_TRUE(all_close(each(scattered, &Particle::weight), std::vector(40'000, 0.75 * birth_weight), 1e-14));
}

TEST(ElasticCollision, FollowsTwoBodyKinematics) {
  // Along either pole and close to one, where a rotation about the old direction needs care, and along none.
  for (const auto& [mass, along] : {std::pair{1.0, Vector{0, 0, 1}},
                                    {0.99917, {1, 2, 3}},
                                    {2.0, {0, 0, -1}},
                                    {12.0, {1e-9, 0, 1}},
                                    {238.0, {-1, 0, 0}}}) {
    SCOPED_TRACE(mass);
    const double a = mass;
    const Vector incoming = unit(along);
    const std::vector<Particle> scattered =
        survivors(first_collisions(Mixture{{1.0, a, 1.0, 1.0}}, density_of_unit_barn(a), Capture::analog, along));
    const auto kept = each(scattered, [](const Particle& p) { return p.energy_ev / mev; });
    const auto cosines = each(scattered, [&](const Particle& p) { return dot(p.direction, incoming); });
    const auto cosine_for = [=](double share) { return 0.5 * ((a + 1) * share - (a - 1)) / std::sqrt(share); };
    EXPECT_TRUE(follows(kept, uniform(std::pow((a - 1) / (a + 1), 2), 1.0)));
    EXPECT_TRUE(all_close(cosines, each(kept, cosine_for), 1e-9));
    expect_even_azimuths(scattered, incoming);
  }
}

TEST(MixtureCollision, ChoosesTheNucleusByItsShareOfScattering) {
  // Atoms times barns: 6, 4 and 10 scatter, and 20 capture. The loss of energy tells which nucleus was hit.
  const Mixture mixture{{2.0, 1.0, 3.0, 1.0}, {1.0, 1e4, 4.0, 18.0}, {5.0, 1e9, 2.0, 0.0}};
  const double mean_mass = (2.0 + 1e4 + 5e9) / 8.0;
  for (const Capture capture : {Capture::analog, Capture::implicit}) {
    SCOPED_TRACE(name(capture));
    const std::vector<Observation> collisions = first_collisions(mixture, density_of_unit_barn(mean_mass), capture);
    expect_free_paths(collisions, 40.0 / 8.0);
    const auto share_losing = [&](double least, double most) {
      return mean_of(each(collisions, [=](const Observation& o) {
        const double loss = 1.0 - o.particle.energy_ev / mev;
        return !o.last && loss > least && loss <= most ? o.particle.weight * 400.0 : 0.0;
      }));
    };
    EXPECT_TRUE(agrees(share_losing(4e-4, 1.0), 6.0 / 40 * (1 - 4e-4)));
    EXPECT_TRUE(agrees(share_losing(4e-9, 4e-4), 4.0 / 40 + 6.0 / 40 * 4e-4));
    EXPECT_TRUE(agrees(share_losing(-1.0, 4e-9), 10.0 / 40));
  }
}

TEST(EnergyFloor, EndsAParticleAndDepositsWhatItHas) {
  Options options = test_options(50'000);
  options.energy_floor = 0.9 * mev;
  const Problem problem = filled(infinite_medium(), point_pulse({}), Mixture{{1.0, 1.0, 1.0}}, density_of_unit_barn(1));
  const Outcome outcome = run(problem, options);
  // Off hydrogen, the energy that falls below the floor is uniform beneath it.
  EXPECT_TRUE(agrees({outcome.steps[0].energy.cutoff, 0.9 * mev / std::sqrt(12.0 * 50'000)}, 0.45 * mev));
  EXPECT_TRUE(agrees(outcome.totals.energy_deposition, mev));
  EXPECT_NEAR(outcome.totals.energy_deposition.mean / outcome.deposition.mean.at(0), 1.0, 1e-12);
  EXPECT_EQ(outcome.totals.absorption.mean, 0.0);
}

double interpolate(const Table& table, double energy) {
  std::size_t i = 0;
  while (i + 2 < table.energy_ev.size() && table.energy_ev[i + 1] <= energy) ++i;
  return std::lerp(table.barns[i], table.barns[i + 1], uniform(table.energy_ev[i], table.energy_ev[i + 1])(energy));
}

// Where nothing collides, the deposit is the flight's length times the energy that collisions would take on average.
TEST(CrossSections, AreLinearBetweenTheirPointsWithEveryLookup) {
  const Table scatter{{1e-3, 1.0, 1.0000001, 1.0000002, 40.0, 40.0, 2e7}, {9.0, 4.0, 700.0, 3.0, 5.0, 50.0, 1.0}};
  const Table capture{{1e-3, 0.5, 64.0, 1e5, 2e7}, {100.0, 7.0, 0.0, 2.0, 0.25}};
  const Mixture mixture{{1.0, 3.0, scatter, capture}, {3.0, 7.0, capture, 0.5}};
  Options options = test_options(3, 1);
  for (const std::string& lookup : offer().lookups) {
    options.lookup = lookup;
    for (const double energy : {1e-3, 0.3, 0.5, 1.0, 1.00000005, 1.00000015, std::nextafter(40.0, 0.0),
                                std::nextafter(40.0, 50.0), 64.0, 65536.0, 1.5e7, 2e7}) {
      const double first = interpolate(capture, energy) + interpolate(scatter, energy) * 2 * 3 / (4 * 4);
      const double second = 0.5 + interpolate(capture, energy) * 2 * 7 / (8 * 8);
      const double expected = energy * (0.25 * first + 0.75 * second) * thin;
      const Problem problem = filled(infinite_medium(), {.energy = energy}, mixture, thin * density_of_unit_barn(6.0));
      EXPECT_NEAR(run(problem, options, 1.0 / speed(energy)).deposition.mean[0], expected,
                  constants_tolerance * expected)
          << lookup << " at " << energy << " eV";
    }
  }
}

TEST(CrossSections, ResamplingKeepsTheCurve) {
  const Table table = miniapp_table();
  for (const std::int64_t points : {2, 301, 70'000}) {
    const Table other = resample(table, points);
    ASSERT_EQ(std::ssize(other.energy_ev), points);
    EXPECT_EQ(other.energy_ev.front(), table.energy_ev.front());
    EXPECT_EQ(other.energy_ev.back(), table.energy_ev.back());
    EXPECT_TRUE(std::is_sorted(other.energy_ev.begin(), other.energy_ev.end()));
    for (std::int64_t i = 0; i < points; i += 1 + points / 50) {
      EXPECT_NEAR(other.barns[i], interpolate(table, other.energy_ev[i]), 1e-9);
    }
  }
}

}  // namespace
}  // namespace neutral::test
