// Evaluated materials and zones, from the deck to the result.

#include <nlohmann/json.hpp>
#include <numeric>

#include "io/common/hdf5_object.h"
#include "io/decks.h"
#include "neutral/io/summary.h"
#include "support/nuclides.h"
#include "writer.h"

namespace neutral::test {
namespace {

/// The tests quote its line numbers.
constexpr const char* zoned_deck = R"([mesh]
x = { from = 0.0, to = 0.4, cells = 4 }
y = [0.0, 0.1, 0.15, 0.4]
[materials.salt]
elements = { Li = 1 }
enrichment = { Li6 = 0.25 }
nuclides = { F19 = 1 }
[materials.spare]
nuclides = { Pu239 = 1 }
[[regions]]
material = "salt"
density = 1000.0
[[sources]]
point = [0.05, 0.05]
energy = 14e6
[tallies]
scores = ["tritons", 16]
[[tallies.zones]]
name = "all"
scores = ["tritons", "mt105"]
group_edges = [0.0, 1e5, 1e6, 2e7]
by_nuclide = true
[[tallies.zones]]
name = "dose"
faces = ["x_max"]
response = "dose.txt"
[run]
particles = 1e3
cross_sections = "cross_sections.xml"
)";

class EvaluatedDeck : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    Nuclide fluorine = plain_nuclide("F19", 19.0);
    add_reaction(fluorine, 901, 1e5);
    write_library({nuclide_with_everything("Li6", 6.0), nuclide_with_everything("Li7", 7.0), fluorine,
                   plain_nuclide("U238", 236.0)});
    write("dose.txt", "0 2\n1e8 2\n");
    write("d.toml", zoned_deck);
  }
};

TEST_F(EvaluatedDeck, ReadsWhatItsRegionsNeed) {
  const io::Deck deck = load("d.toml", {"materials.salt.fractions=mass", "materials.salt.temperature=300"});
  const auto& parts = std::get<Evaluated>(deck.problem.materials.at(0).makeup).parts;
  ASSERT_EQ(parts.size(), 3U);
  EXPECT_DOUBLE_EQ(parts[1].atoms / parts[0].atoms, 0.25 / 6.75 * 19.0);
  EXPECT_EQ(deck.files.paths(), (std::vector<std::filesystem::path>{"d.toml", "cross_sections.xml", "F19.h5", "Li6.h5",
                                                                    "Li7.h5", "dose.txt"}));
}

TEST_F(EvaluatedDeck, FindsTheLibraryInTheEnvironmentAndRecordsIt) {
  const char* const name = "OPENMC_CROSS_SECTIONS";
  const std::string before = std::getenv(name) != nullptr ? std::getenv(name) : "";
  write("e.toml", replaced(zoned_deck, "cross_sections =", "#"));
  setenv(name, "", 1);
  EXPECT_TRUE(has(refusal([] { load("e.toml"); }), "e.toml:4: materials.salt: needs a library"));
  setenv(name, "nowhere.xml", 1);
  EXPECT_TRUE(has(refusal([] { load("e.toml"); }), name));
  EXPECT_NO_THROW(load("d.toml"));
  setenv(name, "cross_sections.xml", 1);
  EXPECT_TRUE(has(io::deck_as_run(load("e.toml")), "/cross_sections.xml"));
  setenv(name, before.c_str(), 1);
}

TEST_F(EvaluatedDeck, NamesThePlaceOfEachFault) {
  for (const auto& [from, to, place, reason] : std::vector<Fault>{
           {"F19 = 1", "F18 = 1", "f.toml:7: materials.salt.nuclides.F18", "Did you mean"},
           {"F19 = 1", "U238 = 1", "f.toml:4: materials", "U238 has no table of heating (MT 901)"},
           {"Li = 1", "Li = 1, Na = 1", "f.toml:5: materials.salt.elements.Na", "needs Na23"},
           {"0.25", "25", "f.toml:6: materials.salt.enrichment.Li6", "from 0 to 1"},
           {"nuclides = { F19 = 1 }", "temperature = 600", "f.toml:7: materials.salt.temperature", "only at 293.6 K"},
           {"nuclides = { F19 = 1 }", "scatter = 3", "f.toml:", "scatter"},
           {"nuclides = { Pu239 = 1 }", "temperature = 600", "f.toml:8: materials.spare", "lacks the key"},
           {"16]", "\"damage_energy\"]", "f.toml:", "F19 has no table of damage energy (MT 444)"},
           {"16]", "1000]", "f.toml:17: tallies.scores.1", "999"},
           {"mt105", "mt0", "f.toml:20: tallies.zones.0.scores.1", "mt999"},
           {"\"all\"", "\"a/b\"", "f.toml:19: tallies.zones.0.name", "slash"},
           {"1e5, 1e6", "1e6, 1e5", "f.toml:21: tallies.zones.0.group_edges", "above the one before"},
           {"by_nuclide = true", "material = \"spare\"", "f.toml:18: tallies.zones.0", "holds no cell"}}) {
    const std::string file = write("f.toml", replaced(zoned_deck, from, to));
    const std::string message = refusal([&] { io::check_deck(load(file)); });
    EXPECT_TRUE(has(message, place));
    EXPECT_TRUE(has(message, reason));
  }
}

TEST_F(EvaluatedDeck, ZonesAreInTheSummaryAndTheResult) {
  const io::Deck deck = load("d.toml", {"time={step=2e-8,steps=2}", "tallies.each_step=true"});
  const io::RunRecord record = io::run_deck(deck);
  const auto summary = nlohmann::json::parse(io::to_json(io::run_tree(deck, record, 1.0)));
  const io::h5::Object file("d.h5");

  const auto& all = summary.at("zones").at("all");
  EXPECT_EQ(all.at("nuclides"), (std::vector<std::string>{"F19", "Li6", "Li7"}));
  EXPECT_EQ((file / "zones/all/nuclides").extents(), std::vector<std::size_t>{3});
  EXPECT_EQ((file / "zones/all/group_edges").values(), all.at("group_edges").get<std::vector<double>>());
  const io::h5::Rows errors = (file / "zones/all/tritons/std_err").rows(3);
  EXPECT_EQ(errors[1][2], all.at("tritons").at("std_err")[1][2].get<double>());
  const io::h5::Rows means = (file / "zones/all/tritons/mean").rows(3);
  EXPECT_EQ(means[0][2], 0.0);
  EXPECT_NEAR(means[2][2] / means[1][2], 3.0, 1e-12);

  const double total = all.at("mt105").at("total").at("mean");
  const auto sum = [&](const std::string& dataset) {
    const std::vector<double> values = (file / dataset).values();
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  EXPECT_NEAR(sum("tallies/tritons/mean"), total, 1e-12);
  EXPECT_NEAR(sum("steps/1/zones/all/tritons/mean") + sum("steps/2/zones/all/tritons/total/mean"), total, 1e-12);
  EXPECT_GT(sum("tallies/mt16/mean"), 0.0);
  EXPECT_EQ((file / "zones/all/mt105/mean").text("units"), "reactions");

  const double dose = summary.at("zones").at("dose").at("leakage").at("mean");
  EXPECT_GT(dose, 0.0);
  EXPECT_NEAR(dose, 2.0 * record.totals.leakage_by_face[1].mean, 1e-12);
  EXPECT_TRUE((file / "zones/dose/leakage/mean").extents().empty());
  EXPECT_TRUE(has(io::run_text(deck, record, 1.0), "neutrons x response"));
}

}  // namespace
}  // namespace neutral::test
