// What a host gives between steps: materials, mixtures, sources by cell and its own particles.

#include <cfenv>

#include "support/busy_host.h"
#include "support/nuclides.h"
#include "support/support.h"

namespace neutral::test {
namespace {

using Values = std::vector<double>;
using testing::HasSubstr;

Values heat_of(const Solver& solver, const std::string& material, Per per = Per::cell) {
  Values heat(solver.mesh().cell_count());
  solver.add_energy_deposition(material, heat, 1.0, per);
  return heat;
}

void blend(Solver& solver, const std::vector<std::tuple<std::string, double, double>>& everywhere) {
  std::vector<Part> parts;
  parts.reserve(everywhere.size());
  for (const auto& [material, fraction, density] : everywhere)
    parts.push_back({material, {&fraction, {}}, {&density, {}}});
  solver.set_mixture(parts);
}

Problem two_absorbers() {
  const Mesh mesh = slab(even_edges(0.0, 1.0, 4));
  Problem problem = empty(mesh, pulse(layer(mesh, 0.0, 0.0), Beam{{1, 0, 0}}));
  problem.materials = {
      {"weak", OneSpeed{0.0, 0.5}, true}, {"strong", OneSpeed{0.0, 4.0}, true}, {"wall", OneSpeed{0, 9}}};
  return problem;
}

TEST(Host, AllThatItGivesLeadsToTheSameHistoriesWithEveryTracker) {
  for (const Shape& shape : {Shape{23, 17, 0}, {7, 6, 5}}) {
    const BusyHost host(shape, shape[2] == 0 ? Spacing::even : Spacing::uneven);
    Options options = test_options(700, 4);
    const auto expected = host.run(reference_options(options));
    for (const Values& values : expected.further) EXPECT_GT(*std::max_element(values.begin(), values.end()), 0.0);
    const auto check = [&](const Options& tried) { EXPECT_TRUE(same_findings(host.run(tried), expected, 1e-9)); };
    for_each_tracker(options, check);
    for (const Simd simd : offer().simd) {
      options.simd = simd;
      check(options);
    }
  }
}

TEST(Host, MaterialsByCellAreAsIfRegionsHadPaintedThem) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {3, 1, 1}}, {3, 2}, Boundary::reflective);
  Problem painted = filled(mesh, pulse(extent(mesh)), OneSpeed{1.0, 0.2}, 2.0);
  add_region(painted, layer(mesh, 1, 2), Mixture{{1.0, 12.0, 4.0, 0.1}}, 90.0);
  painted.regions.push_back({layer(mesh, 2, 3), "void"});
  painted.tallies.zones = {{.name = "graphite", .material = "m1", .scores = {Score::fluence}}};
  Problem blank = painted;
  blank.regions.clear();
  Solver expected(painted, test_options(500, 4));
  Solver solver(blank, expected.options());
  solver.set_materials(std::vector{1, 2, 0, 1, 2, 0}, Values{2, 90, 7, 2, 90, 7}, 1);
  EXPECT_TRUE(same_bits(run(solver, time_to_fly(3), 2), run(expected, time_to_fly(3), 2)));
  const auto fluence = [](const Solver& of) {
    return of.zone_tally("graphite", Score::fluence, Period::run).total.mean;
  };
  EXPECT_NEAR(fluence(solver) / fluence(expected), 1.0, 1e-12);
}

