#pragma once

// The cells that a region holds, and the rules for meshes and shapes. The decks of all the programs go by these.

#include <cmath>
#include <string>

#include "mesh/tiling.h"

namespace neutral::core {

inline constexpr std::string_view axis_names = "xyz";

void validate_mesh(const Mesh& mesh);
void validate_shape(const std::string& key, const decltype(Region::shape)& shape, int dimensions);
void require_point(const std::string& key, const Vector& point, int dimensions);
/// A face counts as within.
void require_in_mesh(const std::string& key, const Vector& point, const Mesh& mesh);
void require_direction(const std::string& key, const Vector& vector);

/// The cells whose centres are in a box.
Tile cells_in(const Mesh& mesh, const Box& box);

inline double centre_of(const std::vector<double>& edges, std::int64_t cell) {
  return 0.5 * (edges[cell] + edges[cell + 1]);
}

inline Vector unit_axis(const Cylinder& cylinder) {
  const auto& [u, v, w] = cylinder.axis;
  const double length = std::hypot(u, v, w);
  return {u / length, v / length, w / length};
}

inline Box around(const Vector& centre, const Vector& reach) {
  constexpr double margin = 1.0 + 1e-9;
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.lower[axis] = centre[axis] - margin * reach[axis];
    box.upper[axis] = centre[axis] + margin * reach[axis];
  }
  return box;
}

inline Box bounds_of(const Box& box) { return box; }
inline Box bounds_of(const Sphere& sphere) {
  return around(sphere.centre, {sphere.radius, sphere.radius, sphere.radius});
}
inline Box bounds_of(const Cylinder& cylinder) {
  Vector reach = unit_axis(cylinder);
  for (double& part : reach) part = cylinder.radius + (part == 0.0 ? 0.0 : 0.5 * cylinder.length * std::abs(part));
  return around(cylinder.centre, reach);
}

inline Vector offset_from(const Vector& centre, const Mesh& mesh, const Index3& cell) {
  Vector offset{};
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    offset[axis] = centre_of(mesh.edges(axis), cell[axis]) - centre[axis];
  }
  return offset;
}

inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// Whether a shape holds a cell that is within its bounds.
inline auto test_for(const Box& /*box*/, const Mesh& /*mesh*/) {
  return [](const Index3& /*cell*/) { return true; };
}
inline auto test_for(const Sphere& sphere, const Mesh& mesh) {
  return [&](const Index3& cell) {
    const Vector offset = offset_from(sphere.centre, mesh, cell);
    return dot(offset, offset) < sphere.radius * sphere.radius;
  };
}
inline auto test_for(const Cylinder& cylinder, const Mesh& mesh) {
  return [&, along = unit_axis(cylinder)](const Index3& cell) {
    Vector offset = offset_from(cylinder.centre, mesh, cell);
    const double height = dot(offset, along);
    for (int axis = 0; axis < 3; ++axis) offset[axis] -= height * along[axis];
    return 2.0 * std::abs(height) < cylinder.length && dot(offset, offset) < cylinder.radius * cylinder.radius;
  };
}

}  // namespace neutral::core
