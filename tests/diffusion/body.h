#pragma once

#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

#include "neutral/diffusion.h"

namespace neutral::diffusion::test {

using Numbers = std::vector<double>;
using Profile = std::function<double(const Vector& centre)>;

inline Options test_options(double tolerance = 1e-9) {
  const char* device = std::getenv("NEUTRAL_TEST_DEVICE");
  return {.tolerance = tolerance, .device = device ? device : "cpu"};
}

/// The unit square, or with `nz` the unit cube.
inline Mesh unit_mesh(std::int64_t nx, std::int64_t ny, std::int64_t nz = 0) {
  return {.x = even_edges(0, 1, nx), .y = even_edges(0, 1, ny), .z = nz > 0 ? even_edges(0, 1, nz) : Numbers()};
}

/// Moves each edge e to map(e).
inline Mesh warped(Mesh mesh, const std::function<double(double)>& map) {
  for (Numbers* edges : {&mesh.x, &mesh.y, &mesh.z}) {
    for (double& edge : *edges) edge = map(edge);
  }
  return mesh;
}

inline double inflow(const Ledger& ledger) { return std::accumulate(ledger.faces.begin(), ledger.faces.end(), 0.0); }

/// A problem and its fields, in the order [z][y][x]. It starts with unit properties, no heat and no source.
struct Body {
  explicit Body(const Mesh& mesh)
      : problem{.mesh = mesh},
        size(mesh.cell_count()),
        capacity(size, 1.0),
        conductivity(size, 1.0),
        temperature(size),
        source(size) {}

  [[nodiscard]] std::int64_t place(std::int64_t cell, int axis) const {
    const auto shape = problem.mesh.shape();
    return std::array{cell % shape[0], cell / shape[0] % shape[1], cell / shape[0] / shape[1]}[axis];
  }
  [[nodiscard]] double edge(std::int64_t cell, int axis, int side) const {
    return axis < problem.mesh.dimensions() ? problem.mesh.edges(axis)[place(cell, axis) + side] : side;
  }
  [[nodiscard]] double width(std::int64_t cell, int axis) const { return edge(cell, axis, 1) - edge(cell, axis, 0); }
  [[nodiscard]] double volume(std::int64_t cell) const { return width(cell, 0) * width(cell, 1) * width(cell, 2); }

  [[nodiscard]] Numbers sample(const Profile& profile) const {
    Numbers values(size);
    for (std::int64_t cell = 0; cell < size; ++cell) {
      const auto centre = [&](int axis) { return edge(cell, axis, 0) + 0.5 * width(cell, axis); };
      values[cell] = profile({centre(0), centre(1), centre(2)});
    }
    return values;
  }
  [[nodiscard]] double integral(const Numbers& values, const Numbers& weights) const {
    long double sum = 0.0;
    for (std::int64_t cell = 0; cell < size; ++cell) sum += values[cell] * weights[cell] * volume(cell);
    return static_cast<double>(sum);
  }

  void hold(Face face, double kelvin) { problem.face_temperature.at(static_cast<int>(face)) = kelvin; }
  void hold_all(double kelvin) { std::fill_n(problem.face_temperature.begin(), 2 * problem.mesh.dimensions(), kelvin); }

  void load(Solver& solver) const {
    solver.set_heat_capacity(cell_array(capacity.data(), problem.mesh));
    solver.set_conductivity(cell_array(conductivity.data(), problem.mesh));
    solver.set_temperature(cell_array(temperature.data(), problem.mesh));
    solver.set_source(cell_array(source.data(), problem.mesh));
  }
  [[nodiscard]] Solver solver(const Options& options = test_options()) const {
    Solver made(problem, options);
    load(made);
    return made;
  }
  [[nodiscard]] Numbers temperatures(const Solver& solver) const {
    Numbers values(size);
    solver.get_temperature(cell_array(values.data(), problem.mesh));
    return values;
  }
  [[nodiscard]] Numbers gains(const Solver& solver) const {
    Numbers values(size);
    solver.get_heat_gained(cell_array(values.data(), problem.mesh));
    return values;
  }
  /// The temperatures after equal steps.
  [[nodiscard]] Numbers after(int steps, double dt, const Options& options = test_options()) const {
    Solver running = solver(options);
    for (int step = 0; step < steps; ++step) running.advance(dt);
    return temperatures(running);
  }

  Problem problem;
  std::int64_t size;
  Numbers capacity;
  Numbers conductivity;
  Numbers temperature;
  Numbers source;
};

/// NaN if either has one.
inline double greatest_difference(const Numbers& a, const Numbers& b) {
  double greatest = 0.0;
  for (std::size_t n = 0; n < a.size(); ++n) {
    const double difference = std::abs(a[n] - b[n]);
    if (difference > greatest || std::isnan(difference)) greatest = difference;
  }
  return greatest;
}

inline double radius(const Vector& at) { return std::hypot(at[0] - 0.48, at[1] - 0.53, at[2] - 0.5); }

/// A hot, heated ball of a good conductor, in a poor one that has a void channel and two cooled faces.
inline Body ball_in_a_box(const Mesh& mesh) {
  Body body(mesh);
  const auto by_region = [&](double ball, double channel, double rest) {
    return body.sample([=](const Vector& at) {
      if (radius(at) < 0.3) return ball;
      return at[0] > 0.85 && at[1] < 0.6 ? channel : rest;
    });
  };
  body.capacity = by_region(1.0, 0.0, 50.0);
  body.conductivity = by_region(100.0, 0.0, 0.01);
  body.temperature = by_region(900.0, 123.0, 300.0);
  body.source = by_region(40.0, 0.0, -1.0);
  body.hold(Face::x_min, 280.0);
  body.hold(Face::y_max, 350.0);
  return body;
}

}  // namespace neutral::diffusion::test
