#pragma once

#include <array>
#include <cstdint>

#include "neutral/limits.h"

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

/// Those two bounds. A flight that may go on to another rank needs the whole mesh's.
using Greatest = std::array<double, 2>;
/// For cells that have not been surveyed.
inline constexpr Greatest unbounded{limits::magnitude, limits::magnitude};

/// How two neighbouring cells differ. A change of `kind` always ends a box.
enum class Change : std::uint8_t { none, density, kind };

/// What a survey reads of a cell.
struct Filling {
  std::uint16_t material;  ///< 0 everywhere if there is only one
  double density;
  double attenuation;  ///< 1/m, the greatest at any energy
  bool mixed;
};

constexpr Change change_between(const Filling& one, const Filling& other, double opaque_attenuation) {
  if (one.material != other.material || one.mixed) return Change::kind;
  const double opaque = 0.5 * opaque_attenuation;  // with room for rounding
  if (one.attenuation > opaque || other.attenuation > opaque) return Change::kind;
  return one.density == other.density ? Change::none : Change::density;
}

}  // namespace neutral::core
