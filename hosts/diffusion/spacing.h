#pragma once

// Which cells a coarser level joins, by their sizes alone.
//
// A smoother evens out errors only along the axes on which a cell is short. So a level coarsens the axis that has the
// shortest cells, and there only those that are not much longer than the shortest on the other axes. Stretched cells
// wait until the rest have caught up.

#include <array>
#include <vector>

#include "fields/executor.h"
#include "neutral/mesh.h"

namespace neutral::diffusion {

/// The widths of a level's cells.
class Spacing {
 public:
  explicit Spacing(const Mesh& mesh);

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] fields::Shape shape() const;
  /// One cell of 1 m along z in 2D.
  [[nodiscard]] const std::vector<double>& widths(int axis) const { return widths_[axis]; }

  /// The axis to coarsen. It has one cell only if all have.
  [[nodiscard]] int finest_axis() const;
  /// The first cell of each group of one or two, and last the number of cells.
  [[nodiscard]] std::vector<fields::Index> groups(int axis) const;
  [[nodiscard]] Spacing coarsened(int axis) const;

 private:
  /// Infinite for an axis of one cell.
  [[nodiscard]] double shortest_pair(int axis) const;

  int dimensions_;
  std::array<std::vector<double>, 3> widths_{{{1.0}, {1.0}, {1.0}}};
};

}  // namespace neutral::diffusion
