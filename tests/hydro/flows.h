#pragma once

// Builds solvers from functions of position, and reads them back.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <functional>
#include <vector>

#include "neutral/hydro.h"

namespace neutral::hydro::test {

using Values = std::vector<double>;

inline constexpr Material air{1.4, 0.0};
inline constexpr Material helium{5.0 / 3.0, 0.0};
inline constexpr Material water{4.4, 6e8};

struct Point {
  double density = 1.0;
  Vector velocity{};
  double pressure = 1.0;
  Values fractions{1.0};
};
using Flow = std::function<Point(const Vector& position)>;

/// NEUTRAL_TEST_DEVICE=cuda runs the tests on a GPU.
inline Options test_options() {
  const char* const device = std::getenv("NEUTRAL_TEST_DEVICE");
  return {.device = device != nullptr ? device : "cpu"};
}

/// Edges on [0, 1], whose cells' widths swing smoothly by `swing` of their mean.
inline Values edges(std::int64_t cells, double swing = 0.0) {
  Values found = even_edges(0.0, 1.0, cells);
  for (double& x : found) x += swing * std::sin(2.0 * M_PI * x) / (2.0 * M_PI);
  return found;
}

/// A tube along an axis, which is 3D only if it must be.
inline Problem tube(int axis, const Values& along, std::int64_t cells_across = 1) {
  const Values across = edges(cells_across);
  return {.mesh = {axis == 0 ? along : across, axis == 1 ? along : across, axis == 2 ? along : Values{}}};
}

inline Problem open(Problem problem) {
  problem.boundary.fill(Boundary::outflow);
  return problem;
}

/// f(centre, volume) for each cell, in the order [z][y][x].
inline Values by_cell(const Mesh& mesh, const std::function<double(const Vector&, double)>& f) {
  const Values z = mesh.z.empty() ? Values{0.0, 1.0} : mesh.z;
  Values values;
  for (std::size_t k = 1; k < z.size(); ++k) {
    for (std::size_t j = 1; j < mesh.y.size(); ++j) {
      for (std::size_t i = 1; i < mesh.x.size(); ++i) {
        values.push_back(f({(mesh.x[i - 1] + mesh.x[i]) / 2, (mesh.y[j - 1] + mesh.y[j]) / 2, (z[k - 1] + z[k]) / 2},
                           (mesh.x[i] - mesh.x[i - 1]) * (mesh.y[j] - mesh.y[j - 1]) * (z[k] - z[k - 1])));
      }
    }
  }
  return values;
}

class Tank : public Solver {
 public:
  /// `flow` is called once for each cell.
  Tank(const Problem& problem, const Flow& flow, const Options& options = test_options())
      : Solver(problem, options), mesh_(problem.mesh) {
    std::vector<Values> columns(5 + problem.materials.size());
    by_cell(mesh_, [&](const Vector& at, double /*volume*/) {
      const Point point = flow(at);
      Values row{point.density, point.pressure, point.velocity[0], point.velocity[1], point.velocity[2]};
      for (const double fraction : point.fractions) row.push_back(fraction);
      for (std::size_t n = 0; n < columns.size(); ++n) columns[n].push_back(row.at(n));
      return 0.0;
    });
    State state{.density = cells(columns[0]), .pressure = cells(columns[1])};
    for (int axis = 0; axis < mesh_.dimensions(); ++axis) state.velocity[axis] = cells(columns[2 + axis]);
    for (std::size_t n = 5; n < columns.size(); ++n) state.fractions.push_back(cells(columns[n]));
    set_state(state);
  }

  [[nodiscard]] CellArray<const double> cells(const Values& values) const { return cell_array(values.data(), mesh_); }

  template <class... Which>
  [[nodiscard]] Values read(Which... which) const {
    Values values(mesh_.cell_count());
    get(which..., cell_array(values.data(), mesh_));
    return values;
  }

  /// The integral of the error's size.
  [[nodiscard]] double error(const Values& found, const std::function<double(const Vector&)>& exact) const {
    double sum = 0.0;
    std::size_t cell = 0;
    by_cell(mesh_,
            [&](const Vector& at, double volume) { return sum += volume * std::abs(found[cell++] - exact(at)); });
    return sum;
  }

 private:
  Mesh mesh_;
};

inline Quantity velocity_along(int axis) {
  return static_cast<Quantity>(static_cast<int>(Quantity::velocity_x) + axis);
}
inline double energy_of(const Totals& totals) { return totals.internal_energy + totals.kinetic_energy; }

/// The greatest distance of any value from `expected`. NaN counts as far.
inline double spread(const Values& values, double expected) {
  double most = 0.0;
  for (const double value : values) most = std::isnan(value) ? infinity : std::max(most, std::abs(value - expected));
  return most;
}

}  // namespace neutral::hydro::test
