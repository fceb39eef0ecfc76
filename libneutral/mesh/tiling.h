#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "neutral/problem.h"

namespace neutral::core {

using Index3 = std::array<std::int64_t, 3>;

constexpr std::int64_t cell_count(const Index3& shape) { return shape[0] * shape[1] * shape[2]; }

/// The cell at an index of an array in the order [z][y][x].
constexpr Index3 cell_at(const Index3& shape, std::int64_t index) {
  const std::int64_t row = index / shape[0];
  return {index % shape[0], row % shape[1], row / shape[1]};
}

/// A box of cells.
struct Tile {
  Index3 first{};
  Index3 size{};
};

/// Cuts a mesh into tiles of equal sides, each a power of two, and cut short at the mesh's upper faces.
struct Tiling {
  /// The rounding error of a walk across a tile grows as the square of its side.
  static constexpr std::int64_t longest_side = 2048;

  Index3 shape{};
  Index3 side{1, 1, 1};
  Index3 tiles{};

  Tiling() = default;
  Tiling(const Index3& cells, const Index3& sides) : shape(cells), side(sides) {
    for (int axis = 0; axis < 3; ++axis) tiles[axis] = (shape[axis] + side[axis] - 1) / side[axis];
  }

  /// Tiles are as near to cubes as the mesh allows, and no larger than `most_cells` unless the whole mesh fits in
  /// `whole_cells`.
  Tiling(const Mesh& mesh, std::int64_t most_cells, std::int64_t whole_cells) : shape(mesh.shape()) {
    const auto filled = [&](int axis) { return std::min(side[axis], shape[axis]); };
    const std::int64_t limit = mesh.cell_count() <= whole_cells ? 2 * whole_cells : most_cells;
    for (int axis = 0, full = 0; full < 3; axis = (axis + 1) % 3) {
      const bool grows =
          side[axis] < std::min(shape[axis], longest_side) && 2 * filled(0) * filled(1) * filled(2) <= limit;
      full = grows ? 0 : full + 1;
      if (grows) side[axis] *= 2;
    }
    *this = Tiling(shape, side);
  }

  [[nodiscard]] std::int64_t count() const { return tiles[0] * tiles[1] * tiles[2]; }
  [[nodiscard]] std::int64_t cells() const { return cell_count(shape); }

  [[nodiscard]] constexpr Tile tile(std::int64_t index) const {
    Tile tile;
    for (int axis = 0; axis < 3; ++axis) {
      tile.first[axis] = index % tiles[axis] * side[axis];
      tile.size[axis] = std::min(side[axis], shape[axis] - tile.first[axis]);
      index /= tiles[axis];
    }
    return tile;
  }

  [[nodiscard]] constexpr std::int64_t index_of(const Index3& cell) const {
    return cell[0] + shape[0] * (cell[1] + shape[1] * cell[2]);
  }
};

/// A tiling as kernels read it.
struct TileGrid {
  std::array<double, 3> side;
  std::array<double, 3> inverse_side;
  std::array<double, 3> stride;

  static TileGrid of(const Tiling& tiling) {
    TileGrid grid{};
    for (int axis = 0; axis < 3; ++axis) {
      grid.side[axis] = static_cast<double>(tiling.side[axis]);
      grid.inverse_side[axis] = 1.0 / grid.side[axis];
      grid.stride[axis] = axis == 0 ? 1.0 : grid.stride[axis - 1] * static_cast<double>(tiling.tiles[axis - 1]);
    }
    return grid;
  }
};

/// Calls visit(first cell) for each row of cells along x.
template <class Visit>
void for_each_row(const Tile& tile, const Visit& visit) {
  for (std::int64_t k = 0; k < tile.size[2]; ++k) {
    for (std::int64_t j = 0; j < tile.size[1]; ++j) visit(Index3{tile.first[0], tile.first[1] + j, tile.first[2] + k});
  }
}

}  // namespace neutral::core
