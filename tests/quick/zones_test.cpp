// Zones and the scores other than deposition and fluence, on materials whose answers are known.

#include "support/support.h"

namespace neutral::test {
namespace {

double zone_total(const Solver& solver, std::string_view zone, Score score, Period period = Period::run) {
  return solver.zone_tally(zone, score, period).total.mean;
}

/// A beam of one neutron into 5 mean free paths of pure absorber.
Problem absorber() {
  return filled(slab(even_edges(0.0, 5.0, 50)), pulse({{0.0, 0.0, 0.0}, {0.0, 1.0, 1.0}}, Beam{{1, 0, 0}}),
                OneSpeed{0.0, 1.0});
}

TEST(Zones, OverlappingLayersOfAnAbsorberFollowTheExponential) {
  Problem problem = absorber();
  const std::vector scores{Score::absorption, Score::fluence, Score::energy_deposition, reaction_score(1)};
  problem.tallies.zones = {{.name = "front", .box = layer(problem.mesh, 0.0, 2.0), .scores = scores},
                           {.name = "middle", .box = layer(problem.mesh, 1.0, 4.0), .scores = scores},
                           {.name = "back", .faces = {Face::x_max}, .scores = {Score::leakage}}};
  for_each_tracker(test_options(40'000), [&](const Options& options) {
    Solver solver(problem, options);
    const StepReport report = solver.advance(infinity);
    for (const auto& [name, from, to] : {std::tuple("front", 0.0, 2.0), std::tuple("middle", 1.0, 4.0)}) {
      const double absorbed = std::exp(-from) - std::exp(-to);
      const auto total = [&, zone = name](Score score) { return solver.zone_tally(zone, score, Period::run).total; };
      EXPECT_TRUE(agrees(total(Score::absorption), absorbed));
      EXPECT_TRUE(agrees(total(reaction_score(1)), absorbed));
      EXPECT_TRUE(agrees(total(Score::energy_deposition), absorbed * mev));
      EXPECT_TRUE(agrees(total(Score::fluence), absorbed / (to - from)));
    }
    EXPECT_NEAR(zone_total(solver, "back", Score::leakage), report.totals.leakage.mean, 1e-12);
  });
}

TEST(Zones, AreTheSumsOfTheirCellsWithEveryTracker) {
  for (const Shape& shape : {Shape{23, 17, 0}, Shape{300, 260, 0}, Shape{9, 8, 7}}) {
    Problem problem = medley(Physics::standard, shape);
    const std::vector scores{Score::energy_deposition, Score::neutron_heating, Score::absorption, reaction_score(2)};
    problem.tallies.scores.insert(problem.tallies.scores.end(), scores.begin() + 1, scores.end());
    const std::vector<Box> cells = cell_boxes(problem.mesh);
    // More zones than one word of a set holds.
    for (std::size_t n = 0; n < 70; ++n) {
      const Box& corner = cells[n * 37 % cells.size()];
      problem.tallies.zones.push_back(
          {.name = std::to_string(n), .box = Box{corner.lower, extent(problem.mesh).upper}, .scores = scores});
    }
    for_each_tracker(test_options(600, 4), [&](const Options& options) {
      Solver solver(problem, options);
      run(solver, medley_step, 2);
      for (const Score score : scores) {
        const std::vector<double> by_cell = solver.tally(score, Period::run).mean;
        const double all = std::accumulate(by_cell.begin(), by_cell.end(), 0.0);
        ASSERT_GT(all, 0.0);
        for (const Zone& zone : problem.tallies.zones) {
          double expected = 0.0;
          for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            const auto beyond = [&](int axis) { return cells[cell].lower[axis] >= zone.box.value().lower[axis]; };
            if (beyond(0) && beyond(1) && beyond(2)) expected += by_cell[cell];
          }
          ASSERT_NEAR(zone_total(solver, zone.name, score), expected, 1e-9 * all) << name(score) << " in " << zone.name;
        }
      }
    });
  }
}

TEST(Zones, AMaterialsZoneLeavesOutVoidAndFollowsItsDensity) {
  Problem problem = empty(slab(even_edges(0.0, 4.0, 40)), point_pulse({0.0, 0.5, 0.5}, Beam{{1, 0, 0}}));
  const std::vector<double> density = scrambled(40, thin, 10 * thin);
  add_region(problem, layer(problem.mesh, 1.0, 3.5), OneSpeed{0.0, 2.0}, by_cell(density));
  const std::vector scores{Score::fluence, Score::absorption};
  problem.tallies.zones = {{.name = "matter", .material = problem.materials[0].name, .scores = scores},
                           {.name = "gaps", .material = "void", .scores = scores}};
  for_each_tracker(test_options(8, 2), [&](const Options& options) {
    Solver solver(problem, options);
    solver.advance(infinity);
    const double depth = 2.0 * 0.1 * std::accumulate(density.begin() + 10, density.begin() + 35, 0.0);
    EXPECT_NEAR(zone_total(solver, "matter", Score::absorption), depth, 1e-12 * depth);
    EXPECT_NEAR(zone_total(solver, "matter", Score::fluence), 1.0, 1e-12);
    EXPECT_NEAR(zone_total(solver, "gaps", Score::fluence), 1.0, 1e-12);
    EXPECT_EQ(zone_total(solver, "gaps", Score::absorption), 0.0);
  });
}

TEST(Zones, GroupsShowOneCollisionPerUnitLethargyInHydrogen) {
  Problem problem = filled(infinite_medium(), point_pulse({}), Mixture{{.scatter = 1.0}}, density_of_unit_barn(1.0));
  problem.tallies.zones = {{.name = "all", .scores = {reaction_score(2)}, .group_edges = {10.0, 1e2, 1e4, 9e5, mev}}};
  Options options = test_options(20'000);
  options.energy_floor = 1.0;
  Solver solver(problem, options);
  solver.advance(infinity);
  const ZoneTally tally = solver.zone_tally("all", reaction_score(2), Period::run);
  ASSERT_EQ(tally.groups, 4);
  EXPECT_TRUE(agrees(tally.bins[0], std::log(10.0)));
  EXPECT_TRUE(agrees(tally.bins[1], std::log(100.0)));
  EXPECT_TRUE(agrees(tally.bins[2], std::log(90.0)));
  EXPECT_TRUE(agrees(tally.bins[3], 1.0 + std::log(1.0 / 0.9)));  // the last group is closed, and so has the source
  EXPECT_TRUE(agrees(tally.total, 1.0 + std::log(1e5)));
}

TEST(Zones, AResponseWeightsEachTrackAndIsZeroBeyondItsEnds) {
  Problem problem = empty(slab({0.0, 2.0}), point_pulse({0.0, 0.5, 0.5}, Beam{{1, 0, 0}}));
  const auto dose = [](const char* name, Response response) {
    return Zone{.name = name, .scores = {Score::fluence}, .response = std::move(response)};
  };
  problem.tallies.zones = {dose("within", {{0.5 * mev, 2.5 * mev}, {4.0, 8.0}}),
                           dose("at top", {{1.0, mev}, {1.0, 3.0}}), dose("below", {{2 * mev, 3 * mev}, {1.0, 1.0}}),
                           dose("above", {{1.0, 2.0}, {1.0, 1.0}})};
  Solver solver(problem, test_options(4, 2));
  solver.advance(infinity);
  EXPECT_NEAR(zone_total(solver, "within", Score::fluence), 5.0, 1e-12);
  EXPECT_NEAR(zone_total(solver, "at top", Score::fluence), 3.0, 1e-12);
  EXPECT_EQ(zone_total(solver, "below", Score::fluence), 0.0);
  EXPECT_EQ(zone_total(solver, "above", Score::fluence), 0.0);
}

TEST(Zones, ASplitByNuclideFollowsAtomsTimesCrossSection) {
  const Mixture mixture{{.atoms = 2.0, .mass_ratio = 50.0, .scatter = 1.0, .capture = 1.0},
                        {.atoms = 1.0, .mass_ratio = 20.0, .scatter = 2.0, .capture = 6.0}};
  Problem problem = filled(infinite_medium(), point_pulse({}), mixture, 1000.0);
  problem.tallies.zones = {{.name = "all", .scores = {Score::absorption}, .by_nuclide = true}};
  Solver solver(problem, test_options(20'000));
  solver.advance(infinity);
  const ZoneTally tally = solver.zone_tally("all", Score::absorption, Period::run);
  const std::string& material = problem.materials[0].name;
  ASSERT_EQ(tally.nuclides, (std::vector{material + ".0", material + ".1"}));
  EXPECT_TRUE(agrees(tally.bins[0], 0.25));
  EXPECT_TRUE(agrees(tally.bins[1], 0.75));
}

TEST(Zones, KeepTheLastStepAndTheRunThroughAnUndo) {
  Problem problem = absorber();
  problem.tallies.zones = {{.name = "all", .scores = {Score::energy_deposition}}};
  Solver solver(problem, test_options(1000, 4));
  const auto deposit = [&](Period period) { return zone_total(solver, "all", Score::energy_deposition, period); };
  const double first = solver.advance(time_to_fly(1.0)).totals.energy_deposition.mean;
  const double second = solver.advance(time_to_fly(1.0)).totals.energy_deposition.mean;
  EXPECT_NEAR(deposit(Period::last_step), second, 1e-10 * second);
  EXPECT_NEAR(deposit(Period::run), first + second, 1e-10 * first);
  solver.undo_step();
  EXPECT_NEAR(deposit(Period::last_step), first, 1e-10 * first);
  EXPECT_NEAR(deposit(Period::run), first, 1e-10 * first);
}

TEST(Zones, ChangeNoHistory) {
  Problem problem = medley(Physics::standard, {40, 30, 0});
  const Outcome plain = run(problem, test_options(2000, 4), medley_step, 3);
  problem.tallies.zones = {{.name = "half",
                            .box = layer(problem.mesh, problem.mesh.x[7], problem.mesh.x[22]),
                            .scores = {Score::absorption}}};
  EXPECT_TRUE(same_histories(run(problem, test_options(2000, 4), medley_step, 3), plain));
}

TEST(Zones, CountInTheEstimateOfMemory) {
  Problem problem = absorber();
  problem.tallies.zones = {{.name = "all", .scores = {Score::fluence}, .group_edges = even_edges(0.0, mev, 10'000)}};
  // The last step's and the run's sums alone, for 1000 batches.
  EXPECT_GT(plan(problem, test_options(1000, 1000), Timing::stepped).memory_bytes, 2 * 8.0 * 10'000 * 1000);
}

TEST(Zones, BadOnesAreRefusedByKey) {
  const std::vector<Score> fluence{Score::fluence};
  const std::vector<std::pair<Zone, std::string>> cases{
      {{.scores = fluence}, ".name"},
      {{.name = "a"}, ".scores"},
      {{.name = "a", .scores = {Score::leakage}}, ".scores"},
      {{.name = "a", .scores = {reaction_score(1000)}}, ".scores"},
      {{.name = "a", .scores = {reaction_score(452)}}, ".scores"},
      {{.name = "a", .faces = {Face::x_min}, .scores = fluence}, ".scores"},
      {{.name = "a", .material = "steel", .scores = fluence}, ".material"},
      {{.name = "a", .material = "void", .scores = fluence}, ""},
      {{.name = "a", .box = Box{{0.01, 0.0, 0.0}, {0.02, 1.0, 1.0}}, .scores = fluence}, ""},
      {{.name = "a", .scores = fluence, .group_edges = {2.0, 1.0}}, ".group_edges"},
      {{.name = "a", .scores = fluence, .by_nuclide = true}, ".by_nuclide"},
      {{.name = "a", .scores = fluence, .response = Response{{2.0, 1.0}, {1.0, 1.0}}}, ".response"}};
  for (const auto& [zone, key] : cases) {
    Problem problem = absorber();
    problem.tallies.zones = {zone};
    try {
      const Solver solver(problem, test_options(100));
      ADD_FAILURE() << "accepted, but " << key << " is wrong";
    } catch (const InputError& error) {
      EXPECT_EQ(error.key(), "tallies.zones.0" + key);
    }
  }
}

// Here `tiled` crosses many cells at a stroke: of different densities, and beside a curved surface.
TEST(Zones, HoldTheSumOfTheirCellsWhereEveryCellDiffers) {
  for (const Shape& shape : {Shape{150, 131, 0}, {41, 37, 35}}) {
    for (const bool curved : {false, true}) {
      const Mesh mesh =
          make_mesh({{0, 0, 0}, {1, 1, 1}}, shape, Boundary::reflective, curved ? Spacing::even : Spacing::uneven);
      const CellValues density = by_cell(scrambled(mesh.cell_count(), 0.2, 2.0));
      Problem problem = filled(mesh, pulse(extent(mesh)), OneSpeed{0.5, 0.2}, density);
      if (curved) add_region(problem, Sphere{{0.5, 0.5, 0.5}, 0.3}, OneSpeed{2.0, 1.0}, density);
      const Box box{{0.13, 0.0, 0.0}, {0.62, 0.71, 1.0}};
      problem.tallies.zones = {{.name = "box", .box = box, .scores = {Score::energy_deposition}}};
      Solver solver(problem, test_options(300, 2));
      const Outcome outcome = run(solver, time_to_fly(1.5), 2);
      EXPECT_TRUE(same_histories(outcome, run(problem, reference_options(solver.options()), time_to_fly(1.5), 2)));
      double sum = 0.0;
      const std::vector<Box> cells = cell_boxes(mesh);
      for (std::size_t n = 0; n < cells.size(); ++n) {
        const auto within = [&](int axis) {
          const double centre = 0.5 * (cells[n].lower[axis] + cells[n].upper[axis]);
          return centre >= box.lower[axis] && centre < box.upper[axis];
        };
        if (within(0) && within(1)) sum += outcome.deposition.mean[n];
      }
      EXPECT_NEAR(solver.zone_tally("box", Score::energy_deposition, Period::run).total.mean / sum, 1.0, 1e-10);
    }
  }
}

}  // namespace
}  // namespace neutral::test
