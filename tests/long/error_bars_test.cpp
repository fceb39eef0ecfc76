// Promise 4: over many seeds, one standard error covers the true value 57% to 77% of the time. With 16 batches the
// expected share is 66.7%, and over 500 seeds the limits are 4.6 standard deviations away.

#include <iostream>

#include "support/support.h"

namespace neutral::test {
namespace {

struct Quantity {
  const char* name;
  double truth;
  std::function<Estimate(const Outcome&)> read;
};

void expect_coverage(const Problem& problem, double dt, int steps, const std::vector<Quantity>& quantities) {
  // 16 does not divide 1607, so the batches differ in size.
  for_each_capture(test_options(1607, 16), [&](Options options) {
    std::vector<Outcome> outcomes;
    for (int trial = 0; trial < 500; ++trial, ++options.seed) {
      outcomes.push_back(run(problem, options, dt, steps));
      outcomes.back().census = std::vector<Particle>();
    }
    for (const Quantity& quantity : quantities) {
      SCOPED_TRACE(quantity.name);
      const auto covered = each(outcomes, [&](const Outcome& outcome) {
        const Estimate estimate = quantity.read(outcome);
        return std::abs(estimate.mean - quantity.truth) <= estimate.std_err.value() ? 1.0 : 0.0;
      });
      std::cout << quantity.name << " is covered for a share of " << mean_of(covered).mean << " of the seeds\n";
      EXPECT_NEAR(mean_of(covered).mean, 0.67, 0.10);
      // A bias from small batches would show in the mean over all seeds.
      EXPECT_TRUE(
          agrees(mean_of(each(outcomes, [&](const Outcome& o) { return quantity.read(o).mean; })), quantity.truth));
    }
  });
}

TEST(ErrorBars, CoverASteadySolve) {
  const Mesh mesh = slab({0.0, 0.5, 1.0});
  const double passed = std::exp(-1.0);
  const double second_cell = std::exp(-0.5) - passed;
  expect_coverage(filled(mesh, pulse(layer(mesh, 0, 0), Beam{{1, 0, 0}}), OneSpeed{0.0, 1.0}), infinity, 1,
                  {{"leakage", passed, [](const Outcome& o) { return o.totals.leakage; }},
                   {"x_max", passed, [](const Outcome& o) { return leakage_through(o.totals, Face::x_max); }},
                   {"deposition", (1 - passed) * mev, [](const Outcome& o) { return o.totals.energy_deposition; }},
                   {"cell deposition", second_cell * mev, [](const Outcome& o) { return in_cell(o.deposition, 1); }},
                   {"cell fluence", second_cell / 0.5, [](const Outcome& o) { return in_cell(o.fluence, 1); }}});
}

// The same particles, and the copies that population control makes of them, score in step after step. Errors that took
// the steps to be independent would be far too small.
TEST(ErrorBars, CoverSumsOverSteps) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {2, 1, 0}}, {2, 1}, Boundary::reflective);
  const double absorbed = 1.0 - std::exp(-2.0);
  const double in_last_step = std::exp(-1.75) - std::exp(-2.0);
  expect_coverage(
      filled(mesh, pulse(extent(mesh)), OneSpeed{1.0, 1.0}), time_to_fly(0.25), 8,
      {{"track length", absorbed, [](const Outcome& o) { return o.totals.track_length; }},
       {"absorption", absorbed, [](const Outcome& o) { return o.totals.absorption; }},
       {"cell fluence", absorbed / 2, [](const Outcome& o) { return in_cell(o.fluence, 0); }},
       {"last step's track length", in_last_step, [](const Outcome& o) { return o.steps.back().totals.track_length; }},
       {"last step's cell", in_last_step * mev / 2, [](const Outcome& o) { return in_cell(o.last_deposition, 1); }}});
}

TEST(ErrorBars, CoverASourceThatKeepsEmitting) {
  const Source source{.energy = mev, .emission = Rate{1.0 / time_to_fly(1.0)}};
  // The population after a path s is (1 - exp(-0.2 s)) / 0.2; its integral to s = 6 is the track length.
  const double length = (6.0 + std::expm1(-1.2) / 0.2) / 0.2;
  expect_coverage(filled(infinite_medium(), source, OneSpeed{0.3, 0.2}), time_to_fly(1.0), 6,
                  {{"track length", length, [](const Outcome& o) { return o.totals.track_length; }}});
}

}  // namespace
}  // namespace neutral::test
