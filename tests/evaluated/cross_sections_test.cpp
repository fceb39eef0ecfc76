#include <cmath>
#include <map>

#include "neutral/error.h"
#include "sampler.h"
#include "xs/evaluated/reactions.h"

namespace neutral::test {
namespace {

using core::evaluated::cross_section;
using CrossSections = ThroughFiles;

const nuclear::Product any_neutron = product(nuclear::Uncorrelated{nuclear::Level{}});

TEST_F(CrossSections, AddUpByTheRedundantFlagAndTheSumRules) {
  Nuclide nuclide = plain_nuclide("X1", 9.0);
  for (const auto& [mt, barns] : std::map<int, double>{{5, 8}, {16, 16}, {19, 32}, {51, 64}, {91, 128}}) {
    add_reaction(nuclide, mt, barns, {any_neutron});
  }
  for (const auto& [mt, barns] :
       std::map<int, double>{{102, 256}, {104, 512}, {600, 1024}, {649, 2048}, {800, 4096}, {197, 8192}}) {
    add_reaction(nuclide, mt, barns);
  }
  add_reaction(nuclide, 107, 4096).redundant = true;
  add_reaction(nuclide, 207, 4096).redundant = true;
  add_reaction(nuclide, 301, -5.0);
  nuclide = reread(nuclide);

  const core::evaluated::Partials found = Sampler(nuclide).partials(5e5);
  EXPECT_EQ((std::array{found.elastic, found.inelastic, found.fission, found.capture}),
            (std::array{4.0, 216.0, 32.0, 16128.0}));
  for (const auto& [mt, barns] : std::map<int, double>{{core::evaluated::mt::scattering, 220},
                                                       {1, 16380},
                                                       {2, 4},
                                                       {3, 16376},
                                                       {4, 192},
                                                       {16, 16},
                                                       {17, 0},
                                                       {18, 32},
                                                       {27, 16160},
                                                       {101, 16128},
                                                       {103, 3072},
                                                       {104, 512},
                                                       {105, 0},
                                                       {107, 4096},
                                                       {205, 0},
                                                       {301, -5},
                                                       {649, 2048}}) {
    EXPECT_EQ(cross_section(nuclide, mt).barns, std::vector(7, barns)) << "MT " << mt;
  }
}

TEST_F(CrossSections, GasFromABreakUpIsNeverASilentZero) {
  Nuclide nuclide = plain_nuclide("Li7", 7.0);
  add_reaction(nuclide, 24, 0.1, {any_neutron});
  EXPECT_THROW(cross_section(nuclide, 205), InputError);
  EXPECT_THROW(cross_section(nuclide, 207), InputError);
}

TEST_F(CrossSections, AMissingResponseIsAnErrorThatNamesIt) {
  Nuclide nuclide = plain_nuclide("Li6", 6.0);
  add_reaction(nuclide, 105, 900.0);
  for (const int mt : {205, 301, 444, 901}) {
    try {
      cross_section(nuclide, mt);
      ADD_FAILURE() << mt;
    } catch (const InputError& error) {
      EXPECT_TRUE(has(error.what(), "Li6 has no table"));
      EXPECT_TRUE(has(error.what(), "(MT " + std::to_string(mt) + ')'));
    }
  }
}

TEST_F(CrossSections, KnowThresholdsStepsAndBothEnds) {
  Nuclide nuclide = plain_nuclide("X1", 9.0);
  nuclide.energy_ev = {1e-5, 2e-5, 1e3, 1e3, 1e6, 2e7};
  nuclide.reactions[0].values = {10, 8, 4, 6, 6, 2};
  nuclide.reactions.push_back({.mt = 51, .threshold = 4, .values = {0, 19}, .neutrons = {any_neutron}});
  const Sampler sampler(reread(nuclide));
  for (const auto& [energy_ev, barns] :
       std::map<double, double>{{5e-6, 11}, {1.5e-5, 9}, {1e3 - 1e-9, 4}, {1e3, 6}, {2e7, 2}, {1e9, 2}}) {
    EXPECT_NEAR(sampler.partials(energy_ev).elastic, barns, 1e-10) << energy_ev;
  }
  EXPECT_NEAR(cross_section(nuclide, 2).barns.front(), 12.0, 1e-12);
  EXPECT_EQ(sampler.partials(1e6).inelastic, 0.0);
  EXPECT_NEAR(sampler.partials(3e6).inelastic, 2.0, 1e-12);
}

TEST_F(CrossSections, ChooseAmongManyReactionsInProportion) {
  Nuclide nuclide = plain_nuclide("X1", 9.0);
  for (int mt = 51; mt <= 91; ++mt) {
    nuclear::Reaction reaction{.mt = mt, .threshold = mt % 5, .values = {0.0}, .neutrons = {any_neutron}};
    for (int point = mt % 5 + 1; point < 6; ++point) reaction.values.push_back(mt * point % 7);
    nuclide.reactions.push_back(reaction);
  }
  const Sampler sampler(reread(nuclide));
  constexpr int steps = 100'000;
  for (const auto& [point, share] : std::map<int, double>{{0, 0.5}, {2, 0.0}, {3, 0.3}, {4, 0.9}, {5, 0.0}}) {
    const double energy_ev = std::lerp(nuclide.energy_ev[point], nuclide.energy_ev[std::min(point + 1, 5)], share);
    std::map<int, int> counts;
    for (int n = 0; n < steps; ++n) ++counts[sampler.inelastic_mt(energy_ev, (n + 0.5) / steps)];
    for (int mt = 51; mt <= 91; ++mt) {
      const std::vector<double> barns = cross_section(nuclide, mt).barns;
      const double expected = std::lerp(barns[point + 1], barns[std::min(point + 2, 6)], share);
      EXPECT_NEAR(counts[mt], steps * expected / sampler.partials(energy_ev).inelastic, expected > 0 ? 1.001 : 0.0);
    }
  }
}

class ProbabilityTables : public ThroughFiles {
 protected:
  ProbabilityTables() {
    add_reaction(nuclide_, 4, 0.75).redundant = true;
    add_reaction(nuclide_, 18, 2.0, {any_neutron});
    add_reaction(nuclide_, 51, 0.5, {any_neutron});
    add_reaction(nuclide_, 102, 3.0);
  }
  Sampler sampler() {
    nuclide_.unresolved = tables_;
    return Sampler(reread(nuclide_));
  }
  void expect(double energy_ev, double number, const std::array<double, 4>& barns) {
    const core::evaluated::Partials found = sampler().in_band(energy_ev, number);
    const std::array values{found.elastic, found.inelastic, found.fission, found.capture};
    for (std::size_t n = 0; n < 4; ++n)
      EXPECT_NEAR(values[n], barns[n], 1e-13) << energy_ev << ' ' << number << ' ' << n;
  }

