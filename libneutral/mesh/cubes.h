#pragma once

// Around a curved surface nearly every plane has a change somewhere, and boxes between planes shrink to single cells.
// Cubes then serve: the mesh is halved again and again along every axis, until nothing changes within a part.

#include <array>
#include <cstdint>

#include "mesh/fillings.h"

namespace neutral::core {

/// How many cubes of this side cover a mesh, along each axis.
constexpr Index3 cubes_of(const Index3& shape, std::int64_t side) {
  return {(shape[0] + side - 1) / side, (shape[1] + side - 1) / side, (shape[2] + side - 1) / side};
}

/// Finds TerrainView::cube_sides in passes. The cubes of a pass may be taken in any order, on a CPU or a GPU.
struct CubeSurvey {
  static constexpr std::int64_t longest_side = 1024;

  Fillings fillings;
  Change ends_cube;                                 ///< any of these bits
  std::array<const std::uint8_t*, 3> zone_edges{};  ///< whether a zone begins or ends at the plane below each cell
  std::uint16_t* sides = nullptr;

  /// Calls pass(side, joins, cubes along each axis) for each pass, in order.
  template <class Pass>
  void for_each_pass(const Pass& pass) const {
    const Index3& shape = fillings.cells.shape;
    std::int64_t side = 1;
    while (side < longest_side && cell_count(cubes_of(shape, side)) > 1) {
      side *= 2;
      pass(side, true, cubes_of(shape, side));
    }
    for (; side > 2; side /= 2) pass(side, false, cubes_of(shape, side));
  }

  /// A pass that joins marks a cube's first brick if its parts are all alike. The others hand that on to the rest.
  constexpr void take(std::int64_t side, bool joins, const Index3& place) const {
    const Index3 first{place[0] * side, place[1] * side, place[2] * side};
    std::uint16_t& own = side_at(first);
    if (joins && side == 2) own = 1;
    if (joins ? own < side / 2 : own < side) return;
    const Filling filling = fillings.at(fillings.cells.index_of(first));
    for (int part = 1; part < 8; ++part) {
      Index3 cell = first;
      bool inside = true;
      bool cut = false;
      for (int axis = 0; axis < 3; ++axis) {
        if ((part >> axis & 1) == 0) continue;
        cell[axis] += side / 2;
        inside = inside && cell[axis] < fillings.cells.shape[axis];
        cut = cut || (inside && zone_edges[axis][cell[axis]] != 0);
      }
      if (!inside) continue;
      if (!joins) {
        side_at(cell) = own;
      } else if (cut || (side > 2 && side_at(cell) < side / 2) ||
                 (fillings.change(filling, fillings.at(fillings.cells.index_of(cell))) & ends_cube) != 0) {
        return;
      }
    }
    if (joins) own = static_cast<std::uint16_t>(side);
  }

 private:
  [[nodiscard]] constexpr std::uint16_t& side_at(const Index3& cell) const {
    const Index3 bricks = cubes_of(fillings.cells.shape, 2);
    return sides[cell[0] / 2 + bricks[0] * (cell[1] / 2 + bricks[1] * (cell[2] / 2))];
  }
};

}  // namespace neutral::core