// The blend attenuates by 0.5 x 2 x 0.5 + 0.25 x 1.5 x 4 = 2 / m, of which the weak absorber has a quarter.
TEST(Mixture, AttenuatesAsItsPartsTogetherAndSplitsTheDepositByTheirAbsorption) {
  Problem problem = two_absorbers();
  problem.tallies.zones = {{.name = "weak", .material = "weak", .scores = {Score::absorption, Score::fluence}}};
  Solver solver(problem, test_options(20'000));
  blend(solver, {{"strong", 0.25, 1.5}, {"weak", 0.5, 2.0}});
  const Totals totals = checked_advance(solver, infinity).totals;
  EXPECT_TRUE(agrees(totals.leakage, std::exp(-2.0)));
  EXPECT_TRUE(agrees(solver.zone_tally("weak", Score::absorption, Period::run).total, -std::expm1(-2.0) / 4));
  EXPECT_TRUE(agrees(solver.zone_tally("weak", Score::fluence, Period::run).total, -std::expm1(-2.0) / 2));
  const CellTally all = solver.tally(Score::energy_deposition, Period::run);
  EXPECT_TRUE(agrees(in_cell(all, 1), mev * (std::exp(-0.5) - std::exp(-1.0))));
  const auto times = [&](double factor) { return each(all.mean, [&](double value) { return factor * value; }); };
  EXPECT_TRUE(all_close(heat_of(solver, "weak"), times(0.25), 1e-12));
  EXPECT_NEAR(solver.material_tally("weak", Period::run).std_err[1] / all.std_err[1], 0.25, 1e-9);
  EXPECT_TRUE(all_close(heat_of(solver, "strong", Per::volume), times(0.75 / 0.25), 1e-12));
  EXPECT_TRUE(all_close(heat_of(solver, "strong", Per::mass), times(0.75 / (0.25 * 0.25 * 1.5)), 1e-12));

  solver.set_density(Values(4, 2 * (1.0 + 0.375)));
  EXPECT_TRUE(agrees(checked_advance(solver, infinity).totals.absorption, -std::expm1(-4.0)));
}

// Two atoms of mass 2 to one of mass 14 are 4 to 14 by mass. A material of both is found by other code altogether.
TEST(Mixture, ScattersAsOneMaterialOfTheSameAtomsDoes) {
  const auto light = std::make_shared<const Nuclide>(nuclide_with_everything("X2", 2.0));
  const auto heavy = std::make_shared<const Nuclide>(nuclide_with_everything("X14", 14.0));
  const Component small{2.0, 2.0, 3.0, 0.02};
  const Component large{1.0, 14.0, Table{{1.0, 2e7}, {9.0, 2.0}}, 0.5};
  const std::array<std::array<Makeup, 3>, 2> kinds{
      {{Mixture{small}, Mixture{large}, Mixture{small, large}},
       {Evaluated{{{light}}}, Evaluated{{{heavy}}}, Evaluated{{{light, 2.0}, {heavy, 1.0}}}}}};
  for (const auto& [first, second, both] : kinds) {
    const Mesh mesh = slab(even_edges(0.0, 0.4, 5));
    Problem problem = filled(mesh, pulse(layer(mesh, 0.1, 0.2)), both, 180.0);
    problem.tallies.zones = {
        {.name = "all", .scores = {Score::fluence, Score::energy_deposition}, .group_edges = {0, 1e5, 2e7}}};
    Solver one(problem, test_options(20'000));
    problem.regions.clear();
    problem.materials = {{"first", first, true}, {"second", second, true}};
    Options options = one.options();
    ++options.seed;
    Solver mixed(problem, options);
    blend(mixed, {{"first", 0.4, 100.0}, {"second", 0.2, 700.0}});
    const Totals expected = checked_advance(one, infinity).totals;
    const Totals found = checked_advance(mixed, infinity).totals;
    const auto as_truth = [](const Estimate& value) { return Truth{value.mean, value.std_err.value() / value.mean}; };
    EXPECT_TRUE(agrees(found.leakage, as_truth(expected.leakage)));
    EXPECT_TRUE(agrees(found.energy_deposition, as_truth(expected.energy_deposition)));
    for (const Score score : problem.tallies.zones[0].scores) {
      const auto bins = [&](const Solver& solver) { return solver.zone_tally("all", score, Period::run).bins; };
      for (int group = 0; group < 2; ++group) EXPECT_TRUE(agrees(bins(mixed)[group], as_truth(bins(one)[group])));
    }
    Values heat = heat_of(mixed, "first");
    mixed.add_energy_deposition("second", heat);
    EXPECT_TRUE(all_close(heat, mixed.tally(Score::energy_deposition, Period::run).mean, 1e-10));
  }
}

TEST(Mixture, LeavesAloneTheCellsOfAMaterialThatDoesNotMix) {
  Solver solver(two_absorbers(), test_options(20'000));
  solver.set_materials(std::vector{0, 2, -1, 1}, Values{1, 0.4, 1, 1});
  const Values fraction{0.0, std::nan(""), 1.0, 0.5};
  const double density = 2.0;
  solver.set_mixture(std::array{Part{"weak", cell_array(fraction.data(), solver.mesh()), {&density, {}}}});
  EXPECT_TRUE(agrees(checked_advance(solver, infinity).totals.leakage, std::exp(-0.25 * (9 * 0.4 + 1.0 + 0.5))));
  const Values heat = heat_of(solver, "weak");
  EXPECT_TRUE(heat[0] == 0.0 && heat[1] == 0.0 && heat[2] > heat[3] && heat[3] > 0.0);
}

// Particles barely move in the step, so the census shows where and when they were born.
TEST(SourceByCell, EmitsFromEachCellByItsStrength) {
  const Mesh mesh = slab({0.0, 0.1, 0.4, 0.5, 1.0});
  constexpr double dt = 1e-18;
  Problem problem = empty(mesh, {.energy = mev, .emission = Rate{6.0 / dt}, .shape = by_cell({1, 0, 3, 2})});
  problem.sources.push_back({layer(mesh, 0.2, 0.3), 2 * mev, Isotropic{}, Rate{2.0 / dt}});
  Solver solver(problem, uncontrolled(test_options(40'000)));
  const auto check = [&](const Values& neutrons) {
    const double all = std::accumulate(neutrons.begin(), neutrons.end(), 0.0);
    EXPECT_NEAR(checked_advance(solver, dt).weight.born, all, 1e-12 * all);
    std::vector batches(4, Values(100));
    Values last_cell;
    for (const Particle& particle : solver.census()) {
      batches[particle.cell[0]][particle.batch] += particle.weight;
      if (particle.cell[0] == 3) last_cell.push_back(particle.position[0]);
    }
    for (const int cell : {0, 2, 3}) EXPECT_TRUE(agrees(mean_of(batches[cell]), neutrons[cell])) << cell;
    EXPECT_NEAR(mean_of(batches[1]).mean, 2.0, 1e-9);
    EXPECT_TRUE(follows(last_cell, uniform(0.5, 1.0)));
    EXPECT_NEAR(std::ssize(solver.census()), 40'000, 5 * 200);
    solver.undo_step();
  };
  check({1, 2, 3, 2});
  solver.set_source(0, Values{0.0, 0.0, 10 / dt, 8 / dt});
  check({0, 2, 1, 4});
  solver.set_source(0, Values{5 / dt, 0.0, 1 / dt, 2 / dt}, Per::cell);
  check({5, 2, 1, 2});
}

// On each side of the means at which the way of drawing changes. A variance of 4000 counts is good to 2.3%.
TEST(SourceByCell, BearsPoissonsCountsInEachCellAndBatch) {
  const Mesh mesh = slab(even_edges(0.0, 1.0, 1000));
  const Problem problem = empty(mesh, {.energy = mev, .shape = by_cell(Values(1000, 1.0))});
  for (const double mean : {0.4, 0.6, 9.0, 11.0, 60.0}) {
    Solver solver(problem, uncontrolled(test_options(std::lround(4000 * mean), 4)));
    solver.advance(1e-20);
    Values counts(4000);
    for (const Particle& particle : solver.census()) ++counts[4 * particle.cell[0] + particle.batch];
    EXPECT_TRUE(agrees(mean_of(counts), mean));
    EXPECT_TRUE(agrees(mean_of(each(counts, [&](double count) { return std::pow(count - mean, 2); })), mean));
  }
}

TEST(SourceByCell, MayBeAsWeakAsAColdPlasmas) {
  Solver solver(empty(slab({0.0, 1.0}), {.energy = mev, .emission = Rate{1.0}, .shape = CellValues()}),
                test_options(100));
  for (int exponent = -320; exponent < -200; exponent += 6) {
    solver.set_source(0, Values{std::pow(10.0, exponent)});
    EXPECT_NEAR(checked_advance(solver, 1.0).weight.born, std::pow(10.0, exponent),
                1e-250 + std::pow(10.0, exponent - 12));
  }
}

TEST(SourceByCell, EmitsNothingUntilItIsGiven) {
  Solver solver(empty(slab({0.0, 1.0}), {.energy = mev, .emission = Rate{1.0}, .shape = CellValues()}),
                test_options(100));
  EXPECT_EQ(checked_advance(solver, 1.0).weight.born, 0.0);
  solver.set_source(0, Values{3.0});
  EXPECT_NEAR(checked_advance(solver, 2.0).weight.born, 6.0, 1e-12);
}

TEST(AddedParticles, FlyAsTheyWereGivenAndComeBackWithAnUndo) {
  Problem problem = empty(slab(even_edges(0.0, 4.0, 4)), {});
  problem.sources.clear();
  Solver solver(problem, uncontrolled(test_options(100, 2)));
  const double dt = time_to_fly(1.0);
  solver.add_particles(std::array{Birth{{0.5, 0.5, 0.5}, {7, 0, 0}, mev, 3.0}});
  solver.add_particles(std::array{Birth{{4.0, 0.5, 0.5}, {-1, 0, 0}, mev, 5.0, 1.5 * dt}});
  checked_advance(solver, 2 * dt);
  solver.undo_step();
  EXPECT_EQ(checked_advance(solver, dt).weight.born, 8.0);
  EXPECT_EQ(checked_advance(solver, dt).weight.born, 0.0);
  EXPECT_TRUE(all_close(solver.tally(Score::fluence, Period::run).mean, {1.5, 3.0, 1.5, 2.5}, constants_tolerance));
}

TEST(AddedParticles, ReplaceThoseOfAStepThatWasUndone) {
  Solver solver(empty(slab({0.0, 1.0}), {.energy = mev, .emission = Pulse{0.0}}), test_options(100, 2));
  for (const std::size_t count : {5, 3, 0}) {
    solver.add_particles(std::vector(count, Birth{{}, {1, 0, 0}, mev}));
    EXPECT_EQ(checked_advance(solver, 1.0).weight.born, count);
    solver.undo_step();
  }
}

// Each leaks with chance 1/2, so the count of 1600 has a standard error of 20. 100 batches know that to 7%.
TEST(AddedParticles, HaveHonestErrorBarsThoughAStepHasFewerThanThereAreBatches) {
  const Mesh mesh = slab({0.0, 1.0});
  Solver solver(filled(mesh, {.energy = mev, .emission = Pulse{0.0}}, OneSpeed{0.0, std::numbers::ln2}),
                test_options(100));
  for (int step = 0; step < 100; ++step) {
    solver.add_particles(std::vector(16, Birth{{}, {1, 0, 0}, mev}));
    solver.advance(1.0);
  }
  EXPECT_NEAR(solver.totals(Period::run).leakage.std_err.value(), 20.0, 5 * 0.07 * 20);
}

TEST(Host, BadInputIsNamedAndChangesNothing) {
  Problem problem = two_absorbers();
  problem.materials.push_back({"spare", OneSpeed{}});
  problem.regions = {{extent(problem.mesh), "wall", 0.1}, {layer(problem.mesh, 0.5, 1.0), "weak", 1.0}};
  problem.sources.push_back({.energy = mev, .shape = by_cell({1, 1, 1, 1})});
  Solver solver(problem, test_options(200, 2));
  const Values ones(4, 1.0);
  const std::vector<std::pair<std::function<void()>, std::string>> faults{
      {[&] {
         solver.set_materials(std::vector{0, 1, 4, -2}, ones);
       },
       "cell (2, 0, 0) has material 4, the first of 2"},
      {[&] {
         solver.set_materials(std::vector{0, 3, 0, 0}, ones);
       },
       "that a region names or that mixes"},
      {[&] {
         solver.set_materials(std::vector{0, 0, 0, 0}, Values{1, -1, 1, 1});
       },
       "has density -1 kg/m^3"},
      {[&] {
         solver.set_materials(std::vector{0, 0, 0}, ones);
       },
       "material: the array has 3 values"},
      {[&] {
         blend(solver, {{"wall", 1, 1}});
       },
       "`mixes` is set in the problem: weak, strong"},
      {[&] {
         blend(solver, {{"weak", 0.5, 1}, {"weak", 0.5, 1}});
       },
       "parts.1.material: is 'weak' again"},
      {[&] {
         blend(solver, {{"weak", 0.7, 1}, {"strong", 0.5, 1}});
       },
       "cell (2, 0, 0) has fractions that add up to 1.2"},
      {[&] {
         blend(solver, {{"weak", 0.5, 1}, {"strong", -0.1, 1}});
       },
       "parts.1: cell (2, 0, 0) has the fraction -0.1"},
      {[&] {
         blend(solver, {{"weak", 0.5, infinity}});
       },
       "parts.0: cell (2, 0, 0) has density inf"},
      {[&] { heat_of(solver, "wall"); }, "material: is 'wall'"},
      {[&] { solver.set_source(0, ones); }, "sources.0 is not a source that has a shape"},
      {[&] {
         solver.set_source(1, Values{1, 1, -3, 1});
       },
       "cell (2, 0, 0) has the strength -3"},
      {[&] {
         solver.add_particles(std::array{Birth{{}, {1, 0, 0}, mev}, Birth{{2, 0, 0}, {1, 0, 0}, mev}});
       },
       "add_particles: 1.position: has x = 2, outside the mesh"},
      {[&] {
         solver.add_particles(std::array{Birth{{}, {1, 0, 0}, mev, 0.0}});
       },
       "0.weight: is 0"}};
  for (const auto& [call, message] : faults) EXPECT_THAT(call, testing::ThrowsMessage<InputError>(HasSubstr(message)));
  EXPECT_TRUE(same_bits(run(solver, 1.0), run(problem, solver.options(), 1.0)));
  EXPECT_THAT([&] { solver.set_source(1, ones); }, testing::ThrowsMessage<InputError>(HasSubstr("is a pulse at 0 s")));

  problem.sources[1].shape = by_cell(Values(4));
  EXPECT_THAT([&] { Solver(problem, solver.options()); },
              testing::ThrowsMessage<InputError>(HasSubstr("sources.1.shape: is 0 in every cell")));
}

TEST(Host, MayRoundInItsOwnWay) {
  const Problem problem = medley(Physics::standard, {9, 8});
  const Outcome expected = run(problem, test_options(3000, 2), medley_step);
  std::fesetround(FE_UPWARD);
  const Outcome found = run(problem, test_options(3000, 2), medley_step);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(same_bits(found, expected));
}

}  // namespace
}  // namespace neutral::test
