// Answers from theory and from a direct solver, and the cost in iterations.

#include <gtest/gtest.h>

#include <numbers>

#include "diffusion/body.h"
#include "support/property.h"

namespace neutral::diffusion::test {
namespace {

using neutral::test::pick;
using std::numbers::pi;

Mesh line_along(int axis, const Numbers& edges) {
  Mesh mesh = unit_mesh(1, 1, axis == 2 ? 1 : 0);
  *std::array{&mesh.x, &mesh.y, &mesh.z}.at(axis) = edges;
  return mesh;
}

// The mode is an eigenvector of the scheme, so its amplitude is (1 + lambda dt)^-steps, here to ten places.
TEST(DiffusionVerification, CosineMode) {
  for (const auto& [cells, steps, amplitude] :
       {std::tuple{32, 20, 0.3825808416}, {64, 80, 0.3752148105}, {128, 320, 0.3733370591}}) {
    Body body(unit_mesh(cells, cells));
    const auto mode = [&](double size) {
      return body.sample(
          [=](const Vector& at) { return 1.0 + size * std::cos(pi * at[0]) * std::cos(2 * pi * at[1]); });
    };
    body.temperature = mode(1.0);
    EXPECT_LT(greatest_difference(body.after(steps, 0.02 / steps), mode(amplitude)), 1e-9) << cells;
  }
}

TEST(DiffusionVerification, SineModeBetweenHeldFacesIn3D) {
  constexpr std::array cells{13, 20, 7};
  constexpr double dt = 0.01;
  Body body(unit_mesh(cells[0], cells[1], cells[2]));
  body.hold_all(5.0);
  const auto mode = [&](double size) {
    return body.sample([=](const Vector& at) {
      return 5.0 + size * std::sin(pi * at[0]) * std::sin(pi * at[1]) * std::sin(pi * at[2]);
    });
  };
  double lambda = 0.0;
  for (const int n : cells) lambda += std::pow(2.0 * n * std::sin(pi / (2 * n)), 2);
  body.temperature = mode(1.0);
  EXPECT_LT(greatest_difference(body.after(5, dt), mode(std::pow(1.0 + lambda * dt, -5))), 1e-9);
}

// Against the eigenfunction series. Two runs are extrapolated to dt = 0, and 1000 cells leave an error of 6e-6.
TEST(DiffusionVerification, TwoMaterialSlabs) {
  struct Row {
    int axis;
    double conductivity;
    double time;
    std::array<double, 4> quarters;
  };
  for (const Row& row : {Row{0, 1.0, 0.1, {0.616936, 0.445550, 0.195044, 0.039335}},
                         Row{1, 1.0, 1.0, {0.203020, 0.202048, 0.200285, 0.198448}},
                         Row{0, 0.1, 0.1, {0.776796, 0.674966, 0.137042, 0.000018}},
                         Row{2, 0.1, 1.0, {0.384155, 0.374900, 0.249522, 0.060714}}}) {
    Body body(line_along(row.axis, even_edges(0, 1, 1000)));
    std::fill_n(body.temperature.begin(), 500, 1.0);
    std::fill_n(body.capacity.begin() + 500, 500, 4.0);
    std::fill_n(body.conductivity.begin() + 500, 500, row.conductivity);
    const Numbers rough = body.after(100, row.time / 100);
    const Numbers fine = body.after(200, row.time / 200);
    for (int quarter = 0; quarter < 4; ++quarter) {
      const auto mean = [&](const Numbers& values) {
        return std::accumulate(&values[250 * quarter], &values[250 * quarter] + 250, 0.0) / 250;
      };
      EXPECT_NEAR(2 * mean(fine) - mean(rough), row.quarters.at(quarter), 2e-5) << row.conductivity << " " << row.time;
    }
    EXPECT_NEAR(body.integral(fine, body.capacity), 0.5, 1e-14);
    EXPECT_LT(greatest_difference(body.after(1, 1e15), Numbers(1000, 0.2)), 1e-9);
  }
}

TEST(DiffusionVerification, SteadySlabIsExactOnAnyMesh) {
  for (int axis = 0; axis < 3; ++axis) {
    Body body(line_along(axis, {0.0, 0.01, 0.2, 0.23, 0.5, 0.5001, 0.9, 1.0}));
    body.conductivity = body.sample([=](const Vector& at) { return at[axis] < 0.5 ? 1.0 : 0.1; });
    body.hold(static_cast<Face>(2 * axis), 1.0);
    body.hold(static_cast<Face>(2 * axis + 1), 0.0);
    Solver solver = body.solver(test_options(1e-14));
    const Ledger ledger = solver.advance(infinity).ledger;
    const Numbers exact = body.sample(
        [=](const Vector& at) { return at[axis] < 0.5 ? 1 - 2 * at[axis] / 11 : 20 * (1 - at[axis]) / 11; });
    EXPECT_LT(greatest_difference(body.temperatures(solver), exact), 1e-12);
    EXPECT_NEAR(ledger.faces.at(2 * axis), 2.0 / 11, 1e-12);
    EXPECT_NEAR(ledger.faces.at(2 * axis + 1), -2.0 / 11, 1e-12);
    EXPECT_EQ(ledger.gained, 0.0);
    EXPECT_EQ(solver.time(), 0.0);
  }
}

// T = sin(pi x) sin(pi y) sin(pi z) under the conductivity exp(x), on uneven cells. In 2D, z is 1/2.
TEST(DiffusionVerification, SecondOrderInSpace) {
  for (const int dimensions : {2, 3}) {
    const auto error = [&](int n) {
      Body body(warped(unit_mesh(n, n, dimensions == 3 ? n : 0), [](double s) { return s * (1 + s) / 2; }));
      const auto across = [](const Vector& at) { return std::sin(pi * at[1]) * std::sin(pi * at[2]); };
      body.hold_all(0.0);
      body.conductivity = body.sample([](const Vector& at) { return std::exp(at[0]); });
      body.source = body.sample([&](const Vector& at) {
        return std::exp(at[0]) * pi * (dimensions * pi * std::sin(pi * at[0]) - std::cos(pi * at[0])) * across(at);
      });
      return greatest_difference(body.after(1, infinity),
                                 body.sample([&](const Vector& at) { return std::sin(pi * at[0]) * across(at); }));
    };
    EXPECT_NEAR(std::log2(error(20) / error(40)), 2.0, 0.1) << dimensions;
  }
}

/// One step by Gaussian elimination in extended precision. Every cell has a capacity, or is void.
Numbers solve_directly(const Body& body, double dt) {
  const std::int64_t size = body.size;
  const auto shape = body.problem.mesh.shape();
  std::vector<std::vector<long double>> rows(size, std::vector<long double>(size + 1));
  for (std::int64_t cell = 0; cell < size; ++cell) {
    auto& row = rows[cell];
    row[cell] = body.capacity[cell] > 0.0 ? body.capacity[cell] * body.volume(cell) / dt : 1.0;
    row[size] = row[cell] * body.temperature[cell] + body.source[cell] * body.volume(cell);
    for (int face = 0; face < 2 * body.problem.mesh.dimensions(); ++face) {
      const int axis = face / 2;
      const int side = face % 2 * 2 - 1;
      const auto resistance = [&](std::int64_t of) {
        return std::pow(body.width(of, axis), 2) / (2 * body.conductivity[of] * body.volume(of));
      };
      if (const std::int64_t next = body.place(cell, axis) + side; next >= 0 && next < shape[axis]) {
        const std::int64_t other = cell + side * std::array<std::int64_t, 3>{1, shape[0], shape[0] * shape[1]}[axis];
        row[other] = -1.0 / (resistance(cell) + resistance(other));
        row[cell] -= row[other];
      } else if (const auto& held = body.problem.face_temperature[face]) {
        row[cell] += 1.0 / resistance(cell);
        row[size] += *held / resistance(cell);
      }
    }
  }
  for (std::int64_t pivot = 0; pivot < size; ++pivot) {
    for (std::int64_t row = 0; row < size; ++row) {
      const long double factor = row == pivot ? 0.0 : rows[row][pivot] / rows[pivot][pivot];
      for (std::int64_t n = pivot; n <= size && factor != 0.0; ++n) rows[row][n] -= factor * rows[pivot][n];
    }
  }
  Numbers solution(size);
  for (std::int64_t n = 0; n < size; ++n) solution[n] = static_cast<double>(rows[n][size] / rows[n][n]);
  return solution;
}

/// Any small shape, with widths over two decades, properties over four, voids, insulators and any faces held.
Body random_body() {
  const auto decades = [](int count) { return std::pow(10.0, pick(-10 * count, 10 * count) / 20.0); };
  const bool deep = pick(0, 1) == 1;
  const auto edges = [&] {
    Numbers made{0.0};
    for (int cells = pick(1, deep ? 5 : 11); cells > 0; --cells) made.push_back(made.back() + decades(2));
    return made;
  };
  Body body({.x = edges(), .y = edges(), .z = deep ? edges() : Numbers()});
  for (std::int64_t cell = 0; cell < body.size; ++cell) {
    const int kind = pick(0, 9);
    body.capacity[cell] = kind == 9 ? 0.0 : decades(4);
    body.conductivity[cell] = kind >= 8 ? 0.0 : decades(4);
    body.source[cell] = body.capacity[cell] * pick(-10, 10) / 100;
    body.temperature[cell] = pick(0, 100);
  }
  for (int face = 0; face < (deep ? 6 : 4); ++face) {
    if (pick(0, 2) == 2) body.hold(static_cast<Face>(face), pick(0, 100));
  }
  return body;
}

TEST(DiffusionProperty, AgreesWithADirectSolver) {
  neutral::test::check_property([] {
    const Body body = random_body();
    const double dt = std::pow(10.0, pick(-4, 2));
    // Temperatures reach 100, and a cell's share of the residual's norm can be as small as 1e-8.
    RC_ASSERT(greatest_difference(body.after(1, dt, test_options(1e-15)), solve_directly(body, dt)) < 1e-6);
  });
}

TEST(DiffusionProperty, LedgerClosesAtAnyTolerance) {
  neutral::test::check_property([] {
    const Body body = random_body();
    const double dt = std::pow(10.0, pick(-4, 2));
    Solver solver = body.solver(test_options(std::pow(10.0, -pick(1, 9))));
    const double before = solver.heat();
    const Ledger ledger = solver.advance(dt).ledger;
    const Numbers ones(body.size, 1.0);
    double gross = 100 * body.integral(body.capacity, ones);
    for (const double heat : ledger.faces) gross += std::abs(heat);
    const double rounding = 1e-13 * gross;
    RC_ASSERT(std::abs(ledger.source - dt * body.integral(body.source, ones)) <= rounding);
    RC_ASSERT(std::abs(ledger.source + inflow(ledger) - ledger.gained) <= rounding);
    RC_ASSERT(std::abs(body.integral(body.gains(solver), ones) - ledger.gained) <= rounding);
    RC_ASSERT(std::abs(body.integral(body.temperatures(solver), body.capacity) - before - ledger.gained) <= rounding);
  });
}

/// The default deck of the mini-app hot.
Body hot_deck(int cells) {
  Body body(unit_mesh(cells, cells));
  body.temperature = body.sample([](const Vector& at) {
    const double y = std::abs(at[1] - 0.5);
    if (at[0] > 0.2 && at[0] < 0.4 && y < 0.15) return 9.3;
    return (y < 0.05 ? at[0] > 0.4 && at[0] < 0.7 : y < 0.15 && at[0] > 0.6) ? 1.3 : 0.0;
  });
  for (std::int64_t cell = 0; cell < body.size; ++cell) body.capacity[cell] = body.temperature[cell] > 0.0 ? 10.0 : 1e3;
  return body;
}

// Red-black smoothing on a sound hierarchy gains about a digit an iteration. Without one the count doubles with the
// cells along an axis, and is 937 at 1024.
TEST(DiffusionIterations, StayFlatAsTheMeshIsRefined) {
  for (const int cells : {64, 127, 257, 512}) {
    const StepReport report = hot_deck(cells).solver().advance(0.01);
    EXPECT_LE(report.iterations, 12) << cells;
    EXPECT_LE(report.residual, 1e-9);
  }
}

TEST(DiffusionIterations, StayFewOnAnyCells) {
  const auto graded = [](double s) { return std::expm1(9.0 * s); };
  for (const Mesh& mesh :
       {unit_mesh(1, 4999), unit_mesh(2003, 7), unit_mesh(31, 37, 29), unit_mesh(1, 61, 97), unit_mesh(200, 3, 40),
        warped(unit_mesh(101, 90), graded), warped(unit_mesh(23, 24, 25), graded)}) {
    Body body(mesh);
    body.source.assign(body.size, 1.0);
    body.hold(Face::y_min, 0.0);
    EXPECT_LE(body.solver().advance(infinity).iterations, 14) << testing::PrintToString(mesh.shape());
  }
}

// Harder than an even medium, but far from the thousands that a diagonal preconditioner needs.
TEST(DiffusionIterations, StayBoundedAcrossJumps) {
  constexpr int cells = 150;
  const auto on_ring = [](const Vector& at) { return std::abs(radius(at) - 0.35) < 1.2 / cells; };
  const std::vector<std::pair<const char*, Profile>> media{
      {"disc", [](const Vector& at) { return radius(at) < 0.3 ? 1e8 : 1.0; }},
      {"hole", [](const Vector& at) { return radius(at) < 0.3 ? 0.0 : 1.0; }},
      {"thin shell alone", [&](const Vector& at) { return on_ring(at) ? 1.0 : 0.0; }},
      {"thin shell in an insulator", [&](const Vector& at) { return on_ring(at) ? 1.0 : 1e-7; }},
      {"thin gap", [&](const Vector& at) { return on_ring(at) ? 0.0 : 1.0; }},
      {"plates", [](const Vector& at) { return static_cast<int>(at[0] * cells) % 4 < 2 ? 1e5 : 1.0; }}};
  // One solver takes them all, and so has to change its levels.
  Body body(unit_mesh(cells, cells));
  body.hold(Face::x_min, 0.0);
  Solver solver = body.solver();
  for (const auto& [name, conductivity] : media) {
    body.conductivity = body.sample(conductivity);
    body.source = body.sample([](const Vector& at) { return at[0] + at[1]; });
    body.load(solver);
    EXPECT_LE(solver.advance(1.0).iterations, 30) << name;
    EXPECT_EQ(body.temperatures(solver), body.after(1, 1.0)) << name;
  }
}

}  // namespace
}  // namespace neutral::diffusion::test
