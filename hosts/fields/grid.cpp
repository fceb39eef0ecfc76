#include "fields/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>

#include "neutral/limits.h"
#include "solver/require.h"

namespace neutral::fields {

void require_mesh(const Mesh& mesh) {
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const std::string key = std::string("mesh.") + "xyz"[axis];
    core::require_rising(key, mesh.edges(axis));
    core::require_resolved(key, mesh.edges(axis));
    core::require_count(key + ".cells", mesh.shape()[axis], 1, limits::cells_per_axis);
  }
  const Shape shape = mesh.shape();
  const double cells = static_cast<double>(shape[0] * shape[1]) * static_cast<double>(shape[2]);
  if (cells > static_cast<double>(limits::cells)) {
    throw InputError("mesh", fmt::format("has {} cells. It may have at most {}.", cells, limits::cells));
  }
}

Grid::Grid(const Executor& executor, Mesh mesh) : mesh_(std::move(mesh)) {
  require_mesh(mesh_);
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
