#pragma once

// What a cell holds, and where.

#include "fields/array.h"

namespace neutral::hydro {

using fields::Index;
using fields::Shape;

/// A stiffened gas, as rho e = heat p + offset. Both numbers of a mixture are means by volume, which is what keeps the
/// pressure even across a moving contact (Allaire, Clerc and Kokh's five-equation model).
template <class Real>
struct Gas {
  Real heat;          ///< 1 / (gamma - 1)
  Real offset;        ///< gamma p_infinity / (gamma - 1)
  Real inverse_heat;  ///< gamma - 1
};

/// A cell's variables are, per volume: momentum along each axis, total energy, each material's mass, and then, if there
/// are several materials, each one's volume.
struct Fluid {
  int dimensions = 2;
  int materials = 1;
  Gas<double> first{};
  const Gas<double>* gases = nullptr;

  [[nodiscard]] NEUTRAL_INLINE bool mixed() const { return materials > 1; }
  [[nodiscard]] NEUTRAL_INLINE int energy() const { return dimensions; }
  [[nodiscard]] NEUTRAL_INLINE int mass(int material) const { return dimensions + 1 + material; }
  [[nodiscard]] NEUTRAL_INLINE int fraction(int material) const { return mass(materials) + material; }
  [[nodiscard]] NEUTRAL_INLINE int variables() const { return mixed() ? fraction(materials) : mass(1); }
};

/// All cells, in the order [z][y][variable][x].
struct StateView {
  fields::View<double> first;  ///< variable 0
  Index pitch = 0;             ///< from one variable to the next

  [[nodiscard]] NEUTRAL_INLINE double* at(const Shape& cell) const { return &first(cell[0], cell[1], cell[2]); }
};

}  // namespace neutral::hydro
