#include "neutral/io/geometry.h"

#include <fmt/format.h>

#include "neutral/error.h"
#include "neutral/io/text.h"
#include "neutral/limits.h"

namespace neutral::io {
namespace {

std::int64_t count_cells(const Node& axis) {
  if (axis.is_list()) return std::ssize(std::get<Value::Array>(axis.value().data)) - 1;
  if (!axis.is_table()) axis.must_be("{ from = ..., to = ..., cells = ... }, or a list of edges");
  axis.allow({"from", "to", "cells"});
  return axis.at("cells").count(1, limits::cells_per_axis);
}

std::vector<double> read_edges(const Node& axis) {
  if (axis.is_list()) {
    // The solver would take an empty z for a 2D mesh.
    if (count_cells(axis) < 1) axis.must_be("a list of at least 2 edges");
    return axis.numbers();
  }
  const double from = axis.at("from").finite();
  const double to = axis.at("to").finite();
  if (to <= from) axis.at("to").must_be(fmt::format("above \"from\", which is {}", from));
  try {
    return even_edges(from, to, count_cells(axis));
  } catch (const InputError& error) {
    axis.fail(error.reason());
  }
}

Vector read_vector(const Node& node, std::size_t size, std::string_view wanted) {
  const std::vector<double> numbers = node.numbers();
  if (numbers.size() != size) node.must_be(wanted);
  return {numbers[0], numbers[1], size == 3 ? numbers[2] : 0.0};
}

Cylinder read_cylinder(const Node& node, const Mesh& mesh) {
  node.allow({"centre", "radius", "axis", "length"});
  Cylinder cylinder{read_position(node.at("centre"), mesh), node.at("radius").number()};
  if (const auto axis = node.find("axis"); axis && axis->is_text()) {
    cylinder.axis = {};
    cylinder.axis.at(axis->choice({"x", "y", "z"})) = 1.0;
  } else if (axis) {
    cylinder.axis = read_direction(*axis);
  }
  cylinder.length = node.number_or("length", cylinder.length);
  return cylinder;
}

}  // namespace

Vector read_position(const Node& node, const Mesh& mesh) {
  return mesh.dimensions() == 3 ? read_vector(node, 3, "[x, y, z], since the mesh is 3D")
                                : read_vector(node, 2, "[x, y], since the mesh has no z");
}

Vector read_direction(const Node& node) { return read_vector(node, 3, "three numbers, on a 2D mesh too"); }

Mesh read_mesh(const Node& node) {
  node.allow({"x", "y", "z"});
  double cells = 1.0;
  for (const Node& axis : node.members()) cells *= static_cast<double>(count_cells(axis));
  if (cells > limits::cells) {
    node.fail(
        fmt::format("has {:g} cells, whose densities and tallies alone would need {} of memory. The limit is {:g}.",
                    cells, format_bytes(cells * 2 * sizeof(double)), static_cast<double>(limits::cells)));
  }
  Mesh mesh{read_edges(node.at("x")), read_edges(node.at("y"))};
  if (const auto z = node.find("z")) mesh.z = read_edges(*z);
  return mesh;
}

Shape read_shape(const Node& region, const Mesh& mesh) {
  region.exclude({"lower", "upper"}, {"sphere", "cylinder"});
  region.exclude({"sphere"}, {"cylinder"});
  if (const auto sphere = region.find("sphere")) {
    sphere->allow({"centre", "radius"});
    return Sphere{read_position(sphere->at("centre"), mesh), sphere->at("radius").number()};
  }
  if (const auto cylinder = region.find("cylinder")) return read_cylinder(*cylinder, mesh);
  if (region.find("lower") || region.find("upper")) {
    return Box{read_position(region.at("lower"), mesh), read_position(region.at("upper"), mesh)};
  }
  Box whole;
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    whole.lower.at(axis) = mesh.edges(axis).front();
    whole.upper.at(axis) = mesh.edges(axis).back();
  }
  return whole;
}

std::vector<std::pair<Face, Node>> read_faces(const std::optional<Node>& table, const Mesh& mesh) {
  std::vector<std::pair<Face, Node>> faces;
  if (!table) return faces;
  table->allow(names_list<Face>());
  for (const Node& side : table->members()) {
    faces.emplace_back(from_name<Face>(side.name()).value_or(Face{}), side);
    if (faces.back().first >= Face::z_min && mesh.dimensions() == 2) side.fail("a mesh without z has no such face.");
  }
  return faces;
}

Extents extents_of(const Mesh& mesh) {
  const auto shape = mesh.shape();
  return {shape.rend() - mesh.dimensions(), shape.rend()};
}

}  // namespace neutral::io
