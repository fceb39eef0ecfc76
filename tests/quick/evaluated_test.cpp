// Transport through made-up evaluated data.

#include "support/nuclides.h"
#include "support/support.h"

namespace neutral::test {
namespace {

Evaluated::Part part(Nuclide nuclide, double atoms = 1.0) {
  return {std::make_shared<const Nuclide>(std::move(nuclide)), atoms};
}

/// Scatters with 4 barns, and captures with `capture`.
Nuclide heated(std::string name, double mass_ratio, double capture) {
  Nuclide nuclide = plain_nuclide(std::move(name), mass_ratio);
  add_reaction(nuclide, 102, capture);
  for (const int mt : {301, 444, 901}) add_reaction(nuclide, mt, 1e3);
  return nuclide;
}

/// Every law, fission, probability tables, a free gas, a table material and void, with zones over them.
Problem evaluated_medley() {
  Mesh mesh = make_mesh({{0.0, 0.0, 0.0}, {0.6, 0.4, 0.3}}, {9, 8, 7}, Boundary::reflective);
  set_boundary(mesh, Face::x_max, Boundary::vacuum);
  const Evaluated::Part light = part(nuclide_with_everything("X3", 3.0));
  const Evaluated::Part heavy = part(nuclide_with_everything("X40", 40.0), 0.5);
  Source source = pulse({{0.05, 0.1, 0.1}, {0.3, 0.3, 0.2}});
  source.energy = Histogram{{1e-3, 1.0, 1e5, 1.9e7}, {1.0, 1.0, 4.0}};
  Problem problem = filled(mesh, source, Evaluated{{light, heavy, part(heated("H1", 0.999, 0.1))}},
                           by_cell(scrambled(mesh.cell_count(), 30.0, 900.0)));
  add_region(problem, layer(mesh, 0.2, 0.33), Evaluated{{heavy}}, 2000.0);
  add_region(problem, layer(mesh, 0.4, 0.47), Mixture{{1.0, 12.0, 4.0, 0.2}}, 500.0);
  problem.regions.push_back({Box{{0.0, 0.3, 0.0}, {0.2, 0.4, 0.3}}, "void"});
  problem.tallies.scores.push_back(Score::fissions);
  problem.tallies.zones = {
      {.name = "split",
       .scores = {Score::absorption, Score::neutron_heating, reaction_score(16)},
       .group_edges = {0.0, 1e4, 1e6, 2e7},
       .by_nuclide = true},
      {.name = "heavy", .material = "m1", .scores = {Score::fluence, Score::tritons, Score::fissions}},
      {.name = "out", .faces = {Face::x_max}, .scores = {Score::leakage}}};
  return problem;
}

struct Findings {
  Outcome outcome;
  std::vector<std::vector<double>> further;  ///< fissions by cell, and each score of each zone
};

Findings run_medley(const Options& options) {
  static const Problem problem = evaluated_medley();
  Solver solver(problem, options);
  Findings findings{run(solver, 1e-7, 3), {solver.tally(Score::fissions, Period::run).mean}};
  for (const Zone& zone : problem.tallies.zones) {
    for (const Score score : zone.scores) {
      findings.further.push_back(each(solver.zone_tally(zone.name, score, Period::run).bins, &Estimate::mean));
    }
  }
  return findings;
}

void expect_same(const Options& options, const Findings& expected, double tolerance = 1e-9) {
  SCOPED_TRACE(describe(options));
  const Findings found = run_medley(options);
  EXPECT_TRUE(same_histories(found.outcome, expected.outcome, tolerance));
  for (std::size_t n = 0; n < expected.further.size(); ++n) {
    EXPECT_GT(std::ranges::max(expected.further[n]), 0.0) << n;
    EXPECT_TRUE(all_close(found.further[n], expected.further[n], tolerance)) << n;
  }
}

TEST(EvaluatedAgreement, EveryTrackerLayoutAndLookup) {
  Options options = test_options(1003, 3);
  const Findings reference = run_medley(reference_options(options));
  EXPECT_GT(std::ranges::max(each(reference.outcome.census, &Particle::wait)), 0.0);
  for_each_tracker(options, [&](Options trial) {
    for (const Layout layout : {Layout::aos, Layout::soa, Layout::aosoa}) {
      for (const std::string& lookup : offer().lookups) {
        trial.layout = layout;
        trial.lookup = lookup;
        expect_same(trial, reference);
      }
    }
  });
}

TEST(EvaluatedAgreement, EveryTrackerInstructionSetGeneratorAndCapture) {
  for_each_capture(test_options(1003, 3), [](Options options) {
    for (const Rng rng : {Rng::philox, Rng::threefry, Rng::pcg}) {
      options.rng = rng;
      const Findings reference = run_medley(reference_options(options));
      for_each_tracker(options, [&](Options trial) {
        if (!testing_cpu()) return expect_same(trial, reference);
        for (const Simd simd : offer().simd) {
          trial.simd = simd;
          expect_same(trial, reference);
        }
      });
    }
  });
}

TEST(EvaluatedAgreement, SameBitsOnAnyThreads) {
  if (!testing_cpu()) GTEST_SKIP() << "Only the CPU promises this.";
  Options options = test_options(40'003, 3);
  options.threads = 1;
  const Findings alone = run_medley(options);
  for (const int threads : {2, 5}) {
    options.threads = threads;
    expect_same(options, alone, 0.0);
  }
}

/// An endless medium with 3 barns of capture, and 1 each of fission and (n,2n), whose neutrons all have 1 MeV or less.
Problem multiplying(double prompt, double delayed, double decay_rate) {
  const nuclear::Uncorrelated law{nuclear::Spectra{{1.0}, {distribution({0.5 * mev, mev}, {1.0, 1.0})}}};
  nuclear::Product late = product(law, constant(delayed));
  late.decay_rate = decay_rate;
  Nuclide nuclide = heated("X200", 200.0, 3.0);
  add_reaction(nuclide, 16, 1.0, {product(law, constant(2.0))});
  add_reaction(nuclide, 18, 1.0, {product(law, constant(prompt)), late});
  Problem problem =
      filled(infinite_medium(), point_pulse({}), Evaluated{{part(nuclide)}}, 10 * density_of_unit_barn(200.0));
  problem.tallies.zones = {{.name = "all", .scores = {Score::fissions}}};
  return problem;
}

TEST(EvaluatedMultiplication, BalancesLossesAndGains) {
  // Each barn-length of track takes 4 neutrons, and gives 1 by (n,2n) and 2 by fission: the source pays for one.
  for_each_capture(test_options(200'000), [](const Options& options) {
    Solver solver(multiplying(1.5, 0.5, 1.0), options);
    const Totals totals = checked_advance(solver, infinity).totals;
    EXPECT_TRUE(agrees(totals.track_length, 0.1));
    EXPECT_TRUE(agrees(totals.absorption, 4.0));
    EXPECT_TRUE(agrees(solver.zone_tally("all", Score::fissions, Period::run).total, 1.0));
  });
}

TEST(EvaluatedMultiplication, DelayedNeutronsWaitInTheCensus) {
  // Prompt chains are over at once, and leave 1/3 of a precursor for each neutron. So precursors die at 2/3 of their
  // own rate, and fissions, 1 in all, have 1/3 exp(-2 t / 3) still to come.
  Solver solver(multiplying(1.5, 0.5, 1.0), uncontrolled(test_options(200'000)));
  for (int step = 1; step <= 3; ++step) {
    checked_advance(solver, 0.5);
    const double to_come = std::exp(-step / 3.0) / 3.0;
    std::vector<double> waiting(solver.options().batches);
    for (const Particle& particle : solver.census()) waiting[particle.batch] += particle.weight;
    EXPECT_TRUE(agrees(mean_of(waiting), to_come));
    EXPECT_TRUE(agrees(solver.zone_tally("all", Score::fissions, Period::run).total, 1.0 - to_come));
    EXPECT_TRUE(follows(each(solver.census(), &Particle::wait), [](double wait) { return -std::expm1(-wait); }));
  }
}

TEST(EvaluatedMultiplication, ASupercriticalSystemFailsTheStep) {
  for_each_tracker(test_options(200, 2), [](const Options& options) {
    Solver solver(multiplying(5.0, 0.5, 1.0), options);
    for (const double dt : {infinity, 1e-3}) {
      try {
        solver.advance(dt);
        ADD_FAILURE() << "no error with dt = " << dt;
      } catch (const RunError& error) {
        EXPECT_NE(std::string(error.what()).find("grows without bound"), std::string::npos) << error.what();
      }
      EXPECT_EQ(solver.steps_taken(), 0);
    }
  });
}

TEST(EvaluatedMultiplication, AGrowingPopulationCannotFillTheCensusInOneStep) {
  // Steps this short end while the chains are still young. Each is twice the last, so the one that fails would have
  // multiplied the population far less than limits::multiplication.
  for_each_tracker(test_options(2000, 2), [](const Options& options) {
    Solver solver(multiplying(5.0, 0.0, 1.0), options);
    const auto grow = [&] {
      for (int doublings = 0; doublings < 30; ++doublings) {
        const StepReport report = solver.advance(std::ldexp(1e-9, doublings));
        EXPECT_LT(report.weight.end, 500.0 * report.weight.born);
        solver.undo_step();
      }
    };
    EXPECT_THROW(grow(), RunError);
  });
}

TEST(EvaluatedThermal, NeutronsComeToTheTemperatureOfTheGas) {
  // The kernel is in balance with a Maxwellian where the cross section is that of a free gas: a constant, broadened.
  Nuclide gas = plain_nuclide("H2", 2.0);
  gas.energy_ev.clear();
  gas.reactions[0].values.clear();
  for (int n = 0; n < 1500; ++n) {
    gas.energy_ev.push_back(1e-7 * std::pow(1.02, n));
    const double y = std::sqrt(2.0 * gas.energy_ev.back() / room_kt_ev);
    gas.reactions[0].values.push_back((1 + 0.5 / (y * y)) * std::erf(y) +
                                      std::exp(-y * y) * std::numbers::inv_sqrtpi / y);
  }
  add_reaction(gas, 901, 0.0);
  Source source = point_pulse({});
  source.energy = 1.0;
  const Problem problem = filled(infinite_medium(), source, Evaluated{{part(gas)}}, 10 * density_of_unit_barn(2.0));
  const Outcome outcome = run(problem, uncontrolled(test_options(100'000)), 2e-3);  // some sixty collisions
  EXPECT_TRUE(follows(each(outcome.census, &Particle::energy_ev), [](double energy_ev) {
    const double x = std::sqrt(energy_ev / room_kt_ev);
    return std::erf(x) - 2 * x * std::exp(-x * x) * std::numbers::inv_sqrtpi;
  }));
}

TEST(EvaluatedTables, KeepTheirBandAcrossCellsMaterialsAndSteps) {
  Nuclide absorber = heated("X100", 100.0, 1.0);
  absorber.unresolved = {.energy_ev = {1e5, 1e7}, .bands = {2, {{0.5, 0.0, 0.0, 0.2}, {1.0, 0.0, 0.0, 3.0}}}};
  const Mesh mesh = slab(even_edges(0.0, 1.0, 20));
  Problem problem = filled(mesh, pulse(layer(mesh, 0.0, 0.0), Beam{{1, 0, 0}}), Evaluated{{part(absorber)}},
                           density_of_unit_barn(100.0));
  absorber.kt_ev *= 3.0;
  add_region(problem, layer(mesh, 0.5, 1.0), Evaluated{{part(absorber)}}, density_of_unit_barn(100.0));
  Options options = test_options(50'000);
  options.census_particles = 100'000;
  const double transmitted = 0.5 * (std::exp(-0.2) + std::exp(-3.0));  // the mean cross section would give half of it
  EXPECT_TRUE(agrees(run(problem, options).totals.leakage, transmitted));
  EXPECT_TRUE(agrees(run(problem, options, time_to_fly(0.13), 8).totals.leakage, transmitted));
}

}  // namespace
}  // namespace neutral::test
