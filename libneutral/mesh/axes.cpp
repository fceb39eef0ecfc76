#include "mesh/axes.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "mesh/geometry.h"
#include "neutral/limits.h"
#include "solver/require.h"

namespace neutral {
namespace {

core::AxisView even_axis(double from, double to, std::int64_t cells) {
  core::AxisView axis;
  axis.cells = axis.whole_cells = static_cast<double>(cells);
  axis.from = axis.whole_from = from;
  axis.to = axis.whole_to = to;
  axis.width = (to - from) / axis.cells;
  axis.buckets = axis.cells;
  axis.buckets_per_metre = axis.cells / (to - from);
  return axis;
}

}  // namespace

std::vector<double> even_edges(double from, double to, std::int64_t cells) {
  core::require_count("even_edges", cells, 1, limits::cells_per_axis);
  const core::AxisView axis = even_axis(from, to, cells);
  std::vector<double> edges(cells + 1);
  for (std::int64_t n = 0; n <= cells; ++n) edges[n] = core::even_edge(axis, static_cast<double>(n));
  return edges;
}

Mesh mesh_of(const Mesh& whole, const Block& block) {
  const auto part = [&](int axis) {
    const std::vector<double>& edges = whole.edges(axis);
    if (edges.empty()) return edges;
    core::require_count("run.block.lower", block.lower[axis], 0, whole.shape()[axis] - 1);
    core::require_count("run.block.upper", block.upper[axis], block.lower[axis] + 1, whole.shape()[axis]);
    return std::vector(edges.begin() + block.lower[axis], edges.begin() + block.upper[axis] + 1);
  };
  return {part(0), part(1), part(2), whole.boundary};
}

namespace core {

Axes::Axes(Mesh mesh) : mesh_(std::move(mesh)), block_{{}, mesh_.shape()}, whole_(mesh_.shape()) { describe(nullptr); }

Axes::Axes(const Axes& whole, const Block& block)
    : mesh_(mesh_of(whole.mesh_, block)), block_(block), whole_(whole.whole_) {
  describe(&whole.view_);
}

void Axes::describe(const GridView* whole) {
  view_.dimensions = mesh_.dimensions();
  double stride = 1.0;
  double greatest_width = 0.0;
  for (int axis = 0; axis < view_.dimensions; ++axis) {
    const auto& edges = mesh_.edges(axis);
    const std::int64_t cells = mesh_.shape()[axis];
    AxisView& along = view_.axes[axis];
    along = even_axis(edges.front(), edges.back(), cells);
    along.edges = edges.data();
    along.stride = stride;
    stride *= along.cells;
    for (std::size_t side = 0; side < 2; ++side) {
      along.reflects[side] = mesh_.boundary[2 * static_cast<std::size_t>(axis) + side] == Boundary::reflective;
    }
    // Far from the origin, rounding makes cells of an even axis unequal.
    const double farthest = std::max(std::abs(along.from), std::abs(along.to));
    const bool resolved = farthest < 2e7 * along.width;
    along.even = resolved && edges == even_edges(along.from, along.to, cells);
    if (whole != nullptr) {
      const AxisView& all = whole->axes[axis];
      along.even = all.even;
      along.width = all.width;
      along.first = static_cast<double>(block_.lower[axis]);
      along.shared = {along.first > 0.0, along.first + along.cells < all.cells};
      along.whole_cells = all.cells;
      along.whole_from = all.from;
      along.whole_to = all.to;
    }
    if (!along.even) make_buckets(axis);
    double least_width = infinity;
    for (std::int64_t cell = 0; cell < cells; ++cell) {
      least_width = std::min(least_width, width(axis, cell));
      greatest_width = std::max(greatest_width, width(axis, cell));
    }
    along.sure_within = 0.5 - 0x1p-47 * farthest / least_width;
  }
  view_.opaque_attenuation = whole != nullptr ? whole->opaque_attenuation : 1e5 / greatest_width;
}

void Axes::make_buckets(int axis) {
  AxisView& along = view_.axes[axis];
  along.buckets = std::min(8.0 * along.cells, std::max(along.cells, 8192.0));
  along.buckets_per_metre = along.buckets / (along.to - along.from);
  std::vector<double>& first = bucket_first_cell_[axis];
  const std::int64_t last_cell = mesh_.shape()[axis] - 1;
  std::int64_t cell = 0;
  std::uint64_t most_edges = 0;
  for (std::int64_t bucket = 0; bucket < static_cast<std::int64_t>(along.buckets); ++bucket) {
    first.push_back(static_cast<double>(cell));
    std::uint64_t edges = 0;
    for (; cell < last_cell && bucket_of(along, along.edges[cell + 1]) <= static_cast<double>(bucket); ++cell) ++edges;
    most_edges = std::max(most_edges, edges);
  }
  along.bucket_first_cell = first.data();
  along.search_stride = static_cast<std::int64_t>(std::bit_floor(most_edges));
}

}  // namespace core
}  // namespace neutral
