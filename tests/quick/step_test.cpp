// A step is a trial that is kept or discarded, and solvers share nothing.

#include <thread>

#include "support/support.h"

namespace neutral::test {
namespace {

const std::vector<Shape> small_and_large{{9, 8, 7}, {300, 270, 0}};

Problem small_medley() { return medley(Physics::standard, small_and_large[0]); }

TEST(Undo, RestoresTheSolverAndTheStepCanBeRedone) {
  for (const Physics physics : {Physics::standard, Physics::miniapp}) {
    for (const Shape& shape : small_and_large) {
      Options options = test_options(1000, 3);
      options.physics = physics;
      Solver solver(medley(physics, shape), options);
      SCOPED_TRACE(describe(options) + ", " + describe(solver.mesh()));
      for (int step = 0; step < 3; ++step) {
        const Outcome before = read_outcome(solver);
        const Outcome first = run(solver, medley_step);
        solver.undo_step();
        EXPECT_TRUE(same_bits(read_outcome(solver), before)) << "undoing step " << step;
        EXPECT_TRUE(same_bits(run(solver, medley_step), first)) << "redoing step " << step;
      }
    }
  }
}

TEST(Undo, LeavesNoTraceOfAStepWithAnotherLengthAndDensity) {
  const Problem problem = small_medley();
  const std::vector<double> density = scrambled(problem.mesh.cell_count(), 1.0, 300.0);
  Solver direct(problem, test_options(1000, 3));
  Solver hesitant(problem, test_options(1000, 3));
  for (int step = 0; step < 3; ++step) {
    hesitant.set_density(std::vector(density.size(), 7.0));
    hesitant.advance(2.3 * medley_step);
    hesitant.undo_step();
    hesitant.set_density(density);
    direct.set_density(density);
    EXPECT_TRUE(same_bits(run(hesitant, medley_step), run(direct, medley_step)));
  }
}

TEST(Undo, NeedsAStepToTakeBack) {
  Solver solver(small_medley(), test_options(100, 2));
  EXPECT_THROW(solver.undo_step(), InputError);
  run(solver, medley_step, 2);
  solver.undo_step();
  EXPECT_THROW(solver.undo_step(), InputError);
  EXPECT_EQ(solver.steps_taken(), 1);
  EXPECT_EQ(solver.time(), medley_step);
}

/// `spoil` makes a call that fails, between two steps.
void expect_no_trace(const Problem& problem, const Options& options, const std::function<void(Solver&)>& spoil) {
  Solver undisturbed(problem, options);
  Solver solver(problem, options);
  undisturbed.advance(medley_step);
  solver.advance(medley_step);
  const Outcome before = read_outcome(solver);
  spoil(solver);
  EXPECT_TRUE(same_bits(read_outcome(solver), before));
  EXPECT_TRUE(same_histories(run(solver, medley_step, 2), run(undisturbed, medley_step, 2)));
}

TEST(FailedStep, LeavesTheSolverAsItWas) {
  for (const Shape& shape : small_and_large) {
    const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, shape, Boundary::reflective);
    Options limited = test_options(300, 3);
    limited.max_events = 2000;
    for_each_tracker(limited, [&](const Options& options) {
      expect_no_trace(filled(mesh, pulse(extent(mesh)), OneSpeed{3.0, 1e-3}), options,
                      [](Solver& solver) { EXPECT_THROW(solver.advance(1e4 * medley_step), RunError); });
    });
  }
}

TEST(CancelledStep, LeavesTheSolverAsItWas) {
  for (const Shape& shape : small_and_large) {
    for_each_tracker(test_options(1000, 3), [&](const Options& options) {
      expect_no_trace(medley(Physics::standard, shape), options, [](Solver& solver) {
        EXPECT_THROW(solver.advance(medley_step, [](double) { return false; }), Cancelled);
      });
    });
  }
}

TEST(CancelledStep, StopsInTheMiddleOfWorkThatWouldTakeHours) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {9, 8}, Boundary::reflective);
  Options unlimited = test_options(1000, 3);
  unlimited.max_events = 1'000'000'000;
  for_each_tracker(unlimited, [&](const Options& options) {
    expect_no_trace(filled(mesh, pulse(extent(mesh)), OneSpeed{10.0, 1e-9}), options, [](Solver& solver) {
      int calls = 0;
      EXPECT_THROW(solver.advance(time_to_fly(1e7), [&](double) { return ++calls < 3; }), Cancelled);
    });
  });
}

