#pragma once

#include <array>

namespace neutral::core {

/// The mesh as a flight sees it: boxes of one material, found by leaving out each plane across which nothing changes.
struct TerrainView {
  /// For each axis, the first and the last cell of each cell's box: [cell][2]. Null if one box spans the axis.
  std::array<const double*, 3> box_ends{};
  /// Density varies within boxes, so a flight must sum it cell by cell, unless a bound shows that it cannot collide.
  bool rough = false;
  double greatest_density = 0.0;
  double greatest_attenuation = 0.0;  ///< 1/m, of any cell at any energy; 0 if there is only one material
};

}  // namespace neutral::core
