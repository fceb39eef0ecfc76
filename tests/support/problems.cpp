#include "support/problems.h"

#include <cmath>
#include <memory>
#include <numeric>
#include <random>
#include <utility>

namespace neutral::test {
namespace {

// CODATA 2018.
constexpr double light_speed = 299'792'458.0;
constexpr double neutron_mass_ev = 939.56542052e6;
constexpr double neutron_mass_kg = 1.67492749804e-27;

std::vector<double> make_edges(double from, double to, std::int64_t cells, Spacing spacing) {
  if (spacing == Spacing::even) return even_edges(from, to, cells);
  std::vector<double> edges = scrambled(cells + 1, 1.0, 5.0);
  edges.front() = 0.0;
  std::partial_sum(edges.begin(), edges.end(), edges.begin());
  const double sum = edges.back();
  for (double& edge : edges) edge = from + (to - from) * (edge / sum);
  edges.back() = to;
  return edges;
}

/// A jagged cross section from 1 keV to 20 MeV.
Table jagged_table(std::int64_t points, double low_barns, double high_barns) {
  Table table{make_edges(std::log(1e3), std::log(20 * mev), points - 1, Spacing::uneven),
              scrambled(points, low_barns, high_barns)};
  for (double& energy : table.energy_ev) energy = std::exp(energy);
  return table;
}

}  // namespace

double speed(double energy_ev) {
  const double kinetic = energy_ev / neutron_mass_ev;
  return light_speed * std::sqrt(kinetic * (kinetic + 2.0)) / (kinetic + 1.0);
}

double time_to_fly(double metres) { return metres / speed(mev); }

double density_of_unit_barn(double mass_ratio) { return mass_ratio * neutron_mass_kg * 1e28; }

Mesh make_mesh(const Box& box, const Shape& shape, Boundary all_faces, Spacing spacing) {
  const auto edges = [&](int axis) { return make_edges(box.lower[axis], box.upper[axis], shape[axis], spacing); };
  Mesh mesh{.x = edges(0), .y = edges(1)};
  if (shape[2] > 0) mesh.z = edges(2);
  std::fill_n(mesh.boundary.begin(), 2 * mesh.dimensions(), all_faces);
  return mesh;
}

Mesh slab(std::vector<double> x_edges) {
  Mesh mesh{.x = std::move(x_edges), .y = {0.0, 1.0}};
  set_boundary(mesh, Face::y_min, Boundary::reflective);
  set_boundary(mesh, Face::y_max, Boundary::reflective);
  return mesh;
}

Mesh infinite_medium() { return make_mesh({{-1e4, -1e4, -1e4}, {1e4, 1e4, 1e4}}, {1, 1, 1}, Boundary::reflective); }

void set_boundary(Mesh& mesh, Face face, Boundary boundary) { mesh.boundary[static_cast<int>(face)] = boundary; }

std::string describe(const Mesh& mesh) {
  std::string text = "mesh";
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const std::vector<double>& edges = mesh.edges(axis);
    const std::int64_t cells = mesh.shape()[axis];
    text += " " + std::to_string(cells) + (edges == even_edges(edges.front(), edges.back(), cells) ? "" : " uneven");
  }
  return text + " from x = " + std::to_string(mesh.x.front());
}

Box extent(const Mesh& mesh) {
  Box box;
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    box.lower[axis] = mesh.edges(axis).front();
    box.upper[axis] = mesh.edges(axis).back();
  }
  return box;
}

Box layer(const Mesh& mesh, double x_from, double x_to) {
  Box box = extent(mesh);
  box.lower[0] = x_from;
  box.upper[0] = x_to;
  return box;
}

std::vector<Box> cell_boxes(const Mesh& mesh) {
  const std::vector<double> z = mesh.dimensions() == 3 ? mesh.z : std::vector{-0.5, 0.5};
  std::vector<Box> boxes;
  for (std::size_t k = 1; k < z.size(); ++k) {
    for (std::size_t j = 1; j < mesh.y.size(); ++j) {
      for (std::size_t i = 1; i < mesh.x.size(); ++i) {
        boxes.push_back({{mesh.x[i - 1], mesh.y[j - 1], z[k - 1]}, {mesh.x[i], mesh.y[j], z[k]}});
      }
    }
  }
  return boxes;
}

