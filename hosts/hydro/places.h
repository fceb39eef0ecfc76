#pragma once

// How a sweep finds its cells and their values, whichever axis it runs along.

#include "hydro/gas.h"
#include "hydro/sweep.h"

NEUTRAL_TARGET_BEGIN
namespace euler {

using hydro::Sweep;

/// Scratch has one more variable: 1 / density at a centre, the centre's impedance at an edge, and the contact's speed
/// at a face.
NEUTRAL_INLINE int extra(const Fluid& fluid) { return fluid.variables(); }

/// The same sweep, with what the compiler can fold. Each variable is then at a fixed place in scratch.
template <bool Mixed, int Dimensions, int Axis>
NEUTRAL_INLINE Sweep with_constants(Sweep sweep) {
  sweep.fluid.dimensions = Dimensions;
  sweep.axis = Axis;
  if (!Mixed) sweep.fluid.materials = 1;
  return sweep;
}

/// The place of a cell along the sweep's axis.
NEUTRAL_INLINE Index place_of(const Sweep& sweep, const Shape& cell) {
  return sweep.axis == 0 ? cell[0] : (sweep.axis == 1 ? cell[1] : cell[2]);
}

NEUTRAL_INLINE Shape moved_to(const Sweep& sweep, const Shape& cell, Index place) {
  return {sweep.axis == 0 ? place : cell[0], sweep.axis == 1 ? place : cell[1], sweep.axis == 2 ? place : cell[2]};
}

/// The nth axis after the sweep's.
NEUTRAL_INLINE int across(const Sweep& sweep, int n) {
  return sweep.axis + n - (sweep.axis + n < sweep.fluid.dimensions ? 0 : sweep.fluid.dimensions);
}

template <class Real>
NEUTRAL_INLINE Real along_axis(const Sweep& sweep, const double* table, const Shape& cell) {
  return sweep.axis == 0 ? Lanes<Real>::load(table + cell[0]) : Real(table[place_of(sweep, cell)]);
}

template <class Real>
NEUTRAL_INLINE Real value_at(const fields::View<const double>& field, const Shape& cell) {
  return Lanes<Real>::load(&field(cell[0], cell[1], cell[2]));
}

template <class Real>
NEUTRAL_INLINE Real heated(const Sweep& sweep, const Shape& cell, Real energy, double seconds) {
  return sweep.source.data == nullptr ? energy : energy + seconds * value_at<Real>(sweep.source, cell);
}

}  // namespace euler
NEUTRAL_TARGET_END
