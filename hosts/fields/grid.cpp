#include "fields/grid.h"

#include <algorithm>
#include <functional>

#include "mesh/shapes.h"

namespace neutral::fields {

Grid::Grid(const Executor& executor, Mesh mesh) : mesh_(std::move(mesh)) {
  core::validate_mesh(mesh_);
  view_.shape = mesh_.shape();
  view_.dimensions = mesh_.dimensions();
  for (int axis = 0; axis < 3; ++axis) {
    widths_[axis] = Array<double>(executor, widths(axis));
    view_.width[axis] = widths_[axis].data();
  }
}

std::vector<double> Grid::widths(int axis) const {
  if (axis >= dimensions()) return {1.0};
  const std::vector<double>& edges = mesh_.edges(axis);
  std::vector<double> widths(edges.size() - 1);
  std::transform(edges.begin() + 1, edges.end(), edges.begin(), widths.begin(), std::minus<>());
  return widths;
}

}  // namespace neutral::fields
