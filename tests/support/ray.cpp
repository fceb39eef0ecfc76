#include "support/ray.h"

#include <algorithm>
#include <cmath>

#include "support/problems.h"

namespace neutral::test {
namespace {

struct Crossing {
  long double distance = 0.0;
  int axis = 0;
  std::int64_t next_cell = 0;
  std::optional<Face> exit;
};

struct AxisWalk {
  std::int64_t first_cell = 0;
  double end = 0.0;
};

AxisWalk walk_axis(const Mesh& mesh, const Ray& ray, int axis, std::vector<Crossing>& crossings) {
  const std::vector<double>& edges = mesh.edges(axis);
  const std::int64_t last = std::ssize(edges) - 2;
  long double cosine = unit(ray.along)[axis];
  long double at = ray.from[axis];
  const auto above = cosine < 0 ? std::lower_bound(edges.begin(), edges.end(), ray.from[axis])
                                : std::upper_bound(edges.begin(), edges.end(), ray.from[axis]);
  const std::int64_t first_cell = std::clamp<std::int64_t>(above - edges.begin() - 1, 0, last);
  if (cosine == 0) return {first_cell, ray.from[axis]};

  // `at` and `flown` are those of the last reflection, so that rounding does not grow with each cell.
  long double flown = 0.0;
  for (std::int64_t cell = first_cell;;) {
    const int side = cosine > 0 ? 1 : 0;
    const long double distance = flown + (edges[cell + side] - at) / cosine;
    if (distance >= ray.length) return {first_cell, static_cast<double>(at + cosine * (ray.length - flown))};
    if (cell != side * last) {
      cell += 2 * side - 1;
    } else if (mesh.boundary[2 * axis + side] == Boundary::reflective) {
      at = edges[cell + side];
      flown = distance;
      cosine = -cosine;
    } else {
      crossings.push_back({distance, axis, cell, static_cast<Face>(2 * axis + side)});
      return {first_cell, edges[cell + side]};
    }
    crossings.push_back({distance, axis, cell, std::nullopt});
  }
}

testing::AssertionResult ends_true(const Outcome& outcome, const Path& path, double tolerance) {
  if (path.exit) {
    const double leaked = leakage_through(outcome.totals, *path.exit).mean;
    if (std::abs(leaked - 1.0) < 1e-12) return testing::AssertionSuccess();
    return testing::AssertionFailure() << leaked << " leaks through " << name(*path.exit);
  }
  if (outcome.census.empty()) return testing::AssertionFailure() << "nothing reaches census";
  const Vector& end = outcome.census.front().position;
  return all_close({end.begin(), end.end()}, {path.end.begin(), path.end.end()}, tolerance) << " in the last position";
}

}  // namespace

Path trace(const Mesh& mesh, const Ray& ray) {
  Path path;
  std::vector<Crossing> crossings;
  Shape cell{};
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const AxisWalk walk = walk_axis(mesh, ray, axis, crossings);
    cell[axis] = walk.first_cell;
    path.end[axis] = walk.end;
  }
  // Being stable, the sort crosses a corner in x, then y, then z.
  std::stable_sort(crossings.begin(), crossings.end(),
                   [](const Crossing& a, const Crossing& b) { return a.distance < b.distance; });

  const Shape shape = mesh.shape();
  long double flown = 0.0;
  const auto fly_to = [&](long double distance) {
    path.segments.push_back(
        {cell[0] + shape[0] * (cell[1] + shape[1] * cell[2]), static_cast<double>(distance - flown)});
    flown = distance;
  };
  for (const Crossing& crossing : crossings) {
    fly_to(crossing.distance);
    ++path.facets;
    path.exit = crossing.exit;
    if (path.exit) return path;
    cell[crossing.axis] = crossing.next_cell;
  }
  fly_to(ray.length);
  return path;
}

testing::AssertionResult flies_true(const Mesh& mesh, const Ray& ray, const Options& options, double tolerance) {
  const std::vector<double> density = scrambled(mesh.cell_count(), thin, 10 * thin);
  const Problem problem = filled(mesh, point_pulse(ray.from, Beam{ray.along}), OneSpeed{0.0, 1.0}, by_cell(density));
  const Outcome outcome = run(problem, options, time_to_fly(ray.length));
  const Path path = trace(mesh, ray);

  if (outcome.steps[0].facets != path.facets * options.particles) {
    return testing::AssertionFailure() << outcome.steps[0].facets << " facets, not " << path.facets * options.particles;
  }
  std::vector<double> length(density.size());
  std::vector<double> deposit(density.size());
  for (const Path::Segment& segment : path.segments) {
    length[segment.cell] += segment.length;
    deposit[segment.cell] += segment.length * density[segment.cell] * mev;
  }
  std::vector<double> found = outcome.fluence.mean;
  const std::vector<Box> boxes = cell_boxes(mesh);
  for (std::size_t cell = 0; cell < found.size(); ++cell) found[cell] *= volume(boxes[cell]);

  if (auto result = all_close(found, length, tolerance); !result) return result << " in the track lengths";
  if (auto result = all_close(outcome.deposition.mean, deposit, tolerance); !result) return result << " in deposition";
  return ends_true(outcome, path, tolerance);
}

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector unit(const Vector& vector) {
  const double length = std::sqrt(dot(vector, vector));
  return {vector[0] / length, vector[1] / length, vector[2] / length};
}

double azimuth(const Vector& direction, const Vector& axis) {
  const auto cross = [](const Vector& a, const Vector& b) {
    return Vector{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  };
  const Vector first = unit(cross(axis, {0.3, -0.5, 0.7}));
  return std::atan2(dot(direction, unit(cross(axis, first))), dot(direction, first));
}

}  // namespace neutral::test
