#pragma once

// Meshes, positions and shapes, as every program's deck gives them. Faults are thrown as BadInput.

#include "neutral/io/hdf5.h"
#include "neutral/io/node.h"
#include "neutral/names.h"

namespace neutral::io {

using Shape = decltype(Region::shape);

/// The edges of a [mesh] table.
Mesh read_mesh(const Node& node);
Extents extents_of(const Mesh& mesh);

/// The members of a table of faces, such as [boundary]. It refuses those of z on a 2D mesh.
std::vector<std::pair<Face, Node>> read_faces(const std::optional<Node>& table, const Mesh& mesh);

/// A coordinate for each of the mesh's axes.
Vector read_position(const Node& node, const Mesh& mesh);
/// Three numbers, on any mesh.
Vector read_direction(const Node& node);

/// A region's lower and upper, sphere or cylinder. With none of them it is the whole mesh.
Shape read_shape(const Node& region, const Mesh& mesh);

template <class Enum>
Names names_list() {
  return {names_of<Enum>.begin(), names_of<Enum>.end()};
}

template <class Enum>
Enum read_name(const Node& node) {
  return static_cast<Enum>(node.choice(names_list<Enum>()));
}

}  // namespace neutral::io
