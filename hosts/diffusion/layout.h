#pragma once

// How a level's cells lie in memory: as on a chessboard, with all the red cells first and then all the black ones.
// A cell's neighbours have the other colour, so a sweep over one colour reads and writes adjacent values.
//
// Each array has room for the places -1 and n along each axis. An array of values holds 0 there. An array of
// conductances holds each cell's lower face, and so has the upper wall at n.

#include <type_traits>

#include "fields/array.h"
#include "fields/loops.h"

namespace neutral::diffusion {

using fields::Executor;
using fields::Index;
using fields::Shape;

inline constexpr int red = 0;
inline constexpr int black = 1;

// Arithmetic without branches, so that loops are vectorised.

NEUTRAL_INLINE double lesser(double a, double b) { return a < b ? a : b; }
NEUTRAL_INLINE double flag(bool condition) { return condition ? 1.0 : 0.0; }
/// For a denominator >= 0, and a numerator that is 0 where that is.
NEUTRAL_INLINE double ratio(double numerator, double denominator) {
  return numerator / (denominator + flag(denominator == 0.0));
}

/// A kernel whose axis is not a constant is given this, so that it has nothing to choose.
NEUTRAL_INLINE Shape step_along(int axis) { return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0}; }

/// Cell (2 * pair + x, y, z). Loops count `pair`, and a compiler sees that the rest holds along a row.
struct Cell {
  Index pair;
  Index x;
  Index y;
  Index z;

  [[nodiscard]] NEUTRAL_INLINE Index i() const { return 2 * pair + x; }
  [[nodiscard]] NEUTRAL_INLINE Index colour() const { return (x + y + z) & 1; }
  [[nodiscard]] NEUTRAL_INLINE Cell moved(const Shape& step, Index times) const {
    return {pair, x + times * step[0], y + times * step[1], z + times * step[2]};
  }
  [[nodiscard]] NEUTRAL_INLINE Cell moved(int axis, Index by) const { return moved(step_along(axis), by); }
};

/// The cell that a loop over Layout::cells() or Layout::faces() has reached.
NEUTRAL_INLINE Cell any_cell(Index i, Index j, Index k) { return {i, j & 1, j >> 1, k}; }
/// The same for Layout::one_colour().
NEUTRAL_INLINE Cell cell_of(int colour, Index i, Index j, Index k) { return {i, (colour + j + k) & 1, j, k}; }

struct Layout {
  Layout(const Shape& cell_counts, int dimension_count)
      : shape(cell_counts),
        dimensions(dimension_count),
        row(fields::pieces(shape[0], 2) + 1),
        plane(row * (shape[1] + 1)),
        half(plane * (shape[2] + dimensions - 2)),
        lead((dimensions - 2) * plane + row + 1) {}

  [[nodiscard]] NEUTRAL_INLINE Index at(const Cell& cell) const {
    return cell.pair + (lead + cell.colour() * half + (cell.x >> 1) + cell.y * row + cell.z * plane);
  }
  [[nodiscard]] NEUTRAL_INLINE Index at(Index i, Index j, Index k) const { return at({0, i, j, k}); }
  /// 1, or 0 for the place past the end of a row of odd length, which loops visit too.
  [[nodiscard]] NEUTRAL_INLINE double inside(const Cell& cell) const { return cell.i() < shape[0] ? 1.0 : 0.0; }

  [[nodiscard]] Index size() const { return lead + 2 * half + row; }
  [[nodiscard]] Shape one_colour() const { return {row - 1, shape[1], shape[2]}; }
  [[nodiscard]] Shape cells() const { return {row - 1, 2 * shape[1], shape[2]}; }
  /// With both walls.
  [[nodiscard]] Shape faces(int axis) const {
    Shape count = shape;
    ++count[axis];
    return {fields::pieces(count[0], 2), 2 * count[1], count[2]};
  }

  Shape shape;
  int dimensions;
  Index row;
  Index plane;
  Index half;
  Index lead;
};

/// A level's equations: sink x + the sum over faces of conductance (x - the neighbour's x) = load, in W.
/// It is held as these parts, and no diagonal, so that nothing cancels however far they differ.
struct Matrix {
  Layout layout;
  std::array<const double*, 3> conductance;
  const double* sink;  ///< heat capacity over the step
  /// 1 over the diagonal, or 0 for a cell that takes no part.
  const double* inverse;

  /// The conductances of a cell's two faces along an axis.
  [[nodiscard]] NEUTRAL_INLINE double along(int axis, const Cell& cell) const {
    return conductance[axis][layout.at(cell)] + conductance[axis][layout.at(cell.moved(axis, 1))];
  }

  /// What flows into a cell whose value is `own`. `Deep` says that the mesh is 3D.
  template <bool Deep>
  [[nodiscard]] NEUTRAL_INLINE double inflow(const Cell& cell, const double* values, double own) const {
    const double level = inflow(0, cell, values, own) + inflow(1, cell, values, own);
    if constexpr (Deep) return level + inflow(2, cell, values, own);
    return level;
  }

  [[nodiscard]] NEUTRAL_INLINE double inflow(int axis, const Cell& cell, const double* values, double own) const {
    const Index above = layout.at(cell.moved(axis, 1));
    return conductance[axis][layout.at(cell)] * (values[layout.at(cell.moved(axis, -1))] - own) +
           conductance[axis][above] * (values[above] - own);
  }
};

/// Calls work(std::true_type) or work(std::false_type), to choose between two forms of a kernel.
template <class Work>
auto with_constant(bool condition, const Work& work) {
  return condition ? work(std::true_type()) : work(std::false_type());
}

}  // namespace neutral::diffusion
