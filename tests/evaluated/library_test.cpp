#include <cmath>
#include <map>
#include <random>

#include "io/nuclear/abundances.h"
#include "neutral/error.h"
#include "neutral/io/origin.h"
#include "sampler.h"
#include "writer.h"

namespace neutral::test {
namespace {

using io::Composition;
using io::NuclearLibrary;

template <class Error>
std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was refused";
}

class Library : public ThroughFiles {
 protected:
  static void write_names(const std::map<std::string, double>& masses) {
    std::vector<Nuclide> nuclides;
    nuclides.reserve(masses.size());
    for (const auto& [name, mass] : masses) nuclides.push_back(plain_nuclide(name, mass));
    write_library(nuclides);
  }
  static void expect_atoms(const Composition& composition, const std::map<std::string, double>& expected) {
    const Evaluated material = NuclearLibrary(".").material(composition);
    EXPECT_EQ(material.parts.size(), expected.size());
    for (const auto& [nuclide, atoms] : material.parts)
      EXPECT_NEAR(atoms, expected.at(nuclide->name), 1e-12) << nuclide->name;
  }
  static std::string refusal_of(const Composition& composition) {
    return refusal<InputError>([&] { NuclearLibrary(".").material(composition); });
  }
  static std::string reading_fails() {
    return refusal<io::BadInput>([] { NuclearLibrary("cross_sections.xml").nuclide("X1"); });
  }
};

TEST_F(Library, ReadsOnlyWhatIsAskedForAndThatOnce) {
  Nuclide hot = plain_nuclide("H1", 1.0);
  hot.kt_ev *= 900 / 293.6;
  hot.energy_ev[1] = 2.0;
  write_library({plain_nuclide("H1", 1.0), hot, plain_nuclide("O16", 16.0)});
  write("O16.h5", "never opened");
  NuclearLibrary library("cross_sections.xml");
  EXPECT_EQ(library.nuclide("H1"), library.nuclide("H1", 300.0));
  EXPECT_EQ(library.nuclide("H1")->kt_ev, room_kt_ev);
  EXPECT_EQ(library.nuclide("H1", 891.0)->kt_ev, hot.kt_ev);
  EXPECT_EQ(library.nuclide("H1", 891.0)->energy_ev, hot.energy_ev);
  EXPECT_EQ(library.files_read(), (std::vector<std::filesystem::path>{"cross_sections.xml", "H1.h5"}));
  EXPECT_TRUE(has(refusal<InputError>([&] { library.nuclide("H1", 304.0); }),
                  "temperature: is 304 K, but the library has H1 only at 293.6, 900.0 K"));
  EXPECT_TRUE(has(refusal<InputError>([&] { library.nuclide("O17"); }), "nuclides.O17: O17 is not in the library"));
  EXPECT_FALSE(library.has("H"));
}

TEST_F(Library, FindsFilesThroughItsDirectory) {
  write_names({{"X1", 1.0}});
  write(
      "a/index.xml",
      R"(<cross_sections><directory> .. </directory><library materials="Y1 X1" path="X1.h5" type="neutron"/></cross_sections>)");
  NuclearLibrary library("a/index.xml");
  EXPECT_EQ(library.nuclide("X1")->mass_ratio, 1.0);
  EXPECT_TRUE(has(refusal<io::BadInput>([&] { library.nuclide("Y1"); }), "cannot give the data of Y1"));
}

TEST_F(Library, RefusesAMissingOrForeignIndex) {
  EXPECT_TRUE(has(reading_fails(), "cross_sections.xml: cannot be read"));
  for (const char* text : {"<materials/>", "<cross_sections><library", ""}) {
    write("cross_sections.xml", text);
    EXPECT_TRUE(has(reading_fails(), "is not a library's cross_sections.xml"));
  }
}

TEST_F(Library, RefusesAMissingTruncatedOrForeignFile) {
  write_names({{"X1", 1.0}});
  const std::string whole = read("X1.h5");
  replace_attribute("X1.h5", "/", "version", std::vector{2.0, 0.0});
  EXPECT_TRUE(has(reading_fails(), "X1.h5: cannot give the data of X1: its format is version 2, not 3"));
  replace_attribute("X1.h5", "/", "filetype", "data_photon");
  EXPECT_TRUE(has(reading_fails(), R"("data_photon", not OpenMC's neutron data)"));
  write("X1.h5", whole.substr(0, whole.size() / 2));
  EXPECT_TRUE(has(reading_fails(), "X1.h5: cannot give the data of X1: truncated file"));
  write("X1.h5", "  1001.80c    0.999167  2.5301E-08");
  EXPECT_TRUE(has(reading_fails(), "it is not an HDF5 file"));
  std::filesystem::remove("X1.h5");
  EXPECT_TRUE(has(reading_fails(), "No such file"));
}

TEST_F(Library, NamesTheLawThatIsMissingOrUnknown) {
  write_library({nuclide_with_everything("X1", 9.0)});
  const std::string whole = read("X1.h5");
  const auto law = [](const std::string& mt) { return "/X1/reactions/reaction_" + mt + "/product_9/distribution_0"; };
  const auto expect = [&](const std::string& message) {
    EXPECT_TRUE(has(reading_fails(), message));
    write("X1.h5", whole);
  };
  replace_attribute("X1.h5", law("016"), "type", "laboratory");
  expect(law("016") + R"( has the unknown law "laboratory")");
  replace_attribute("X1.h5", law("051") + "/energy", "type", "discrete_photon");
  expect(R"(has the energy law "discrete_photon")");
  remove_object("X1.h5", law("051") + "/energy");
  expect(law("051") + " has no readable energy");
  replace_attribute("X1.h5", law("005") + "/distribution", "offsets", std::vector{0.0, 40.0});
  expect("has offsets that do not fit its tables");
  replace_attribute("X1.h5", law("005") + "/distribution", "interpolation", std::vector{1.0, 4.0});
  expect("unknown interpolation code 4");
  remove_object("X1.h5", "/X1/urr/294K");
  expect("/X1/urr has no readable 294K");
}

TEST(Abundances, CoverEveryNaturalElementAndAddUpToOne) {
  std::map<std::string_view, double> sums;
  for (const auto& [nuclide, share] : io::natural_abundances)
    sums[nuclide.substr(0, nuclide.find_first_of("123456789"))] += share;
  EXPECT_EQ(sums.size(), 84U);  // to bismuth, less technetium and promethium; and thorium, protactinium and uranium
  for (const auto& [element, sum] : sums) EXPECT_NEAR(sum, 1.0, 1e-6) << element;
}

TEST_F(Library, MakesElementsFromTheirIsotopes) {
  write_names(
      {{"Li6", 6.0}, {"Li7", 7.0}, {"O16", 16.0}, {"O17", 17.0}, {"C0", 12.0}, {"U235", 235.0}, {"U238", 238.0}});
  expect_atoms({.elements = {{"Li", 2}, {"O", 1}, {"C", 3}}},
               {{"Li6", 0.15178}, {"Li7", 1.84822}, {"O16", 1 - 0.000379}, {"O17", 0.000379}, {"C0", 3}});
  expect_atoms({.nuclides = {{"Li7", 1}, {"C0", 0}}, .elements = {{"Li", 2}}, .enrichment = {{"Li6", 0.6}}},
               {{"Li6", 1.2}, {"Li7", 1.8}});
  expect_atoms({.elements = {{"U", 1}}, .enrichment = {{"U235", 0.05}, {"U234", 0}}}, {{"U235", 0.05}, {"U238", 0.95}});
  expect_atoms({.nuclides = {{"O16", 32}},
                .elements = {{"Li", 13}},
                .enrichment = {{"Li6", 0.5}},
                .fractions = Composition::Fractions::mass},
               {{"O16", 2}, {"Li6", 1}, {"Li7", 1}});

  EXPECT_TRUE(has(refusal_of({.elements = {{"U", 1}}}), "elements.U: needs U234, which the library"));
  EXPECT_TRUE(has(refusal_of({.elements = {{"C", 1}}, .enrichment = {{"C13", 0.5}}}), "needs C13 and C12"));
  EXPECT_TRUE(has(refusal_of({.elements = {{"Pu", 1}}}), "elements.Pu: Pu is not the symbol of an element"));
  EXPECT_TRUE(has(refusal_of({.elements = {{"Li", -1}}}), "elements.Li: is -1"));
  EXPECT_TRUE(has(refusal_of({.nuclides = {{"Li6", 0}}}), "nuclides: must have an amount above 0"));
  EXPECT_TRUE(has(refusal_of({.elements = {{"Li", 1}}, .enrichment = {{"Li6", 60}}}), "enrichment.Li6: is 60"));
  EXPECT_TRUE(
      has(refusal_of({.elements = {{"Li", 1}}, .enrichment = {{"B10", 0.9}}}), "enrichment.B10: is not an isotope"));
  EXPECT_TRUE(has(refusal_of({.elements = {{"Li", 1}}, .enrichment = {{"Li6", 0.5}, {"Li7", 0.4}}}), "add up to 0.9"));
}

TEST(Validation, NamesTheNuclideAndThePlace) {
  const auto expect = [](const std::string& message, const std::function<void(Nuclide&)>& damage) {
    Nuclide nuclide = nuclide_with_everything("X1", 9.0);
    damage(nuclide);
    EXPECT_TRUE(has(refusal<InputError>([&] { Sampler{nuclide}; }), "nuclide: X1, " + message));
  };
  const auto first_law = [](Nuclide & n) -> auto& {
    return std::get<nuclear::KalbachMann>(n.reactions[1].neutrons[0].laws[0].form);
  };
  expect("its header and grid: an energy falls", [](Nuclide& n) { n.energy_ev[2] = 0.5; });
  expect("its header and grid: the mass ratio is nan", [](Nuclide& n) { n.mass_ratio = std::nan(""); });
  expect("MT 2: elastic scattering is missing", [](Nuclide& n) { n.reactions.erase(n.reactions.begin()); });
  expect("MT 2: the count of values is 6", [](Nuclide& n) { n.reactions[0].threshold = 1; });
  expect("MT 2: a cosine is 2", [](Nuclide& n) { n.elastic_angles.cosines[0].x[2] = 2.0; });
  expect("MT 2: there are 2 distributions", [](Nuclide& n) { n.elastic_angles.cosines.pop_back(); });
  expect("MT 5: it stands twice", [](Nuclide& n) { n.reactions[2].mt = 5; });
  expect("MT 5: there are 1 of Kalbach's", [&](Nuclide& n) { first_law(n).a[1].pop_back(); });
  expect("MT 5: the count of discrete lines", [&](Nuclide& n) { first_law(n).spectra.outgoing[0].lines = 3; });
  expect("MT 16: it emits neutrons, but has no law", [](Nuclide& n) { n.reactions[2].neutrons.clear(); });
  expect("MT 16: a yield is 1000000000", [](Nuclide& n) { n.reactions[2].neutrons[0].yield = constant(1e9); });
  expect("its probability tables: there are 1 bands", [](Nuclide& n) { n.unresolved->bands[1].pop_back(); });
  expect("its probability tables: they name MT 4", [](Nuclide& n) { n.unresolved->inelastic_mt = 4; });
}

/// Pointers to numbers from all parts of nuclide_with_everything().
std::vector<double*> numbers_in(Nuclide& nuclide) {
  std::vector<double*> all{&nuclide.mass_ratio, &nuclide.kt_ev};
  const auto add = [&](std::vector<double>& values) {
    for (double& value : values) all.push_back(&value);
  };
  const auto add_tables = [&](std::vector<nuclear::Distribution>& tables) {
    for (auto& table : tables) {
      for (auto* row : {&table.x, &table.pdf, &table.cdf}) add(*row);
    }
  };
  add(nuclide.energy_ev);
  add(nuclide.elastic_angles.energy_ev);
  add_tables(nuclide.elastic_angles.cosines);
  add(nuclide.unresolved->energy_ev);
  for (nuclear::Reaction& reaction : nuclide.reactions) {
    add(reaction.values);
    if (reaction.neutrons.empty()) continue;
    auto& form = reaction.neutrons[0].laws[0].form;
    if (auto* kalbach = std::get_if<nuclear::KalbachMann>(&form)) {
      for (auto* row : {&kalbach->r[1], &kalbach->a[1], &kalbach->spectra.energy_ev}) add(*row);
      add_tables(kalbach->spectra.outgoing);
    } else if (auto* correlated = std::get_if<nuclear::Correlated>(&form)) {
      add_tables(correlated->cosines[1]);
    } else if (auto* bodies = std::get_if<nuclear::NBody>(&form)) {
      all.insert(all.end(), {&bodies->total_mass, &bodies->target_mass, &bodies->q_ev});
    } else if (auto* watt = std::get_if<nuclear::Watt>(&std::get<nuclear::Uncorrelated>(form).energy)) {
      for (auto* function : {&watt->a, &watt->b}) add(std::get<nuclear::Tabulated>(*function).y);
      all.push_back(&watt->restriction_ev);
    }
  }
  return all;
}

TEST(Validation, WhatItAcceptsGivesFiniteNeutrons) {
  const std::array extremes{0.0, -1.0, 1.0, 1e-300, 1e-29, 1e29, -1e29, 1e300, infinity, std::nan("")};
  std::mt19937 engine(5);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Nuclide nuclide = nuclide_with_everything("X1", 9.0);
    const std::vector<double*> numbers = numbers_in(nuclide);
    for (int n = 0; n < 2; ++n) *numbers[engine() % numbers.size()] = extremes[engine() % extremes.size()];
    try {
      const Sampler sampler(nuclide);
      ++accepted;
      for (const double energy_ev : {1e-9, 1e4, 1.4e7, 3e7}) {
        ASSERT_TRUE(sampler.partials(energy_ev).total() >= 0.0 && sampler.partials(energy_ev).total() < infinity)
            << trial;
        for (const Exits& exits :
             {sampler.elastic(energy_ev, 10), sampler.inelastic(energy_ev, 20), sampler.fission(energy_ev, 1, 2)}) {
          for (const Exit& exit : exits) {
            ASSERT_TRUE(exit.energy_ev > 0.0 && exit.energy_ev < infinity && std::abs(exit.cosine) < 1.0 + 1e-12)
                << trial;
          }
        }
      }
    } catch (const InputError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace neutral::test