TEST(Monitor, ThatThrowsLeavesTheSolverAsItWas) {
  for_each_tracker(test_options(1000, 3), [](const Options& options) {
    expect_no_trace(small_medley(), options, [](Solver& solver) {
      EXPECT_THROW(solver.advance(medley_step, [](double) -> bool { throw std::domain_error("host"); }),
                   std::domain_error);
    });
  });
}

TEST(Monitor, SeesProgressOnTheCallingThreadAndChangesNothing) {
  Solver watched(small_medley(), test_options(50'000, 3));
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<double> shares;
  const StepReport report = watched.advance(medley_step, [&](double done) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(done);
    return true;
  });
  ASSERT_FALSE(shares.empty());
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
  EXPECT_GE(shares.front(), 0.0);
  EXPECT_LE(shares.back(), 1.0);
  EXPECT_TRUE(same_bits(read_outcome(watched, {report}), run(small_medley(), test_options(50'000, 3), medley_step)));
}

TEST(BadCall, LeavesTheSolverAsItWas) {
  expect_no_trace(small_medley(), test_options(1000, 3), [](Solver& solver) {
    for (const double dt : {0.0, -1e-9, std::nan("")}) EXPECT_THROW(solver.advance(dt), InputError) << dt;
    std::vector density(solver.mesh().cell_count(), 1.0);
    for (const double bad : {-1e-5, std::nan(""), infinity}) {
      density[density.size() / 2] = bad;
      EXPECT_THROW(solver.set_density(density), InputError) << bad;
    }
    std::vector too_short(density.size() - 1, 1.0);
    EXPECT_THROW(solver.set_density(too_short), InputError);
    EXPECT_THROW(solver.add_energy_deposition(too_short), InputError);
    EXPECT_THROW(solver.set_density(CellArray<const double>{}), InputError);
  });
}

TEST(SteadySolve, KeepsTheClockAndDrawsNewHistories) {
  const Mesh mesh = slab({0.0, 1.0});
  Solver solver(filled(mesh, pulse(extent(mesh)), OneSpeed{0.0, 1.0}), test_options(20'000));
  const Outcome outcome = run(solver, infinity, 2);
  EXPECT_EQ(outcome.time, 0.0);
  EXPECT_NE(outcome.steps[0].totals.track_length.mean, outcome.steps[1].totals.track_length.mean);
  for (const StepReport& step : outcome.steps) EXPECT_TRUE(agrees(step.totals.leakage, 0.3903080));
}

TEST(TwoSolvers, DoNotAffectEachOther) {
  const Options options = test_options(3000, 3);
  const Problem flat = medley(Physics::standard, small_and_large[1]);
  const Outcome small_alone = run(small_medley(), options, medley_step, 3);
  const Outcome flat_alone = run(flat, options, medley_step, 3);

  Outcome flat_beside;
  std::thread other([&] { flat_beside = run(flat, options, medley_step, 3); });
  const Outcome small_beside = run(small_medley(), options, medley_step, 3);
  other.join();
  EXPECT_TRUE(same_bits(small_beside, small_alone));
  EXPECT_TRUE(same_bits(flat_beside, flat_alone));
}

TEST(MovedSolver, GoesOnWhereItWas) {
  Solver stayed(small_medley(), test_options(500, 2));
  Solver left(small_medley(), test_options(500, 2));
  stayed.advance(medley_step);
  left.advance(medley_step);
  Solver moved = std::move(left);
  EXPECT_TRUE(same_bits(run(moved, medley_step), run(stayed, medley_step)));
}

}  // namespace
}  // namespace neutral::test
