#include <cmath>
#include <numbers>
#include <random>

#include "sampler.h"

namespace neutral::test {
namespace {

using Elastic = ThroughFiles;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The cosines in the centre of mass that the energies imply, off a nucleus at rest.
std::vector<double> centre_cosines(const Exits& exits, double energy_ev, double mass) {
  return each(exits, [&](const Exit& exit) {
    return (exit.energy_ev / energy_ev * (mass + 1) * (mass + 1) - mass * mass - 1) / (2 * mass);
  });
}

/// Wigner and Wilkins's kernel of a free gas, in the speeds sqrt(E / kT), times the outgoing speed.
double free_gas_kernel(double mass, double from, double to) {
  const double eta = (mass + 1) / (2 * std::sqrt(mass));
  const double rho = (mass - 1) / (2 * std::sqrt(mass));
  const double sign = to < from ? 1.0 : -1.0;
  return to * (std::erf(eta * to - rho * from) + sign * std::erf(eta * to + rho * from) +
               std::exp(from * from - to * to) *
                   (sign > 0 ? std::erfc(eta * from + rho * to) - std::erfc(eta * from - rho * to)
                             : std::erf(eta * from - rho * to) + std::erf(eta * from + rho * to)));
}

/// The free gas by its definition, in three dimensions, with cosines of density 1 + `slope` mu.
Exits brute_force(double mass, double energy_ev, double slope) {
  std::mt19937_64 engine(7);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> even;
  const double speed = std::sqrt(energy_ev);
  const double spread = std::sqrt(room_kt_ev / (2 * mass));
  Exits exits;
  while (exits.size() < samples) {
    const Vector target{spread * normal(engine), spread * normal(engine), spread * normal(engine)};
    const Vector relative{-target[0], -target[1], speed - target[2]};
    const double size = std::sqrt(dot(relative, relative));
    const Vector any{normal(engine), normal(engine), normal(engine)};
    const double length = std::sqrt(dot(any, any));
    if (even(engine) * (speed + 6 * spread) * (1 + slope) > size + slope * dot(any, relative) / length) continue;
    Vector velocity{};
    for (int axis = 0; axis < 3; ++axis) {
      velocity[axis] = target[axis] + (relative[axis] + mass * size * any[axis] / length) / (mass + 1);
    }
    exits.push_back({dot(velocity, velocity), velocity[2] / std::sqrt(dot(velocity, velocity)), 1.0, 0.0, {}});
  }
  return exits;
}

TEST_F(Elastic, WithoutAnglesIsIsotropicAndKeepsMomentum) {
  const Exits exits = Sampler(reread(plain_nuclide("C12", 11.9))).elastic(1e6);
  const std::vector<double> centre = centre_cosines(exits, 1e6, 11.9);
  EXPECT_TRUE(follows(centre, uniform(-1, 1)));
  for (std::size_t n = 0; n < 1000; ++n) {
    EXPECT_NEAR(exits[n].cosine, (1 + 11.9 * centre[n]) / std::sqrt(11.9 * 11.9 + 2 * 11.9 * centre[n] + 1), 1e-12);
  }
}

TEST_F(Elastic, MixesItsTablesByTheLinearFraction) {
  Nuclide nuclide = plain_nuclide("O16", 15.9);
  nuclide.elastic_angles = {{1e3, 1e6, 5e6, 5e6, 1e7},
                            {tilted(0.2), tilted(-0.6), distribution({-1, 0.5, 1}, {1, 7, 0}, true),
                             distribution({0, 1}, {0, 1}), tilted(1.0)}};
  const Sampler sampler(reread(nuclide));
  const auto check = [&](double energy_ev, const std::function<double(double)>& density) {
    EXPECT_TRUE(follows(centre_cosines(sampler.elastic(energy_ev), energy_ev, 15.9), integral_of(density, -1, 1)))
        << energy_ev;
  };
  check(100, [](double mu) { return 1 + 0.2 * mu; });
  check(1e3 + 0.25 * (1e6 - 1e3), [](double) { return 1.0; });
  check(4e6, [](double mu) { return 0.25 * (1 - 0.6 * mu) / 2 + 0.75 * (mu < 0.5 ? 0.2 : 1.4); });
  check(5e6, [](double mu) { return std::max(mu, 0.0); });
  check(1.5e7, [](double mu) { return 1 + mu; });
}

TEST_F(Elastic, TurnsEvenlyAboutAnyDirection) {
  Nuclide nuclide = plain_nuclide("Fe56", 55.5);
  nuclide.elastic_angles = {{1.0}, {tilted(0.8)}};
  const Sampler sampler(reread(nuclide));
  // Each is a direction, and two at right angles to it.
  for (const auto& [along, first, second] :
       std::vector<std::array<Vector, 3>>{{{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}},
                                          {{{1e-170, 0, -1}, {1, 0, 0}, {0, 1, 0}}},
                                          {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
                                          {{{0.6, 0, -0.8}, {0.8, 0, 0.6}, {0, 1, 0}}}}) {
    const Exits exits = sampler.elastic(1e6, samples, along);
    std::vector<double> azimuths;
    for (const Exit& exit : exits) {
      ASSERT_NEAR(dot(exit.direction, exit.direction), 1.0, 1e-15);
      if (exit.cosine < 0.0) azimuths.push_back(std::atan2(dot(exit.direction, first), dot(exit.direction, second)));
    }
    EXPECT_TRUE(follows(azimuths, uniform(-std::numbers::pi, std::numbers::pi)));
    EXPECT_TRUE(agrees(mean_of(centre_cosines(exits, 1e6, 55.5)), 0.8 / 3));
  }
}

TEST_F(Elastic, OffAFreeGasFollowsTheKernelOfWignerAndWilkins) {
  for (const double mass : {0.999167, 11.9}) {
    const Sampler sampler(reread(plain_nuclide("X1", mass)));
    for (const double y : {0.02, 0.5, 0.99, 1.01, 1.6, 4.0}) {  // the envelope changes at 1
      const double from = y / std::sqrt(mass);
      const auto speeds = each(sampler.elastic(from * from * room_kt_ev, 5 * samples),
                               [](const Exit& exit) { return std::sqrt(exit.energy_ev / room_kt_ev); });
      EXPECT_TRUE(follows(speeds, integral_of([&](double to) { return free_gas_kernel(mass, from, to); }, 0, from + 5)))
          << "mass " << mass << ", y " << y;
    }
  }
}

TEST_F(Elastic, OffAFreeGasAgreesWithBruteForceInEnergyAndAngle) {
  for (const double slope : {0.0, 0.4, 1.0}) {
    Nuclide nuclide = plain_nuclide("H2", 2.0);
    nuclide.elastic_angles = {{1.0}, {tilted(slope)}};
    const Sampler sampler(reread(nuclide));
    for (const double energy_ev : {0.003, 0.05}) {
      const Exits found = sampler.elastic(energy_ev);
      const Exits expected = brute_force(2.0, energy_ev, slope);
      for (int powers = 1; powers < 9; ++powers) {
        const auto moment = [&](const Exit& exit) {
          return std::pow(exit.energy_ev, powers % 3) * std::pow(exit.cosine, powers / 3 % 3);
        };
        EXPECT_TRUE(alike(mean_of(each(found, moment)), mean_of(each(expected, moment))))
            << "slope " << slope << ", " << energy_ev << " eV, powers " << powers;
      }
    }
  }
}

TEST_F(Elastic, TargetsMoveBelow400KtAndHydrogenAlways) {
  const auto gains = [](double mass, double energy_ev) {
    return std::ranges::max(energies(Sampler(reread(plain_nuclide("X1", mass))).elastic(energy_ev))) > energy_ev;
  };
  EXPECT_TRUE(gains(11.9, 399 * room_kt_ev));
  EXPECT_FALSE(gains(11.9, 401 * room_kt_ev));
  EXPECT_TRUE(gains(0.999167, 2000 * room_kt_ev));
}

}  // namespace
}  // namespace neutral::test
