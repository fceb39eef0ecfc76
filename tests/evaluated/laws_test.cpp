#include <cmath>

#include "sampler.h"
#include "simd/elementary.h"

namespace neutral::test {
namespace {

using nuclear::Interpolation;
using nuclear::Spectra;
using nuclear::Tabulated;
using nuclear::Uncorrelated;
using Law = ThroughFiles;
using Density = std::function<double(double)>;

const Spectra flat_to_1_mev{{1e-5}, {distribution({0, 1e6}, {1, 1})}};

Exits between(Exits exits, double lowest_ev, double highest_ev) {
  std::erase_if(exits, [&](const Exit& exit) { return exit.energy_ev < lowest_ev || exit.energy_ev > highest_ev; });
  return exits;
}

testing::AssertionResult has_spectrum(const Exits& exits, const Density& density, double highest_ev) {
  if (std::ranges::max(energies(exits)) > highest_ev * (1 + 1e-12)) return testing::AssertionFailure() << "too high";
  return follows(energies(exits), integral_of(density, 0, highest_ev));
}

TEST(Exponential, IsWithinTwoUnitsInTheLastPlace) {
  for (int n = -70'000; n <= 70'000; ++n) {
    const double x = n * 0.009'999'7;
    ASSERT_NEAR(core::exponential(x) / std::exp(x), 1.0, 0x1p-51) << x;
  }
}

TEST_F(Law, LevelKeepsMomentumAndLosesItsExcitation) {
  constexpr double mass = 9.0;
  constexpr double excitation_ev = 2e6;
  const nuclear::Level level{excitation_ev * (mass + 1) / mass, std::pow(mass / (mass + 1), 2)};
  const Exits exits =
      sampler_of(product(Uncorrelated{level, {{1e6, 9e6}, {tilted(-0.5), tilted(0.9)}}}), true).inelastic(7e6);
  std::vector<double> centre;
  for (const Exit& exit : exits) {
    const double recoil_ev = (7e6 + exit.energy_ev - 2 * std::sqrt(7e6 * exit.energy_ev) * exit.cosine) / mass;
    ASSERT_NEAR(exit.energy_ev + recoil_ev + excitation_ev, 7e6, 1e-6);
    centre.push_back((std::sqrt(exit.energy_ev) * exit.cosine - std::sqrt(7e6) / (mass + 1)) /
                     std::sqrt(level.factor * (7e6 - level.threshold_ev)));
  }
  EXPECT_TRUE(follows(centre, integral_of([](double mu) { return 1 + 0.55 * mu; }, -1, 1)));
}

TEST_F(Law, BelowItsThresholdGivesANeutronThatStillMoves) {
  for (const auto& law : {Uncorrelated{nuclear::Level{2e6, 0.8}}, Uncorrelated{nuclear::Maxwell{constant(1e6), 2e6}},
                          Uncorrelated{nuclear::Evaporation{constant(0.0), 2e6}}}) {
    for (const Exit& exit : sampler_of(product(law)).inelastic(1.9e6, 100)) {
      ASSERT_TRUE(exit.energy_ev > 0.0 && exit.energy_ev < 1e-9 && std::abs(exit.cosine) <= 1.0);
    }
  }
}

TEST_F(Law, FormulasFollowTheirDensitiesUpToTheRestriction) {
  const Tabulated theta{{0, 2e7}, {0.6e6, 1.4e6}};  // 1 MeV at 10 MeV
  for (const double highest_ev : {10.0, 0.9e6, 1.4e6, 1.7e6, 3e7}) {
    SCOPED_TRACE(highest_ev);
    const auto exits = [&](const decltype(Uncorrelated::energy)& law) {
      return sampler_of(product(Uncorrelated{law})).inelastic(1e7);
    };
    const double u = 1e7 - highest_ev;
    EXPECT_TRUE(has_spectrum(
        exits(nuclear::Maxwell{theta, u}), [](double e) { return std::sqrt(e) * std::exp(-e / 1e6); }, highest_ev));
    EXPECT_TRUE(has_spectrum(
        exits(nuclear::Evaporation{theta, u}), [](double e) { return e * std::exp(-e / 1e6); }, highest_ev));
    const Exits watt = exits(nuclear::Watt{theta, constant(2.3e-6), u});
    EXPECT_TRUE(has_spectrum(
        watt, [](double e) { return std::exp(-e / 1e6) * std::sinh(std::sqrt(2.3e-6 * e)); }, highest_ev));
    EXPECT_TRUE(follows(cosines(watt), uniform(-1, 1)));
  }
}

TEST_F(Law, MadlandNixFollowsItsFormula) {
  const auto part = [](double u) {  // u^(3/2) E1(u) + gamma(3/2, u)
    return -std::pow(u, 1.5) * std::expint(-u) + std::tgamma(1.5) * std::erf(std::sqrt(u)) -
           std::sqrt(u) * std::exp(-u);
  };
  const auto fragment = [&](double e, double own_ev) {
    return (part(std::pow(std::sqrt(e) + std::sqrt(own_ev), 2) / 1e6) -
            part(std::pow(std::sqrt(e) - std::sqrt(own_ev), 2) / 1e6)) /
           std::sqrt(own_ev);
  };
  const Exits exits =
      sampler_of(product(Uncorrelated{nuclear::MadlandNix{1.06e6, 0.5e6, constant(1e6)}})).inelastic(1.0);
  EXPECT_TRUE(has_spectrum(
      exits, [&](double e) { return fragment(e, 1.06e6) + fragment(e, 0.5e6); }, 3e7));
  EXPECT_TRUE(agrees(mean_of(energies(exits)), 0.78e6 + 4e6 / 3));
}

TEST_F(Law, NBodyFillsPhaseSpace) {
  for (const int bodies : {3, 4, 5}) {
    const double highest_ev = (2.9 - 1) / 2.9 * (2.0 / 3.0 * 1.4e7 - 2.2e6);
    const Exits exits = sampler_of(product(nuclear::NBody{bodies, 2.9, 2.0, -2.2e6})).inelastic(1.4e7);
    EXPECT_TRUE(has_spectrum(
        exits, [&](double e) { return std::sqrt(e) * std::pow(highest_ev - e, 1.5 * bodies - 4); }, highest_ev));
    EXPECT_TRUE(follows(cosines(exits), uniform(-1, 1)));
  }
}

TEST_F(Law, TablesAreStretchedToTheInterpolatedEnds) {
  Spectra spectra{{2e6, 6e6},
                  {distribution({0, 2.5e5, 1e6}, {3, 1, 0}, true), distribution({4e5, 3e6, 5e6}, {0, 2.6, 4.6})}};
  const Density lower = [](double share) { return share < 0.25 ? 2.0 : 2.0 / 3; };
  const Sampler sampler = sampler_of(product(Uncorrelated{spectra}));
  const auto mixed = [&](double e) { return 0.75 * lower((e - 1e5) / 1.9e6) + 0.25 * 2 * (e - 1e5) / 1.9e6; };
  EXPECT_TRUE(follows(energies(sampler.inelastic(3e6)), integral_of(mixed, 1e5, 2e6)));
  EXPECT_TRUE(has_spectrum(
      sampler.inelastic(1e6), [&](double e) { return lower(e / 1e6); }, 1e6));
  EXPECT_TRUE(has_spectrum(
      sampler.inelastic(9e6), [](double e) { return std::max(e - 4e5, 0.0); }, 5e6));

  spectra.between = {Interpolation::histogram};
  EXPECT_TRUE(has_spectrum(
      sampler_of(product(Uncorrelated{spectra})).inelastic(5e6), [&](double e) { return lower(e / 1e6); }, 1e6));
}

TEST_F(Law, DiscreteLinesAreNotStretched) {
  const nuclear::Distribution lower{{7e6, 3e6, 0, 1e6}, {0.1, 0.3, 6e-7, 6e-7}, {0.1, 0.4, 0.4, 1.0}, false, 2};
  nuclear::Distribution upper = lower;
  upper.x.back() = 2e6;
  const Exits exits = sampler_of(product(Uncorrelated{Spectra{{8e6, 1e7}, {lower, upper}}})).inelastic(9e6);
  EXPECT_TRUE(agrees(share_of(std::ssize(between(exits, 7e6 - 1, 7e6 + 1)), samples), 0.1));
  EXPECT_TRUE(agrees(share_of(std::ssize(between(exits, 3e6 - 1, 3e6 + 1)), samples), 0.3));
  EXPECT_TRUE(follows(energies(between(exits, 0, 2.9e6)), uniform(0, 1.5e6)));
}

TEST_F(Law, KalbachMannFollowsItsDensity) {
  for (const auto& [r, a] : std::vector<std::array<double, 2>>{{0.0, 1.5}, {0.7, 2.5}, {1.0, 30.0}, {0.5, 0.0}}) {
    const Exits exits = sampler_of(product(nuclear::KalbachMann{flat_to_1_mev, {{r, r}}, {{a, a}}})).inelastic(5e6);
    EXPECT_TRUE(
        follows(cosines(exits),
                integral_of([r = r, a = a](double mu) { return std::cosh(a * mu) + r * std::sinh(a * mu); }, -1, 1)));
    EXPECT_TRUE(follows(energies(exits), uniform(0, 1e6)));
  }
}

TEST_F(Law, KalbachMannInterpolatesItsParametersUnlessItIsAHistogram) {
  nuclear::KalbachMann law{flat_to_1_mev, {{0.2, 1.0}}, {{1.0, 4.0}}};
  const auto surplus = [&](double slope) {  // of each cosine over the mean at its energy, plus 1
    return mean_of(each(sampler_of(product(law)).inelastic(5e6), [&](const Exit& exit) {
      const double share = slope * exit.energy_ev / 1e6;
      return 1 + exit.cosine - (0.2 + 0.8 * share) * (1 / std::tanh(1 + 3 * share) - 1 / (1 + 3 * share));
    }));
  };
  EXPECT_TRUE(agrees(surplus(1.0), 1.0));
  law.spectra.outgoing[0].histogram = true;
  EXPECT_TRUE(agrees(surplus(0.0), 1.0));
}

TEST_F(Law, CorrelatedTakesTheCosinesOfTheNearerPoint) {
  const nuclear::Distribution two_lines{{-0.5, 0.25}, {0.2, 0.8}, {0.2, 1.0}, true, 2};
  nuclear::Correlated law{{{1e-5}, {distribution({0, 1e6, 2e6}, {1, 1, 1})}},
                          {{tilted(-1.0), distribution({0, 1}, {1, 1}, true), two_lines}}};
  const Cdf backward = integral_of([](double mu) { return 1 - mu; }, -1, 1);
  const Exits linear = sampler_of(product(law)).inelastic(5e6);
  EXPECT_TRUE(follows(cosines(between(linear, 0, 5e5)), backward));
  EXPECT_TRUE(follows(cosines(between(linear, 5e5, 1.5e6)), uniform(0, 1)));
  EXPECT_TRUE(agrees(mean_of(cosines(between(linear, 1.5e6, 2e6))), 0.1));

  law.spectra.outgoing[0].histogram = true;
  const Exits stepped = sampler_of(product(law)).inelastic(5e6);
  EXPECT_TRUE(follows(cosines(between(stepped, 0, 1e6)), backward));
  EXPECT_TRUE(follows(cosines(between(stepped, 1e6, 2e6)), uniform(0, 1)));
}

TEST_F(Law, IsChosenByItsApplicability) {
  const nuclear::Product two{.laws = {{Uncorrelated{flat_to_1_mev}, Tabulated{{0, 1e7}, {1, 0}}},
                                      {Uncorrelated{nuclear::Level{0, 1}}, Tabulated{{0, 1e7}, {0, 1}}}}};
  EXPECT_TRUE(agrees(share_of(std::ssize(between(sampler_of(two).inelastic(3e6), 0, 1e6)), samples), 0.7));
}

TEST_F(Law, AWholeYieldGivesThatManyNeutronsAndAnyOtherAWeight) {
  const Sampler sampler = sampler_of(product(Uncorrelated{flat_to_1_mev}, Tabulated{{2e6, 8e6}, {0, 3}}));
  EXPECT_TRUE(sampler.inelastic(1e6, 10).empty());
  EXPECT_EQ(each(sampler.inelastic(5e6, 10), &Exit::weight), std::vector(10, 1.5));
  const Exits three = sampler.inelastic(9e6, 10);
  EXPECT_EQ(each(three, &Exit::weight), std::vector(30, 1.0));
  EXPECT_NE(three[0].energy_ev, three[1].energy_ev);
}

TEST_F(Law, YieldsKnowEveryInterpolation) {
  using enum Interpolation;
  const Tabulated table{{1, 4, 16, 64, 256, 256, 1024, 4096},
                        {0.1, 0.2, 0.4, 0.8, 0.2, 0.3, 0.7, 0.1},
                        {histogram, linear, linear_log, log_linear, log_linear, log_log, log_log}};
  const Sampler sampler = sampler_of(product(Uncorrelated{flat_to_1_mev}, table));
  for (const auto& [energy_ev, yield] : std::vector<std::array<double, 2>>{{0.5, 0.1},
                                                                           {3.9, 0.1},
                                                                           {10, 0.3},
                                                                           {32, 0.6},
                                                                           {160, 0.4},
                                                                           {256, 0.3},
                                                                           {512, std::sqrt(0.21)},
                                                                           {2048, std::sqrt(0.07)},
                                                                           {1e6, 0.1}}) {
    EXPECT_NEAR(sampler.inelastic(energy_ev, 1).at(0).weight, yield, 1e-14) << energy_ev;
  }
  const Sampler polynomial = sampler_of(product(Uncorrelated{flat_to_1_mev}, nuclear::Polynomial{{0.5, 1e-7, 1e-14}}));
  EXPECT_NEAR(polynomial.inelastic(2e6, 1).at(0).weight, 0.74, 1e-14);
}

class Fission : public ThroughFiles {
 protected:
  static nuclear::Product flat(double lowest_ev, double highest_ev, double yield, double decay_rate = 0.0) {
    nuclear::Product neutrons =
        product(Uncorrelated{Spectra{{1e-5}, {distribution({lowest_ev, highest_ev}, {1, 1})}}}, constant(yield));
    neutrons.decay_rate = decay_rate;
    return neutrons;
  }
  /// Each fission gives the whole number just below or above the mean, so the count's variance is at most 1/4.
  static void expect_count(const Exits& exits, double mean) {
    EXPECT_NEAR(static_cast<double>(exits.size()), mean * samples, standard_errors_allowed * std::sqrt(0.25 * samples));
  }

