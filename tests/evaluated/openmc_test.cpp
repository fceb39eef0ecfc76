// Whole problems against OpenMC's answers. NEUTRAL_TEST_HISTORIES sets their size.

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "neutral/io/deck.h"
#include "neutral/names.h"
#include "real_library.h"
#include "support/options.h"
#include "support/statistics.h"

namespace neutral::test {
namespace {

using nlohmann::json;
using Estimates = std::vector<Estimate>;

const std::vector<std::pair<std::string, Score>> cell_scores{{"heating_mt901_eV", Score::energy_deposition},
                                                             {"heating_mt301_eV", Score::neutron_heating},
                                                             {"flux_m", Score::fluence}};
const std::vector<std::pair<std::string, Score>> zone_scores{{"heating_mt301_eV", Score::neutron_heating},
                                                             {"collisions", reaction_score(1)},
                                                             {"absorption", Score::absorption},
                                                             {"fissions", Score::fissions},
                                                             {"tritons", Score::tritons}};

/// With `step`, that entry of each list.
Estimates estimates_of(const json& node, std::optional<std::size_t> step = {}) {
  const json& mean = step ? node.at("mean").at(*step) : node.at("mean");
  const json& error = step ? node.at("std_err").at(*step) : node.at("std_err");
  if (!mean.is_array()) return {{mean.get<double>(), error.get<double>()}};
  Estimates all;
  for (std::size_t n = 0; n < mean.size(); ++n) all.push_back({mean[n].get<double>(), error[n].get<double>()});
  return all;
}

Estimate scaled(const Estimate& estimate, double factor) {
  return {estimate.mean * factor, estimate.std_err.value_or(0.0) * factor};
}

/// The z values of one kind of result.
class Distances {
 public:
  /// Results with a relative error of 10% or more are too far from normal to be judged.
  void add(const Estimates& ours, const Estimates& theirs) {
    ASSERT_EQ(ours.size(), theirs.size());
    constexpr double rounding = 1e-9;  // OpenMC scores less than this in a void, where tracks overshoot a face
    for (std::size_t n = 0; n < ours.size(); ++n) {
      const double our_error = ours[n].std_err.value_or(0.0);
      const double their_error = theirs[n].std_err.value_or(0.0);
      if (our_error < 0.1 * std::abs(ours[n].mean) && their_error < 0.1 * std::abs(theirs[n].mean)) {
        values_.push_back((ours[n].mean - theirs[n].mean) / std::hypot(our_error, their_error));
      } else if (ours[n].mean == 0.0 && theirs[n].mean > rounding) {
        EXPECT_GE(their_error, 0.01 * theirs[n].mean) << "we score nothing where OpenMC scores often";
      }
    }
  }

  /// Totals must be within 4. Over many cells the mean of z^2 must be under 2. A few cells or groups share so many
  /// tracks that their mean is little steadier than one z^2, so they are held to 4 each, as totals are.
  void judge(const std::string& what, bool totals) const {
    ASSERT_FALSE(values_.empty()) << what;
    const auto count = static_cast<double>(values_.size());
    const double square = mean_of(each(values_, [](double z) { return z * z; })).mean;
    const double worst = std::ranges::max(each(values_, [](double z) { return std::abs(z); }));
    std::cout << fmt::format("  {:<15}{:>5} values, mean z^2 {:.2f}, greatest |z| {:.1f}", what, count, square, worst);
    std::cout << (count <= 20 ? fmt::format(": {:.1f}\n", fmt::join(values_, " ")) : "\n");
    const bool each_alone = totals || count < 100;
    EXPECT_LT(worst, each_alone ? 4.0 : 6.0) << what;
    EXPECT_TRUE(each_alone || square < 2.0) << what;
  }

 private:
  std::vector<double> values_;
};

double extent_of(const Mesh& mesh, int axis) { return mesh.edges(axis).back() - mesh.edges(axis).front(); }

/// With fluence as track length.
Estimates cells_of(const Solver& solver, Score score, Period period) {
  const Mesh& mesh = solver.mesh();
  const CellTally tally = solver.tally(score, period);
  Estimates cells;
  for (std::int64_t n = 0; n < mesh.cell_count(); ++n) {
    double volume = 1.0;
    for (std::int64_t axis = 0, rest = n; axis < 3 && score == Score::fluence; rest /= mesh.shape()[axis++]) {
      const double* edge = &mesh.edges(static_cast<int>(axis))[rest % mesh.shape()[axis]];
      volume *= edge[1] - edge[0];
    }
    cells.push_back(scaled(in_cell(tally, n), volume));
  }
  return cells;
}

struct Comparison {
  void add(const Solver& solver, Period period, const json& theirs, std::optional<std::size_t> step = {}) {
    const Totals ours = solver.totals(period);
    const auto total = [&](const std::string& key, const Estimate& estimate) {
      totals.add({estimate}, estimates_of(theirs.at("totals").at(key), step));
    };
    total("heating_mt901_eV", ours.energy_deposition);
    total("flux_m", ours.track_length);
    for (const auto& [key, score] : zone_scores) total(key, solver.zone_tally("all", score, period).total);
    if (!step) total("leakage", ours.leakage);
    for (const auto& face : theirs.at("leakage_by_face").items()) {
      totals.add({ours.leakage_by_face.at(static_cast<std::size_t>(from_name<Face>(face.key()).value()))},
                 estimates_of(face.value(), step));
    }
    for (const auto& [key, score] : cell_scores)
      cells.add(cells_of(solver, score, period), estimates_of(theirs.at("cells").at(key), step));
  }

