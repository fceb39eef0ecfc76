#pragma once

// How neighbouring cells differ, as a survey of the terrain sees them on a CPU or a GPU.

#include <cstdint>

#include "mesh/cells.h"

namespace neutral::core {

/// A set of the bits below.
using Change = std::uint32_t;
namespace change {
inline constexpr Change density = 1;
inline constexpr Change kind = 2;  ///< always ends a box
}  // namespace change

struct Filling {
  std::uint16_t material;  ///< 0 everywhere if there is only one
  double density;
  double attenuation;  ///< 1/m, the greatest at any energy
};

struct Fillings {
  CellsView cells;
  const double* greatest_totals;  ///< of each material
  bool one_material;
  double opaque_attenuation;

  [[nodiscard]] constexpr Filling at(std::int64_t index) const {
    const std::uint16_t material = one_material ? 0 : cells.material[index];
    return {material, cells.density[index], cells.density[index] * greatest_totals[material]};
  }

  [[nodiscard]] constexpr Change change(const Filling& one, const Filling& other) const {
    if (one.material != other.material || one.material == cells.mixed_material()) return change::kind;
    const double opaque = 0.5 * opaque_attenuation;  // with room for rounding
    if (one.attenuation > opaque || other.attenuation > opaque) return change::kind;
    return one.density == other.density ? 0 : change::density;
  }
};

}  // namespace neutral::core