  Nuclide nuclide_ = plain_nuclide("U235", 233.0);
};

TEST_F(Fission, GivesPromptNeutronsAndDelayedGroups) {
  add_reaction(nuclide_, 18, 1.0, {flat(2e6, 3e7, 2.1), flat(0, 1e6, 0.1, 0.5), flat(1e6, 2e6, 0.2, 40.0)});
  const Sampler sampler(reread(nuclide_));
  const Exits exits = sampler.fission(1.0);
  expect_count(exits, 2.4);
  expect_count(sampler.fission(1.0, 0.125), 0.3);
  EXPECT_TRUE(follows(cosines(exits), uniform(-1, 1)));

  const Exits prompt = between(exits, 2e6, infinity);
  EXPECT_TRUE(follows(energies(prompt), uniform(2e6, 2e7)));  // cut where the data end
  EXPECT_EQ(std::ranges::max(each(prompt, &Exit::delay_s)), 0.0);
  for (const auto& [lowest_ev, yield, rate] : std::vector<std::array<double, 3>>{{0, 0.1, 0.5}, {1e6, 0.2, 40.0}}) {
    const Exits group = between(exits, lowest_ev, lowest_ev + 1e6);
    EXPECT_TRUE(agrees(share_of(std::ssize(group), std::ssize(exits)), yield / 2.4));
    EXPECT_TRUE(follows(each(group, &Exit::delay_s), [rate = rate](double t) { return -std::expm1(-rate * t); }));
  }
}

TEST_F(Fission, TotalNuIsNotCountedOnTopOfTheProducts) {
  add_reaction(nuclide_, 18, 1.0, {flat(2e6, 3e6, 2.1), flat(0, 1e6, 0.1, 0.5)});
  nuclide_.total_nu = constant(2.25);
  expect_count(Sampler(reread(nuclide_)).fission(1.0), 2.25);
}

TEST_F(Fission, ChancesShareTheFirstOnesYieldsAndKeepTheirOwnSpectra) {
  add_reaction(nuclide_, 18, 4.0).redundant = true;
  add_reaction(nuclide_, 19, 3.0, {flat(1e6, 2e6, 2.0), flat(0, 1e6, 0.5, 1.0)});
  add_reaction(nuclide_, 38, 1.0, {flat(2e6, 3e6, 9.0)});
  const Sampler sampler(reread(nuclide_));
  const Exits exits = sampler.fission(5e6);
  EXPECT_EQ(sampler.partials(5e6).fission, 4.0);
  expect_count(exits, 2.5);
  EXPECT_TRUE(agrees(share_of(std::ssize(between(exits, 0, 1e6)), std::ssize(exits)), 0.2));
  EXPECT_TRUE(agrees(share_of(std::ssize(between(exits, 2e6, 3e6)), std::ssize(exits)), 0.2));
}

}  // namespace
}  // namespace neutral::test
