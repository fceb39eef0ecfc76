// What the interface promises.

#include <gtest/gtest.h>

#include <limits>

#include "diffusion/body.h"
#include "fields/array.h"
#include "fields/gpu.h"

namespace neutral::diffusion::test {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class Error>
void expect_error(const std::string& text, const std::function<void()>& call) {
  try {
    call();
    ADD_FAILURE() << "no error that says: " << text;
  } catch (const Error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, text, error.what());
  }
}

TEST(DiffusionSolver, KeepsASmallRiseOnALargeTemperature) {
  Body body(unit_mesh(40, 30));
  body.source = body.sample([](const Vector& at) { return radius(at) < 0.2 ? 1e-7 : 0.0; });
  const Numbers rise = body.after(1, 0.01);
  body.temperature.assign(body.size, 300.0);
  Solver solver = body.solver();
  const Ledger ledger = solver.advance(0.01).ledger;
  EXPECT_LT(greatest_difference(body.gains(solver), rise), 1e-17);  // of 1e-9
  EXPECT_NEAR(ledger.gained / ledger.source, 1.0, 1e-14);
}

TEST(DiffusionSolver, DoesNotDependOnTheUnitOfTemperature) {
  const Body body = ball_in_a_box(unit_mesh(33, 20));
  for (const int exponent : {-700, 300}) {
    Body scaled = body;
    Numbers expected = body.after(2, 0.1);
    for (Numbers* values : {&scaled.temperature, &scaled.source, &expected}) {
      for (double& value : *values) value = std::ldexp(value, exponent);
    }
    for (auto& held : scaled.problem.face_temperature) {
      if (held) held = std::ldexp(*held, exponent);
    }
    EXPECT_EQ(scaled.after(2, 0.1), expected);
  }
}

TEST(DiffusionSolver, NeedsNoIterationForAKnownAnswer) {
  Body body(unit_mesh(9, 8, 3));
  EXPECT_EQ(Solver(body.problem, test_options()).advance(1.0).iterations, 0);

  body.temperature.assign(body.size, 300.0);
  body.hold_all(300.0);
  Solver at_rest = body.solver();
  EXPECT_EQ(at_rest.advance(1.0).iterations, 0);
  EXPECT_EQ(body.temperatures(at_rest), body.temperature);

  body.hold_all(0.0);
  Solver cooled = body.solver();
  EXPECT_EQ(cooled.advance(infinity).residual, 0.0);
  EXPECT_EQ(body.temperatures(cooled), Numbers(body.size, 0.0));
}

TEST(DiffusionSolver, VoidsAndInsulatorsExchangeNothing) {
  Body body(unit_mesh(5, 1));
  body.capacity = {1, 1, 0, 2, 2};
  body.conductivity = {1, 1, 0, 0, 0};
  body.temperature = {1, 3, 77, 5, 6};
  body.source = {0, 0, 0, 0, 1e-12};
  const Numbers after = body.after(1, 1e12);
  EXPECT_LT(greatest_difference(after, {2, 2, 77, 5, 6.5}), 1e-9);
  EXPECT_EQ(after[2], 77.0);
  EXPECT_EQ(after[3], 5.0);
}

TEST(DiffusionSolver, ACellWithoutCapacityFollowsItsNeighbours) {
  Body body(unit_mesh(3, 1));
  body.capacity = {1, 0, 1};
  body.temperature = {0, 50, 4};
  // The outer cells are joined by a conductance of 3/2 and each stores 1/3, so their difference falls tenfold.
  EXPECT_LT(greatest_difference(body.after(1, 1.0), {1.8, 2.0, 2.2}), 1e-9);
}

TEST(DiffusionSolver, TakesArraysWithAnyStrides) {
  const Body body = ball_in_a_box(unit_mesh(7, 6, 5));
  // In the order [x][y][z], with x backwards and a gap after each value.
  Numbers host(2 * body.size, nan);
  const CellArray<double> array{&host[6 * 60], {-60, 10, 2}};
  Solver solver = body.solver();
  solver.get_temperature(array);
  EXPECT_EQ(array(3, 3, 2), 900.0);
  EXPECT_EQ(array(6, 0, 4), 123.0);
  solver.advance(1.0);
  solver.set_temperature(array);
  EXPECT_EQ(body.temperatures(solver), body.temperature);
}

TEST(DiffusionSolver, HasTheSameBitsOnAnyThreadsAndInstructions) {
  for (const Mesh& mesh : {unit_mesh(161, 130), unit_mesh(35, 24, 21)}) {
    const Body body = ball_in_a_box(mesh);
    const Numbers expected = body.after(1, 0.5, {.simd = Simd::scalar, .threads = 1});
    for (int simd = static_cast<int>(*plan(body.problem, {}).options.simd); simd <= static_cast<int>(Simd::scalar);
         ++simd) {
      EXPECT_EQ(body.after(1, 0.5, {.simd = static_cast<Simd>(simd), .threads = 4 - simd}), expected) << simd;
    }
  }
}

TEST(DiffusionSolver, PlansItsMemory) {
  // Eight fields, and seven arrays on levels whose cells add up to twice the mesh's.
  const Mesh mesh = unit_mesh(100'000, 100'000);
  EXPECT_NEAR(plan({mesh}, test_options()).memory_bytes / 1e10, 8 * (8 + 2 * 7), 0.1);
}

TEST(DiffusionFailure, LeavesTheSolverAsItWas) {
  Body body = ball_in_a_box(unit_mesh(31, 40));
  Options options = test_options();
  options.max_iterations = 3;
  Solver solver = body.solver(options);
  solver.advance(1e-9);
  const Numbers temperatures = body.temperatures(solver);
  const Numbers gains = body.gains(solver);
  expect_error<RunError>("did not converge. After 3 iterations", [&] { solver.advance(10.0); });
  EXPECT_EQ(body.temperatures(solver), temperatures);
  EXPECT_EQ(body.gains(solver), gains);
  EXPECT_EQ(solver.time(), 1e-9);
  solver.advance(1e-9);
  EXPECT_EQ(body.temperatures(solver), body.after(2, 1e-9));
}

