// Promise 3: with the defaults on a CPU, the number of threads changes no bit of a result.

#include "support/support.h"

namespace neutral::test {
namespace {

void expect_same_bits_at_any_thread_count(const Problem& problem, Options options) {
  SCOPED_TRACE(describe(options) + ", " + describe(problem.mesh));
  options.threads = 1;
  const Outcome alone = run(problem, options, medley_step, 3);
  for (const std::int64_t threads : {2, 3, 7}) {
    options.threads = threads;
    EXPECT_TRUE(same_bits(run(problem, options, medley_step, 3), alone)) << threads << " threads";
  }
}

TEST(SameBits, AtAnyThreadCount) {
  if (!testing_cpu()) GTEST_SKIP() << "promised only on the CPU";
  for (const Physics physics : {Physics::standard, Physics::miniapp}) {
    Options options = test_options(12'001, 3);
    options.physics = physics;
    expect_same_bits_at_any_thread_count(medley(physics, {9, 8, 7}), options);
    expect_same_bits_at_any_thread_count(medley(physics, {300, 270, 0}), options);
    expect_same_bits_at_any_thread_count(medley(physics, {45, 41, 43}, Spacing::uneven), options);
  }
}

TEST(SameBits, WhenALargeRunScoresInOneCell) {
  if (!testing_cpu()) GTEST_SKIP() << "promised only on the CPU";
  const Source source{.energy = mev, .emission = Rate{1.0}};
  expect_same_bits_at_any_thread_count(filled(infinite_medium(), source, OneSpeed{1.0, 5.0}), test_options(300'000, 2));
}

}  // namespace
}  // namespace neutral::test