double volume(const Box& box) {
  return (box.upper[0] - box.lower[0]) * (box.upper[1] - box.lower[1]) * (box.upper[2] - box.lower[2]);
}

std::vector<double> scrambled(std::int64_t count, double low, double high) {
  std::mt19937 bits(count);
  std::vector<double> values(count);
  for (double& value : values) value = low * std::pow(high / low, std::ldexp(bits(), -32));
  return values;
}

CellValues by_cell(std::vector<double> values) {
  return std::make_shared<const std::vector<double>>(std::move(values));
}

Source pulse(const Box& box, const Direction& direction) { return {box, mev, direction, Pulse{}}; }

Source point_pulse(const Vector& point, const Direction& direction) { return pulse({point, point}, direction); }

Problem empty(const Mesh& mesh, const Source& source) {
  return {.mesh = mesh, .sources = {source}, .tallies = {.scores = {Score::energy_deposition, Score::fluence}}};
}

Problem filled(const Mesh& mesh, const Source& source, const Makeup& makeup,
               const std::variant<double, CellValues>& density) {
  Problem problem = empty(mesh, source);
  add_region(problem, extent(mesh), makeup, density);
  return problem;
}

void add_region(Problem& problem, const std::variant<Box, Sphere, Cylinder>& shape, const Makeup& makeup,
                const std::variant<double, CellValues>& density) {
  const std::string material = "m" + std::to_string(problem.materials.size());
  problem.materials.push_back({material, makeup});
  problem.regions.push_back({shape, material, density});
}

Problem medley(Physics physics, const Shape& shape, Spacing spacing) {
  Mesh mesh = make_mesh({{-0.3, 0.1, 0.0}, {0.7, 0.9, 0.6}}, shape, Boundary::reflective, spacing);
  set_boundary(mesh, Face::x_max, Boundary::vacuum);
  const Component light{2.0, 2.0, jagged_table(300, 2.0, 9.0), jagged_table(41, 0.1, 1.0)};
  const Component heavy{1.0, 56.0, jagged_table(1000, 1.0, 20.0), 0.7};

  Problem problem = filled(mesh, pulse({{-0.2, 0.2, 0.1}, {0.3, 0.6, 0.5}}), Mixture{heavy},
                           by_cell(scrambled(mesh.cell_count(), 10.0, 2000.0)));
  add_region(problem, layer(mesh, -0.3, -0.1), Mixture{heavy}, 40.0);
  add_region(problem, layer(mesh, 0.45, 0.6), Mixture{light}, thin);
  problem.regions.push_back({Box{{-0.3, 0.7, 0.0}, {0.2, 0.9, 0.6}}, "void"});
  if (physics == Physics::miniapp) return problem;

  add_region(problem, Sphere{{0.15, 0.4, 0.3}, 0.2}, Mixture{light, heavy}, 4000.0);
  add_region(problem, Cylinder{{0.35, 0.75, 0.3}, 0.12}, OneSpeed{9.0, 2.0});
  problem.sources.push_back({layer(mesh, 0.7, 0.7), Histogram{{2e3, 1e4, 2 * mev}, {1.0, 2.0}}, Cosine{{-1, 0, 0}},
                             Rate{.rate = 0.7 / medley_step, .start = 0.5 * medley_step, .stop = 2.5 * medley_step}});
  problem.sources.push_back({Box{{0.0, 0.5, 0.3}, {0.0, 0.5, 0.3}}, Gaussian{14 * mev, 0.2 * mev}, Beam{{1, 1, 0}},
                             Pulse{.neutrons = 0.3, .time = 1.2 * medley_step}});
  return problem;
}

}  // namespace neutral::test
