#pragma once

// Cutting a segment where it leaves a tile.

#include <array>

#include "mesh/geometry.h"
#include "mesh/tiling.h"

NEUTRAL_TARGET_BEGIN

template <class Real, int Dims>
struct Cut {
  MaskOf<Real> goes_on;
  Real tile;                     ///< in which the segment starts
  Real share;                    ///< of its length, in that tile
  std::array<Real, Dims> end;    ///< of the piece in that tile
  std::array<Real, Dims> start;  ///< of the rest
};

/// The whole parts of the ends decide which tiles are visited, so rounding cannot add one or skip one.
template <int Dims, class Real>
NEUTRAL_INLINE Cut<Real, Dims> cut_at_tile(const GridView& grid, const TileGrid& tiles,
                                           const std::array<Real, Dims>& from, const std::array<Real, Dims>& to) {
  constexpr double just_below = 1.0 - 0x1p-53;
  std::array<Real, Dims> lower;
  std::array<Real, Dims> upper;
  std::array<Real, Dims> origin;  // in cells on an even axis, and in metres on another
  std::array<Real, Dims> extent;
  Real tile = 0.0;
  Real share = 2.0;
  Real cut_axis = -1.0;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const AxisView& along = grid.axes[axis];
    const Real index = floor(from[axis] * tiles.inverse_side[axis]);
    tile = mul_add(index, tiles.stride[axis], tile);
    lower[axis] = index * tiles.side[axis];
    upper[axis] = lower[axis] + tiles.side[axis];
    const auto forward = to[axis] >= upper[axis];
    const Real face = select(forward, upper[axis], lower[axis]);
    origin[axis] = along.even ? from[axis] : in_metres(along, from[axis]);
    extent[axis] = (along.even ? to[axis] : in_metres(along, to[axis])) - origin[axis];
    const Real reached = clamp<Real>(((along.even ? face : edge(along, face)) - origin[axis]) / extent[axis], 0.0, 1.0);
    const auto sooner = (forward || to[axis] < lower[axis]) && reached < share;
    share = select(sooner, reached, share);
    cut_axis = select(sooner, Real(axis), cut_axis);
  }

  Cut<Real, Dims> cut{cut_axis >= 0.0, tile, min(share, Real(1.0)), to, to};
  if (!any(cut.goes_on)) return cut;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const AxisView& along = grid.axes[axis];
    Real point = mul_add(cut.share, extent[axis], origin[axis]);
    if (!along.even) point = in_cell_units(along, point, cell_near(along, point));
    const Real top = upper[axis] * just_below;
    point = clamp(point, max(min(from[axis], to[axis]), lower[axis]), min(max(from[axis], to[axis]), top));
    const auto here = cut_axis == static_cast<double>(axis);
    const auto forward = to[axis] > from[axis];
    cut.end[axis] = select(here, select(forward, top, lower[axis]), select(cut.goes_on, point, to[axis]));
    cut.start[axis] = select(here, select(forward, upper[axis], lower[axis] * just_below), point);
  }
  return cut;
}

NEUTRAL_TARGET_END
