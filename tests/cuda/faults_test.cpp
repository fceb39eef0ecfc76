// What only the emulated GPU lets a test arrange, or count.

#include "emulator.h"
#include "on_gpu.h"

namespace neutral::test {
namespace {

TEST_F(OnGpu, AnyAllocationOrLaunchThatFailsLeavesTheSolverAsItWas) {
  const Problem problem = medley(Physics::standard, {40, 30});
  Options options = gpu_options(60, 2);
  options.census_particles = 20;
  const Outcome expected = run(problem, reference_options(options), medley_step, 2);
  std::int64_t failures = 0;
  for (bool failed = true; failed; ++failures) {
    Solver solver(problem, options);
    std::vector steps{checked_advance(solver, medley_step)};
    const Outcome before = read_outcome(solver);
    fail_device_after(failures + 1);
    try {
      steps.push_back(solver.advance(medley_step));
      fail_device_after(0);
      failed = false;
    } catch (const RunError&) {
      ASSERT_TRUE(same_histories(read_outcome(solver), before)) << "call " << failures + 1;
      steps.push_back(checked_advance(solver, medley_step));
    }
    ASSERT_TRUE(same_histories(read_outcome(solver, steps), expected)) << "call " << failures + 1;
  }
  EXPECT_GT(failures, 8);
}

TEST_F(OnGpu, ASolverThatCannotBeMadeLeavesNoMemoryBehind) {
  const Problem problem = medley(Physics::standard, {9, 8});
  const std::int64_t before = device_usage().now;
  for (std::int64_t call = 1; call < 25; ++call) {
    fail_device_after(call);
    EXPECT_THROW(Solver(problem, gpu_options(60, 2)), RunError);
    EXPECT_EQ(device_usage().now, before);
  }
}

TEST_F(OnGpu, ThePlanEstimatesTheDevicesMemory) {
  for (const Shape& shape : {Shape{4, 4, 0}, {300, 200, 0}, {30, 30, 30}}) {
    const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, shape, Boundary::reflective);
    const Problem problem = filled(mesh, pulse(extent(mesh)), OneSpeed{1.0, 0.1});
    for_each_tracker(gpu_options(5000, 4), [&](const Options& options) {
      const std::int64_t before = device_usage().now;
      run(problem, options, time_to_fly(0.1), 2);
      const auto used = static_cast<double>(device_usage().peak - before);
      EXPECT_NEAR(plan(problem, options, Timing::stepped).device.value().memory_bytes / used, 1.0, 0.3);
    });
  }
}

TEST_F(OnGpu, WithDeviceArraysNeitherCellsNorParticlesCrossTheBus) {
  const Problem problem = medley(Physics::standard, {300, 300});
  Solver solver(problem, gpu_options(2000, 2));
  const auto array = to_device(std::vector(problem.mesh.cell_count(), 0.5));
  const std::int64_t before = bytes_copied();
  solver.set_density(device_cell_array(array.data(), problem.mesh));
  solver.advance(medley_step);
  solver.add_energy_deposition(device_cell_array(array.data(), problem.mesh));
  // 20 bytes for each plane of the mesh, and reports. An array of cells is 720 kB, and the particles are 220 kB.
  EXPECT_LT(bytes_copied() - before, 20 * 600 + 5000);
}

}  // namespace
}  // namespace neutral::test