  Nuclide nuclide_ = plain_nuclide("U238", 236.0);
  nuclear::ProbabilityTables tables_{{1e4, 4e4, 1e5},
                                     {{{0.2, 1, 2, -9}, {0.9, 4, 5, 6}, {1.0, 7, 8, 9}},
                                      {{0.5, 9, 8, 1}, {0.6, 16, 20, 24}, {1.0, 1, 1, 1}},
                                      {{0.1, 1, 1, 1}, {0.2, 1, 1, 1}, {0.99999, 3, 3, 3}}}};
};

TEST_F(ProbabilityTables, OneNumberPicksTheBandAtBothEnergies) {
  expect(2.5e4, 0.1, {5, 0, 5, 0});
  expect(2.5e4, 0.3, {6.5, 0, 6.5, 3.5});
  expect(2.5e4, 0.55, {10, 0, 12.5, 15});
  expect(7e4, 0.999999, {2, 0, 2, 2});
}

TEST_F(ProbabilityTables, ServeOnlyInsideTheirRange) {
  for (const double energy_ev : {1e4, 1e5}) {
    const core::evaluated::Partials found = sampler().partials(energy_ev);
    EXPECT_EQ((std::array{found.elastic, found.inelastic, found.fission, found.capture}), (std::array{4., .5, 2., 3.}));
  }
}

TEST_F(ProbabilityTables, KeysPickEachBandByItsProbability) {
  const Sampler tables = sampler();
  constexpr int keys = 20'000;
  std::map<double, std::int64_t> counts;
  for (int key = 0; key < keys; ++key) ++counts[tables.partials(2.5e4, key).elastic];
  for (const auto& [barns, share] : std::map<double, double>{{5, 0.2}, {6.5, 0.3}, {10, 0.1}, {2.5, 0.3}, {4, 0.1}}) {
    EXPECT_TRUE(agrees(share_of(counts[barns], keys), share)) << barns;
  }
}

TEST_F(ProbabilityTables, CanBeFactorsWithARedundantInelasticPart) {
  tables_.factors = true;
  tables_.inelastic_mt = 4;
  expect(2.5e4, 0.55, {40, 0.75, 25, 45});
}

TEST_F(ProbabilityTables, CanBeLogLog) {
  tables_.log_log = true;
  expect(2e4, 0.55, {8, 0, 10, 12});
  expect(2e4, 0.1, {3, 0, 4, 0});
}

}  // namespace
}  // namespace neutral::test
