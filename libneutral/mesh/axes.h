#pragma once

#include <array>
#include <vector>

#include "mesh/grid_view.h"
#include "neutral/problem.h"

namespace neutral::core {

/// A mesh with what is needed to find a position's cell.
class Axes {
 public:
  explicit Axes(Mesh mesh);
  Axes(const Axes&) = delete;
  Axes& operator=(const Axes&) = delete;

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  /// Without the arrays of cells.
  [[nodiscard]] const GridView& view() const { return view_; }
  /// The same, with its arrays wherever `place` puts them.
  template <class Place>
  [[nodiscard]] GridView view(Place&& place) const {
    GridView placed = view_;
    for (int axis = 0; axis < placed.dimensions; ++axis) {
      placed.axes[axis].edges = place(mesh_.edges(axis));
      placed.axes[axis].bucket_first_cell = place(bucket_first_cell_[axis]);
    }
    return placed;
  }
  /// A cell's size along an axis; a metre along z in 2D.
  [[nodiscard]] double width(int axis, std::int64_t cell) const {
    const auto& edges = mesh_.edges(axis);
    return edges.empty() ? 1.0 : edges[cell + 1] - edges[cell];
  }

 private:
  void make_buckets(int axis);

  Mesh mesh_;
  GridView view_;
  std::array<std::vector<double>, 3> bucket_first_cell_;
};

}  // namespace neutral::core
