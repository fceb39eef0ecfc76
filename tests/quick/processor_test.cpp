// CTest also runs these on emulated older processors, where an instruction from a wider set ends the program.

#include "support/support.h"

namespace neutral::test {
namespace {

void expect_scalar_histories(const Problem& problem, const Options& options) {
  Options scalar = reference_options(options);
  scalar.simd = Simd::scalar;
  EXPECT_TRUE(same_histories(run(problem, options, medley_step, 2), run(problem, scalar, medley_step, 2)));
}

TEST(ThisProcessor, RunsEveryTrackerWithoutSimd) {
  Options scalar = test_options(101, 1);
  scalar.device = "cpu";
  scalar.simd = Simd::scalar;
  for (const Shape& shape : {Shape{9, 8, 7}, {300, 270, 0}}) {
    const Problem problem = medley(Physics::standard, shape);
    for_each_tracker(scalar, [&](const Options& options) { expect_scalar_histories(problem, options); });
  }
}

// QEMU 7.2 reads element 0 for every lane of an AVX2 gather whose indices are in register ymm4. With one material at
// one density, on an even mesh, that is the right value.
TEST(ThisProcessor, RunsTheDefaultsWithItsWidestSimd) {
  for (const Shape& shape : {Shape{9, 8, 7}, {300, 270, 0}}) {
    const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, shape, Boundary::reflective);
    expect_scalar_histories(filled(mesh, pulse(extent(mesh)), OneSpeed{4.0, 1.0}), test_options(101, 1));
  }
}

}  // namespace
}  // namespace neutral::test
