#include "neutral/io/empty_regions.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "mesh/shapes.h"

namespace neutral::io {
namespace {

using core::Index3;
using core::Tile;

enum class Share { none, overwritten, some };

/// Paints the regions a row at a time, the last region first.
class Survey {
 public:
  Survey(const std::vector<Shape>& shapes, const Mesh& mesh)
      : shapes_(shapes), mesh_(mesh), shares_(shapes.size()), taken_by_row_(mesh.shape()[0], -1) {
    Regions with_cells;
    for (const Shape& shape : shapes) {
      tiles_.push_back(core::cells_in(mesh, std::visit([](const auto& one) { return core::bounds_of(one); }, shape)));
      const Index3& size = tiles_.back().size;
      if (*std::min_element(size.begin(), size.end()) > 0) with_cells.insert(tiles_.size() - 1);
    }
    sweep(2, with_cells, {});
  }

  [[nodiscard]] Share share(std::size_t region) const { return shares_[region]; }

 private:
  using Regions = std::set<std::size_t, std::greater<>>;

  /// Goes along an axis, from one index at which regions start or end to the next.
  void sweep(int axis, const Regions& regions, Index3 cell) {
    if (axis == 0) return paint_row(regions, cell);
    std::map<std::int64_t, std::vector<std::size_t>> changes;
    for (const std::size_t region : regions) {
      changes[tiles_[region].first[axis]].push_back(region);
      changes[tiles_[region].first[axis] + tiles_[region].size[axis]].push_back(region);
    }
    Regions here;
    const auto in_doubt = [this](std::size_t region) { return shares_[region] != Share::some; };
    for (const auto& [index, changing] : changes) {
      for (; cell[axis] < index && std::any_of(here.begin(), here.end(), in_doubt); ++cell[axis]) {
        sweep(axis - 1, here, cell);
      }
      cell[axis] = index;
      for (const std::size_t region : changing) {
        if (here.erase(region) == 0) here.insert(region);
      }
    }
  }

  void paint_row(const Regions& regions, Index3 cell) {
    const std::int64_t row = cell[2] * mesh_.shape()[1] + cell[1];
    for (const std::size_t region : regions) {
      const auto paint = [&](const auto& shape) {
        const auto holds = core::test_for(shape, mesh_);
        const Tile& tile = tiles_[region];
        for (cell[0] = tile.first[0]; cell[0] < tile.first[0] + tile.size[0]; ++cell[0]) {
          const bool taken = taken_by_row_[cell[0]] == row;
          if ((taken && shares_[region] != Share::none) || !holds(cell)) continue;
          shares_[region] = taken ? Share::overwritten : Share::some;
          taken_by_row_[cell[0]] = row;
        }
      };
      std::visit(paint, shapes_[region]);
    }
  }

  const std::vector<Shape>& shapes_;
  const Mesh& mesh_;
  std::vector<Tile> tiles_;
  std::vector<Share> shares_;
  std::vector<std::int64_t> taken_by_row_;  ///< for each x, the last row in which a region took that cell
};

}  // namespace

std::vector<std::string> empty_region_warnings(const Node& regions, const std::vector<Shape>& shapes,
                                               const Mesh& mesh) {
  constexpr std::size_t most = 10;
  const Survey survey(shapes, mesh);
  std::vector<std::string> warnings;
  std::size_t empty = 0;
  for (std::size_t n = 0; n < shapes.size(); ++n) {
    if (survey.share(n) == Share::some || ++empty > most) continue;
    warnings.push_back(placed_message(
        std::get<Value::Array>(regions.value().data).at(n).origin, fmt::format("{}.{}", regions.key(), n),
        survey.share(n) == Share::none
            ? "holds no cell, so it has no effect. It is thinner than the cells, or outside the mesh."
            : "has no effect, since later regions overwrite all its cells. What they leave may be thinner than the "
              "cells."));
  }
  if (empty > most) {
    warnings.push_back(
        placed_message(regions.origin(), regions.key(), fmt::format("{} more have no effect.", empty - most)));
  }
  return warnings;
}

}  // namespace neutral::io
