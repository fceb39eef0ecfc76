// Roulette and population control change the number of particles, and no mean.

#include "support/support.h"

namespace neutral::test {
namespace {

/// The target weight is rounded to a power of two, and weights within a factor of two of it are left alone.
void expect_near_target(std::int64_t alive, std::int64_t target) {
  EXPECT_GT(alive, target / 3);
  EXPECT_LT(alive, target * 3);
}

Options with_capture(Capture capture, std::int64_t particles) {
  Options options = test_options(particles);
  options.capture = capture;
  return options;
}

TEST(Roulette, KeepsTheMeanWeight) {
  const Outcome outcome =
      run(filled(infinite_medium(), point_pulse({}), OneSpeed{0.7, 0.3}), with_capture(Capture::implicit, 200'000));
  // Without roulette these histories would have no end, and all that it takes or gives shows in the absorption.
  EXPECT_NE(outcome.steps[0].weight.games, 0.0);
  EXPECT_TRUE(agrees(outcome.totals.absorption, 1.0));
  EXPECT_TRUE(agrees(outcome.totals.track_length, 1.0 / 0.3));
}

TEST(Roulette, IsNotPlayedUnderAnalogCapture) {
  const Outcome outcome =
      run(filled(infinite_medium(), point_pulse({}), OneSpeed{0.7, 0.3}), with_capture(Capture::analog, 1000));
  EXPECT_EQ(outcome.steps[0].weight.games, 0.0);
  EXPECT_NEAR(outcome.totals.absorption.mean, 1.0, 1e-12);
}

TEST(WeightGames, DoNotDependOnTheStrengthOfTheSource) {
  const auto solve = [](double neutrons) {
    const Problem problem = filled(infinite_medium(), {.energy = mev, .emission = Pulse{neutrons}}, OneSpeed{0.5, 0.5});
    return run(problem, with_capture(Capture::implicit, 2000), time_to_fly(3.0), 3);
  };
  const Outcome one = solve(1.0);
  for (const double neutrons : {0x1p-200, 0x1p200}) {
    const Outcome scaled = solve(neutrons);
    EXPECT_EQ(each(scaled.steps, &StepReport::collisions), each(one.steps, &StepReport::collisions));
    EXPECT_NEAR(scaled.totals.track_length.mean / neutrons, one.totals.track_length.mean, 1e-12);
  }
}

TEST(PopulationControl, FollowsAPulseDownBySplitting) {
  for_each_capture(test_options(20'000), [](const Options& options) {
    const Outcome outcome =
        run(filled(infinite_medium(), point_pulse({}), OneSpeed{1.0, 1.0}), options, time_to_fly(1.0), 15);
    for (int step = 0; step < 15; ++step) {
      SCOPED_TRACE(step);
      expect_near_target(outcome.steps[step].alive, options.particles);
      EXPECT_TRUE(agrees(outcome.steps[step].totals.track_length, std::exp(-step) - std::exp(-step - 1)));
    }
    const auto same_identity = [](const Particle& a, const Particle& b) { return a.identity == b.identity; };
    EXPECT_TRUE(std::adjacent_find(outcome.census.begin(), outcome.census.end(), same_identity) ==
                outcome.census.end());
  });
}

TEST(PopulationControl, HoldsAGrowingCensusByRoulette) {
  Options options = test_options(20'000);
  options.census_particles = 10'000;
  const Source source{.energy = mev, .emission = Rate{1.0 / time_to_fly(1.0)}};
  const Outcome outcome = run(empty(infinite_medium(), source), options, time_to_fly(1.0), 12);
  for (int step = 0; step < 12; ++step) {
    SCOPED_TRACE(step);
    expect_near_target(outcome.steps[step].alive, 10'000);
    EXPECT_TRUE(agrees(outcome.steps[step].totals.track_length, step + 0.5));
  }
}

TEST(PopulationControl, KeepsCopiesInTheBatchOfTheirParent) {
  Options options = test_options(40, 8);
  options.census_particles = 4000;
  const Problem problem = empty(infinite_medium(), point_pulse({}));
  const std::vector<Particle> parents = run(problem, uncontrolled(options), 1e-9).census;
  const std::vector<Particle> copies = run(problem, options, 1e-9).census;
  expect_near_target(std::ssize(copies), 4000);
  for (const Particle& copy : copies) {
    const auto is_parent = [&](const Particle& p) { return p.direction == copy.direction && p.batch == copy.batch; };
    ASSERT_EQ(std::count_if(parents.begin(), parents.end(), is_parent), 1);
  }
}

TEST(PopulationControl, LeavesASteadyCensusAlone) {
  const Outcome outcome = run(empty(infinite_medium(), point_pulse({})), test_options(3000), 1e-9, 3);
  for (const StepReport& step : outcome.steps) {
    EXPECT_EQ(step.alive, 3000);
    EXPECT_EQ(step.weight.games, 0.0);
  }
}

}  // namespace
}  // namespace neutral::test