  Distances totals;
  Distances cells;
};

class RealLibraryProblem : public RealLibrary {
 protected:
  void SetUp() override {
    RealLibrary::SetUp();
    if (library_ && !library_->has("C0")) GTEST_SKIP() << "The reference answers are for ENDF/B-VII.1, which has C0.";
  }

  static Options options() {
    const char* histories = std::getenv("NEUTRAL_TEST_HISTORIES");
    return test_options(histories != nullptr ? std::llround(std::stod(histories)) : 100'000);
  }
  static json reference(const std::string& name) {
    return json::parse(std::ifstream(NEUTRAL_SOURCE "/tests/reference/openmc/" + name + ".json"));
  }

  /// With `edges`, in those steps in place of the deck's.
  static void compare(const std::string& name, const Options& options, std::vector<double> edges = {}) {
    const json theirs = reference(name);
    io::Deck deck = io::read_deck(NEUTRAL_SOURCE "/data/openmc/" + name + ".toml");
    if (edges.empty()) edges = deck.time.edges;
    deck.problem.tallies = {.scores = {Score::neutron_heating, Score::fluence},
                            .zones = {{.name = "all"},
                                      {.name = "groups",
                                       .scores = {Score::fluence},
                                       .group_edges = theirs.at("group_edges_eV").get<std::vector<double>>()}}};
    for (const auto& [key, score] : zone_scores) deck.problem.tallies.zones[0].scores.push_back(score);

    Solver solver(deck.problem, options);
    Comparison by_time;
    for (std::size_t step = 0; step + 1 < edges.size(); ++step) {
      solver.advance(edges[step + 1] - edges[step]);
      if (theirs.contains("by_time")) by_time.add(solver, Period::last_step, theirs.at("by_time"), step);
    }
    Comparison whole;
    whole.add(solver, Period::run, theirs);
    Estimates spectrum = solver.zone_tally("groups", Score::fluence, Period::run).bins;
    const Mesh& mesh = solver.mesh();
    for (Estimate& group : spectrum)
      group = scaled(group, extent_of(mesh, 0) * extent_of(mesh, 1) * extent_of(mesh, 2));
    Distances groups;
    groups.add(spectrum, estimates_of(theirs.at("spectrum").at("flux_m")));

    std::cout << fmt::format("{}, {} histories, {} capture, {} steps\n", name, options.particles,
                             neutral::name(*solver.options().capture), edges.size() - 1);
    whole.totals.judge("totals", true);
    whole.cells.judge("cells", false);
    groups.judge("groups", false);
    if (!theirs.contains("by_time")) return;
    by_time.totals.judge("totals by time", true);
    by_time.cells.judge("cells by time", false);
  }

  static void compare(const std::string& name) {
    for_each_capture(options(), [&](const Options& chosen) { compare(name, chosen); });
  }
};

TEST_F(RealLibraryProblem, WaterCube) { compare("water_cube"); }
TEST_F(RealLibraryProblem, BlanketSlab) { compare("blanket_slab"); }
TEST_F(RealLibraryProblem, IronDuct) { compare("iron_duct"); }
TEST_F(RealLibraryProblem, TeachingPile) { compare("teaching_pile"); }
TEST_F(RealLibraryProblem, GraphitePulse) { compare("graphite_pulse"); }
TEST_F(RealLibraryProblem, MixedNonuniform) { compare("mixed_nonuniform"); }
TEST_F(RealLibraryProblem, U238Unresolved) { compare("u238_unresolved"); }

TEST_F(RealLibraryProblem, U238UnresolvedInShortStepsWithSplitting) {
  // A flight takes some 5 ns, and a history some 300 ns. The long steps at the end see out the delayed neutrons.
  std::vector<double> edges = even_edges(0.0, 3e-7, 100);
  while (edges.back() < 1e3) edges.push_back(edges.back() * 100.0);
  Options split = options();
  split.particles /= 4;  // splitting keeps the census at twice this for all the steps
  split.census_particles = 2 * split.particles;
  compare("u238_unresolved", split, edges);
}

TEST_F(RealLibraryProblem, AluminiumSphere) {
  Solver solver(io::read_deck(NEUTRAL_SOURCE "/data/aluminium_sphere.toml").problem, options());
  solver.advance(infinity);
  Distances groups;
  groups.add(solver.zone_tally("outside", Score::leakage, Period::run).bins,
             estimates_of(reference("aluminium_sphere").at("openmc")));
  groups.judge("groups", true);
}

TEST_F(RealLibrary, TheBlanketExampleBreeds) {
  Solver solver(io::read_deck(NEUTRAL_SOURCE "/data/blanket.toml").problem, test_options(10'000, 16));
  solver.advance(infinity);
  EXPECT_NEAR(solver.zone_tally("blanket", Score::tritons, Period::run).total.mean, 1.5, 0.1);  // as the manual says
}

}  // namespace
}  // namespace neutral::test
