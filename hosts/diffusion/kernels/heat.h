#pragma once

// The heat equation on the finest level. The unknown is the change of temperature, so a small one keeps its digits.
// A cell is *linked* if any of its faces conducts. Only those go to the linear solver.

#include <cmath>

#include "diffusion/layout.h"

namespace neutral::diffusion {

struct Import {
  Layout layout;
  CellArray<const double> from;
  double* to;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const { to[layout.at(i, j, k)] = from(i, j, k); }
};

struct Export {
  Layout layout;
  const double* from;
  CellArray<double> to;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const { to(i, j, k) = from[layout.at(i, j, k)]; }
};

/// The host's fields.
struct Medium {
  Layout layout;
  std::array<const double*, 3> widths;  ///< by axis; they may be read from -1 to n + 1
  const double* capacity;
  const double* conductivity;
  const double* source;
  const double* temperature;

  [[nodiscard]] NEUTRAL_INLINE double volume(const Cell& cell) const {
    return widths[0][cell.i()] * (widths[1][cell.y] * widths[2][cell.z]);
  }

  /// From a cell's centre to either face along an axis.
  [[nodiscard]] NEUTRAL_INLINE double half_conductance(const Shape& step, const Cell& cell) const {
    const double length =
        static_cast<double>(step[0]) * widths[0][cell.i()] +
        (static_cast<double>(step[1]) * widths[1][cell.y] + static_cast<double>(step[2]) * widths[2][cell.z]);
    return 2.0 * conductivity[layout.at(cell)] * (volume(cell) / (length * length));
  }
};

/// The halves of two cells are in series. Nothing conducts beyond the mesh, so this insulates the walls.
struct Conduct {
  Medium medium;
  Shape step;
  double* conductance;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const double upper = medium.half_conductance(step, cell);
    const double lower = medium.half_conductance(step, cell.moved(step, -1));
    conductance[medium.layout.at(cell)] = upper * ratio(lower, upper + lower);
  }
};

/// The sinks; the power into each cell at the old temperatures, which is the first residual; and the right-hand side
/// that the equations for the new temperatures would have. The walls come after.
template <bool Deep>
struct Load {
  Medium medium;
  Matrix matrix;
  double per_second;  ///< 1 / dt
  double* sink;
  double* residual;
  double* right_side;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = medium.layout.at(cell);
    const double volume = medium.volume(cell);
    const double power = medium.source[n] * volume;
    const double storing = medium.capacity[n] * volume * per_second;
    residual[n] = power + matrix.inflow<Deep>(cell, medium.temperature, medium.temperature[n]);
    right_side[n] = power + storing * medium.temperature[n];
    sink[n] = storing;
  }
};

/// A face of the mesh that is held at a temperature. Its loops run over its layer of cells.
struct Wall {
  int axis;
  bool upper;
  double temperature;

  [[nodiscard]] Shape cells(Shape shape) const {
    shape[axis] = 1;
    return shape;
  }
  [[nodiscard]] NEUTRAL_INLINE Cell cell(const Layout& layout, Index i, Index j, Index k) const {
    return Cell{0, i, j, k}.moved(axis, upper ? layout.shape[axis] - 1 : 0);
  }
};

struct LoadWall {
  Medium medium;
  Wall wall;
  double* conductance;
  double* residual;
  double* right_side;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = wall.cell(medium.layout, i, j, k);
    const Index n = medium.layout.at(cell);
    const double link = medium.half_conductance(step_along(wall.axis), cell);
    conductance[medium.layout.at(cell.moved(wall.axis, wall.upper ? 1 : 0))] = link;
    residual[n] += link * (wall.temperature - medium.temperature[n]);
    right_side[n] += link * wall.temperature;
  }
};

/// The greatest of each of these.
struct Survey {
  enum : std::size_t {
    largest_residual,
    largest_right_side,
    stranded,  ///< 1 + the number of a cell whose source has nowhere to go, or 0
    floating,  ///< 1 for a linked cell that has no sink
    storing,   ///< 1 for a linked cell that has one
    blocking,  ///< 1 for a cell that is not linked
  };

