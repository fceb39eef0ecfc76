#pragma once

#include <array>

#include "fields/array.h"
#include "neutral/mesh.h"

namespace neutral::fields {

/// The sizes of cells, for kernels.
struct GridView {
  Shape shape{};
  int dimensions = 2;
  std::array<const double*, 3> width{};  ///< metres, by axis and cell; one cell of 1 m along z in 2D

  [[nodiscard]] NEUTRAL_INLINE double volume(Index i, Index j, Index k) const {
    return width[0][i] * (width[1][j] * width[2][k]);
  }
};

/// A checked mesh, with its widths in an executor's memory. It takes no notice of Mesh::boundary.
class Grid {
 public:
  Grid(const Executor& executor, Mesh mesh);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Shape& shape() const { return view_.shape; }
  [[nodiscard]] int dimensions() const { return view_.dimensions; }
  [[nodiscard]] const GridView& view() const { return view_; }
  /// On the host.
  [[nodiscard]] std::vector<double> widths(int axis) const;

 private:
  Mesh mesh_;
  std::array<Array<double>, 3> widths_;
  GridView view_;
};

}  // namespace neutral::fields
