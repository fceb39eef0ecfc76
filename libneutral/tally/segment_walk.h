#pragma once

// A segment's walk from cell to cell, with no branches. Progress runs from 0 at its start to 1 at its end.
// Of the numbers kept for an axis, the first is the progress at its next face, and the third the step that crossing it
// makes in an array of cells.

#include <array>

#include "mesh/geometry.h"

NEUTRAL_TARGET_BEGIN

/// Equal cells: faces come at equal gaps.
template <class Real>
struct EvenWalk {
  static constexpr int numbers = 3;
  std::array<Real, numbers> state;  ///< next face, gap, and the bits of the step in an array of cells

  NEUTRAL_INLINE static EvenWalk start(const AxisView& /*axis*/, Real from, Real to, Real step_bits) {
    const Real cell = floor(from);
    const Real gap = 1.0 / abs(to - from);
    const Real next = select(to > from, cell + 1.0 - from, from - cell) * gap;
    return {{select(floor(to) == cell, Real(infinity), next), gap, step_bits}};
  }
  NEUTRAL_INLINE void cross(const AxisView& /*axis*/, MaskOf<Real> mask) {
    state[0] = select(mask, state[0] + state[1], state[0]);
  }
};

/// Any cells: each face is looked up.
template <class Real>
struct UnevenWalk {
  static constexpr int numbers = 5;
  std::array<Real, numbers> state;  ///< next face, its index, the bits of the step, the start, and 1 / extent

  NEUTRAL_INLINE static UnevenWalk start(const AxisView& axis, Real from, Real to, Real step_bits) {
    const Real start_m = in_metres(axis, from);
    const Real extent = in_metres(axis, to) - start_m;
    const Real face = floor(from) + or_zero(extent > 0.0, Real(1.0));
    const Real inverse = 1.0 / extent;
    const Real next = (edge(axis, face) - start_m) * inverse;
    return {
        {select(floor(to) == floor(from) || extent == 0.0, Real(infinity), next), face, step_bits, start_m, inverse}};
  }
  NEUTRAL_INLINE void cross(const AxisView& axis, MaskOf<Real> mask) {
    state[1] = state[1] + or_zero(mask, select(state[4] > 0.0, Real(1.0), Real(-1.0)));
    state[0] = select(mask, (edge(axis, state[1]) - state[3]) * state[4], state[0]);
  }
};

template <class Real, int Dims, template <class> class AxisWalk>
struct SegmentWalk {
  std::array<AxisWalk<Real>, Dims> axes;
  Real progress;
  WordOf<Real> cell;  ///< its place in an array of cells

  /// Moves on to the next cell, and returns the progress made in this one. The walk ends at `stop`, which is short of 1
  /// by more than rounding can bring a face forward: so it never passes its last cell, and once there it stays.
  NEUTRAL_INLINE Real advance(const GridView& grid, double stop) {
    Real reached = stop;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) reached = min(axes[axis].state[0], reached);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      const auto crossing = axes[axis].state[0] <= reached;
      axes[axis].cross(grid.axes[axis], crossing);
      cell = select(crossing, cell + to_bits(axes[axis].state[2]), cell);
    }
    const Real made = reached - progress;
    progress = reached;
    return made;
  }
};

NEUTRAL_TARGET_END