TEST(DiffusionFailure, OverflowIsAnErrorAndSpoilsNoLaterStep) {
  const Body body = ball_in_a_box(unit_mesh(11, 9));
  Body extreme = body;
  extreme.capacity.assign(body.size, 1e-300);
  extreme.source.assign(body.size, 1e100);
  for (const double conductivity : {0.0, 1e-300}) {
    extreme.conductivity.assign(body.size, conductivity);
    Solver solver = extreme.solver();
    expect_error<RunError>("too wide a range", [&] { solver.advance(1.0); });
    EXPECT_EQ(body.temperatures(solver), body.temperature);
    body.load(solver);
    solver.advance(1.0);
    EXPECT_EQ(body.temperatures(solver), body.after(1, 1.0));
  }
}

TEST(DiffusionFailure, RefusesStepsWithNoSingleAnswer) {
  Body body(unit_mesh(7, 2));
  const auto refuses = [&](double dt, const std::string& text) {
    expect_error<InputError>(text, [&] { body.solver().advance(dt); });
  };
  refuses(infinity, "cell (0, 0, 0) is in a region that conducts to no face of fixed temperature");
  body.hold(Face::x_min, 1.0);
  body.conductivity[3] = 0.0;
  EXPECT_NEAR(body.after(1, infinity)[6], 1.0, 1e-8);  // round the gap
  body.conductivity[10] = 0.0;
  refuses(infinity, "cell (4, 0, 0) is in a region");
  body.capacity.assign(body.size, 0.0);
  refuses(1.0, "and has no heat capacity");
  body.hold(Face::x_max, 2.0);
  EXPECT_NEAR(body.after(1, infinity)[4], 2.0, 1e-8);
  body.source[10] = 1.0;
  refuses(1.0, "cell (3, 1, 0) has a source, but it conducts to nothing and has no heat capacity");
  body.capacity[10] = 1.0;
  refuses(infinity, "a steady solve stores none");
}

TEST(DiffusionFailure, RefusesBadInput) {
  const Body body = ball_in_a_box(unit_mesh(6, 4));
  const Mesh& mesh = body.problem.mesh;
  const auto refuses = [](const std::string& text, const Problem& problem, const Options& options) {
    expect_error<InputError>(text, [&] { Solver(problem, options); });
  };
  refuses("mesh.y", {{.x = {0, 1}, .y = {1, 1}}}, {});
  refuses("boundary.x_min: is nan", {mesh, {nan}}, {});
  refuses("boundary.z_min: is held at 1 K", {mesh, {1.0, 1.0, 1.0, 1.0, 1.0}}, {});
  for (const double tolerance : {0.0, 1.0, nan}) refuses("run.tolerance", {mesh}, {.tolerance = tolerance});
  refuses("run.max_iterations", {mesh}, {.max_iterations = 0});
  refuses("run.device", {mesh}, {.device = "abacus"});
  refuses("run.threads", {mesh}, {.threads = 0});

  Solver solver = body.solver();
  for (const double dt : {0.0, -1.0, -infinity, nan}) expect_error<InputError>("dt", [&] { solver.advance(dt); });
  Numbers bad(body.size, 1.0);
  const CellArray<double> array = cell_array(bad.data(), mesh);
  bad[8] = bad[20] = -2.0;
  expect_error<InputError>("cell (2, 1, 0) has heat capacity -2 J/m^3/K", [&] { solver.set_heat_capacity(array); });
  expect_error<InputError>("conductivity -2 W/m/K, the first of 2", [&] { solver.set_conductivity(array); });
  bad[8] = nan;
  expect_error<InputError>("temperature nan", [&] { solver.set_temperature(array); });
  expect_error<InputError>("source nan", [&] { solver.set_source(array); });
  expect_error<InputError>("null", [&] { solver.get_temperature({}); });
  expect_error<InputError>("device memory", [&] { solver.get_heat_gained(device_cell_array(bad.data(), mesh)); });
  solver.advance(1.0);
  EXPECT_EQ(body.temperatures(solver), body.after(1, 1.0));
}

TEST(DiffusionOnGpu, AgreesWithTheCpuOnArraysThatStayThere) {
  if (const auto found = fields::gpu::find(); found.count == 0) GTEST_SKIP() << "needs a GPU, but " << found.why_none;
  const fields::Executor gpu({.device = "cuda"});
  for (const Mesh& mesh : {unit_mesh(601, 530), unit_mesh(67, 45, 50)}) {
    const Body body = ball_in_a_box(mesh);
    Solver solver(body.problem, {.tolerance = 1e-13, .device = "cuda"});
    const auto set = [&](auto setter, const Numbers& values) {
      const fields::Array<double> there(gpu, values);
      (solver.*setter)(device_cell_array(there.data(), mesh));
    };
    set(&Solver::set_heat_capacity, body.capacity);
    set(&Solver::set_conductivity, body.conductivity);
    set(&Solver::set_temperature, body.temperature);
    set(&Solver::set_source, body.source);
    solver.advance(0.5);
    fields::Array<double> result(gpu, body.size);
    solver.get_temperature(device_cell_array(result.data(), mesh));
    // Sums are taken in another order, so they agree as far as both have converged.
    EXPECT_LT(greatest_difference(result.download(gpu), body.after(1, 0.5, {.tolerance = 1e-13})), 1e-8);
  }
}

}  // namespace
}  // namespace neutral::diffusion::test
