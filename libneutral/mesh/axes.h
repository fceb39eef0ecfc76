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
  /// One block. Its faces, and all that else decides a history, have the bits that they have in the whole.
  Axes(const Axes& whole, const Block& block);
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
  [[nodiscard]] double volume(const std::array<std::int64_t, 3>& cell) const {
    return width(0, cell[0]) * (width(1, cell[1]) * width(2, cell[2]));
  }

  /// Where these cells are in the whole mesh.
  [[nodiscard]] const Block& block() const { return block_; }
  [[nodiscard]] std::int64_t whole_cells() const { return whole_[0] * whole_[1] * whole_[2]; }
  [[nodiscard]] std::int64_t index_in_whole(const std::array<std::int64_t, 3>& cell) const {
    const auto& first = block_.lower;
    return cell[0] + first[0] + whole_[0] * (cell[1] + first[1] + whole_[1] * (cell[2] + first[2]));
  }

 private:
  void describe(const GridView* whole);
  void make_buckets(int axis);

  Mesh mesh_;
  Block block_;
  std::array<std::int64_t, 3> whole_;  ///< its shape
  GridView view_;
  std::array<std::vector<double>, 3> bucket_first_cell_;
};

}  // namespace neutral::core
