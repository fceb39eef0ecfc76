#pragma once

#include <array>
#include <cstdint>

#include "neutral/limits.h"

namespace neutral::core {

/// The mesh as a flight sees it: boxes of one material, found by leaving out each plane across which nothing changes.
struct TerrainView {
  /// For each axis, the first and the last cell of each cell's box: [cell][2]. Null if one box spans the axis.
  std::array<const double*, 3> box_ends{};
  /// For each brick of 2 x 2 x 2 cells, in the order [z][y][x], the side of its cube (mesh/cubes.h). A flight takes
  /// that as its box where the planes' is thinner. Null if the planes are good enough.
  const std::uint16_t* cube_sides = nullptr;
  std::array<double, 3> brick_stride{};
  /// Density varies within boxes, so a flight must sum it cell by cell, unless a bound shows that it cannot collide.
  bool rough = false;
  bool weighs_tracks = false;  ///< it is rough, and some zone needs the mean density along each track
  double greatest_density = 0.0;
  double greatest_attenuation = 0.0;  ///< 1/m, of any cell at any energy; 0 if there is only one material
};

/// Those two bounds. A flight that may go on to another rank needs the whole mesh's.
using Greatest = std::array<double, 2>;
/// For cells that have not been surveyed.
inline constexpr Greatest unbounded{limits::magnitude, limits::magnitude};

}  // namespace neutral::core