  Matrix matrix;
  const double* source;
  const double* residual;
  const double* right_side;

  NEUTRAL_INLINE std::array<double, 6> operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = matrix.layout.at(cell);
    const double linked = flag(matrix.inverse[n] > 0.0);
    const double no_sink = flag(matrix.sink[n] == 0.0);
    const Shape& shape = matrix.layout.shape;
    const double number = static_cast<double>(static_cast<int>(cell.i())) +
                          static_cast<double>(1 + shape[0] * (cell.y + shape[1] * cell.z));
    return {linked * std::abs(residual[n]),
            linked * std::abs(right_side[n]),
            (1.0 - linked) * no_sink * flag(source[n] != 0.0) * number,
            linked * no_sink,
            linked * (1.0 - no_sink),
            matrix.layout.inside(cell) - linked};
  }
};

/// Starts the linked cells from their old temperatures, or from 0, where the residual is the right-hand side. All is
/// scaled, so that no sum of squares leaves the range of a double. Returns the squares of those two residuals.
struct Guess {
  Matrix matrix;
  double scale;
  double from_zero;  ///< 1 or 0
  const double* temperature;
  const double* right_side;
  double* residual;
  double* change;

  NEUTRAL_INLINE std::array<double, 2> operator()(Index i, Index j, Index k) const {
    const Index n = matrix.layout.at(any_cell(i, j, k));
    const double factor = flag(matrix.inverse[n] > 0.0) * scale;
    const double old = residual[n];
    const double side = right_side[n];
    residual[n] = factor * (from_zero * side + (1.0 - from_zero) * old);
    change[n] = factor * (-from_zero * temperature[n]);
    return {(factor * old) * (factor * old), (factor * side) * (factor * side)};
  }
};

/// The linear solver's answer, with its scale undone and a shift added.
struct Change {
  Medium medium;
  Matrix matrix;
  const double* scaled;
  double unscale;
  double shift;

  [[nodiscard]] NEUTRAL_INLINE double linked(Index n) const { return flag(matrix.inverse[n] > 0.0); }
  [[nodiscard]] NEUTRAL_INLINE double solved(Index n) const { return scaled[n] * unscale + shift; }
  /// A cell that is not linked keeps all that its source gives.
  [[nodiscard]] NEUTRAL_INLINE double of(const Cell& cell) const {
    const Index n = medium.layout.at(cell);
    const double kept = (1.0 - linked(n)) * medium.source[n] * medium.volume(cell);
    return linked(n) * solved(n) + ratio(kept, matrix.sink[n]);
  }
};

/// Sums, in W and W/K.
struct Balance {
  enum : std::size_t { source, stored, sink, unlinked_source, size };

  Change change;

  NEUTRAL_INLINE std::array<double, 5> operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = change.medium.layout.at(cell);
    const double linked = change.linked(n);
    const double power = change.medium.source[n] * change.medium.volume(cell);
    const double storing = linked * change.matrix.sink[n];
    return {linked * power, storing * change.solved(n), storing, (1.0 - linked) * power,
            std::abs(change.medium.temperature[n] + change.of(cell))};
  }
};

/// The power that comes in through a wall, and its conductance.
struct WallFlow {
  Change change;
  Wall wall;

  NEUTRAL_INLINE std::array<double, 2> operator()(Index i, Index j, Index k) const {
    const Cell cell = wall.cell(change.medium.layout, i, j, k);
    const Index n = change.medium.layout.at(cell);
    const double link = change.medium.half_conductance(step_along(wall.axis), cell);
    return {link * ((wall.temperature - change.medium.temperature[n]) - change.solved(n)), link};
  }
};

struct Commit {
  Change change;
  double* temperature;
  double* gained;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = change.medium.layout.at(cell);
    const double rise = change.of(cell);
    temperature[n] += rise;
    gained[n] = change.medium.capacity[n] * rise;
  }
};

struct Heat {
  Medium medium;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = medium.layout.at(cell);
    return {medium.capacity[n] * medium.volume(cell) * medium.temperature[n]};
  }
};

}  // namespace neutral::diffusion
