// Promise 5: counts have 64 bits.

#include "support/support.h"

namespace neutral::test {
namespace {

TEST(Counts, GoBeyond32Bits) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 0}}, {4096, 64}, Boundary::reflective);
  Problem problem = empty(mesh, pulse(layer(mesh, 0.3, 0.3), Beam{{1, 0, 0}}));
  problem.tallies = {};
  const StepReport report = Solver(problem, test_options(11'000, 1)).advance(time_to_fly(100.0));
  EXPECT_EQ(report.facets, std::int64_t{11'000} * 100 * 4096);
}

}  // namespace
}  // namespace neutral::test
