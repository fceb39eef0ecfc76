#pragma once

// Cells, faces and straight lines along one axis.

#include "mesh/grid_view.h"
#include "neutral/problem.h"
#include "simd/lanes.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
NEUTRAL_INLINE Real even_edge(const AxisView& axis, Real index) {
  return select(index == axis.cells, Real(axis.to), axis.whole_from + axis.width * (index + axis.first));
}

template <class Real>
NEUTRAL_INLINE Real edge(const AxisView& axis, Real index) {
  return axis.even ? even_edge(axis, index) : gather(axis.edges, index);
}

template <class Real>
NEUTRAL_INLINE Real bucket_of(const AxisView& axis, Real position) {
  return clamp<Real>(floor((position - axis.from) * axis.buckets_per_metre), 0.0, axis.buckets - 1.0);
}

/// The cell that holds a position, or where rounding decides, its neighbour.
template <class Real>
NEUTRAL_INLINE Real cell_near(const AxisView& axis, Real position) {
  const Real bucket = bucket_of(axis, position);
  if (axis.even) return bucket;
  return last_not_above(axis.edges, gather(axis.bucket_first_cell, bucket), axis.cells - 1.0, axis.search_stride,
                        position);
}

/// The cell in which a particle starts. On a face that is the one it heads into, or the upper if it flies along it.
template <class Real>
NEUTRAL_INLINE Real starting_cell(const AxisView& axis, Real position, Real direction) {
  const Real near = cell_near(axis, position);
  const Real lower = edge(axis, near);
  const Real upper = edge(axis, near + 1.0);
  const auto back = direction < 0.0;
  const auto below = position < lower || (back && position == lower);
  const auto above = position > upper || (!back && position == upper);
  return clamp<Real>(near + or_zero(above, Real(1.0)) - or_zero(below, Real(1.0)), 0.0, axis.cells - 1.0);
}

/// A flight along one axis. Distances count from its origin, so skipping faces cannot change those that follow.
template <class Real>
struct Ray {
  Real origin;
  Real direction;
  Real inverse;

  NEUTRAL_INLINE static Ray from(Real start, Real heading) { return {start, heading, 1.0 / heading}; }
  [[nodiscard]] NEUTRAL_INLINE Real at(Real distance) const { return mul_add(direction, distance, origin); }
  /// What crossing a face adds to the cell index.
  [[nodiscard]] NEUTRAL_INLINE Real step() const { return select(direction > 0.0, Real(1.0), Real(-1.0)); }
  /// How far away the face is by which it leaves a cell. Rounding may leave the origin just past that face.
  [[nodiscard]] NEUTRAL_INLINE Real exit(const AxisView& axis, Real cell) const {
    const Real face = edge(axis, cell + or_zero(direction > 0.0, Real(1.0)));
    return select(direction == 0.0, Real(infinity), max((face - origin) * inverse, Real(0.0)));
  }
};

/// A position in cells from the axis's start. On an uneven axis that is right only within `cell`.
template <class Real>
NEUTRAL_INLINE Real from_cell(const AxisView& axis, Real position, Real cell) {
  if (axis.even) return (position - axis.from) * axis.buckets_per_metre;
  const auto faces = gather_pair(axis.edges, cell, 1);
  return cell + (position - faces[0]) / (faces[1] - faces[0]);
}

/// Whether a position in cells is so far inside `cell` that no rounding could put it in another.
template <class Real>
NEUTRAL_INLINE MaskOf<Real> well_inside(const AxisView& axis, Real units, Real cell) {
  return abs(units - (cell + 0.5)) < axis.sure_within;
}

/// A position in cells, held within `cell` so that its whole part is that cell.
template <class Real>
NEUTRAL_INLINE Real in_cell_units(const AxisView& axis, Real position, Real cell) {
  return clamp<Real>(from_cell(axis, position, cell), cell, (cell + 1.0) * (1.0 - 0x1p-53));
}

/// The inverse of in_cell_units().
template <class Real>
NEUTRAL_INLINE Real in_metres(const AxisView& axis, Real units) {
  const Real cell = floor(units);
  const auto faces = gather_pair(axis.edges, cell, 1);
  return min(mul_add(units - cell, faces[1] - faces[0], faces[0]), faces[1]);
}

NEUTRAL_TARGET_END
