#include "mesh/shapes.h"

#include <fmt/core.h>

#include "neutral/limits.h"
#include "solver/require.h"

namespace neutral::core {
namespace {

void validate(const std::string& key, const Box& box, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!(box.lower[axis] < box.upper[axis])) {
      throw InputError(key + (std::isnan(box.lower[axis]) ? ".lower" : ".upper"),
                       fmt::format("the box runs from {} to {} along {}. Its upper corner must be above its lower.",
                                   box.lower[axis], box.upper[axis], axis_names[axis]));
    }
  }
}

void validate(const std::string& key, const Sphere& sphere, int dimensions) {
  require_point(key + ".sphere.centre", sphere.centre, dimensions);
  require_positive(key + ".sphere.radius", sphere.radius);
}

void validate(const std::string& key, const Cylinder& cylinder, int dimensions) {
  require_point(key + ".cylinder.centre", cylinder.centre, dimensions);
  require_positive(key + ".cylinder.radius", cylinder.radius);
  require_direction(key + ".cylinder.axis", cylinder.axis);
  if (cylinder.length != infinity) require_positive(key + ".cylinder.length", cylinder.length);
}

}  // namespace

void validate_mesh(const Mesh& mesh) {
  double cells = 1.0;
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const std::string key = fmt::format("mesh.{}", axis_names[axis]);
    require_rising(key, mesh.edges(axis));
    require_resolved(key, mesh.edges(axis));
    require_count(key + ".cells", mesh.shape()[axis], 1, limits::cells_per_axis);
    cells *= static_cast<double>(mesh.shape()[axis]);
  }
  if (cells > static_cast<double>(limits::cells)) {
    throw InputError("mesh", fmt::format("has {:.0f} cells. The limit is {}.", cells, limits::cells));
  }
}

void validate_shape(const std::string& key, const decltype(Region::shape)& shape, int dimensions) {
  std::visit([&](const auto& held) { validate(key, held, dimensions); }, shape);
}

void require_point(const std::string& key, const Vector& point, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) require_finite(key, point[axis]);
}

void require_in_mesh(const std::string& key, const Vector& point, const Mesh& mesh) {
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const auto& edges = mesh.edges(axis);
    if (point[axis] >= edges.front() && point[axis] <= edges.back()) continue;
    throw InputError(key,
                     fmt::format("has {} = {}, outside the mesh, which runs from {} to {}. A source must lie within "
                                 "the mesh or on its faces.",
                                 axis_names[axis], point[axis], edges.front(), edges.back()));
  }
}

void require_direction(const std::string& key, const Vector& vector) {
  require_point(key, vector, 3);
  if (vector == Vector{}) throw InputError(key, "is [0, 0, 0]. A direction must have a length.");
}

Tile cells_in(const Mesh& mesh, const Box& box) {
  Tile tile{{0, 0, 0}, {1, 1, 1}};
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const auto centres_below = [&](double limit) {
      const auto& edges = mesh.edges(axis);
      const auto is_below = [&](const double& edge) { return centre_of(edges, &edge - edges.data()) < limit; };
      return std::partition_point(edges.begin(), edges.end() - 1, is_below) - edges.begin();
    };
    tile.first[axis] = centres_below(box.lower[axis]);
    tile.size[axis] = centres_below(box.upper[axis]) - tile.first[axis];
  }
  return tile;
}

}  // namespace neutral::core
