// Sharing random segments among the cells of one tile. An item is one cell's share.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "algorithms/tiled/tiled.h"
#include "mesh/axes.h"
#include "neutral/names.h"
#include "simd/dispatch.h"
#include "suites.h"
#include "tally/tile_scorer.h"

namespace neutral::bench {
namespace {

using core::SegmentLayout;

struct Walks {
  const char* name;
  int dimensions;
  bool even;
  double reach;  ///< the most cells that a segment goes along an axis
};

Mesh make_mesh(const Walks& walks) {
  std::vector<double> edges = even_edges(0.0, 1.0, 1024);
  if (!walks.even) {
    for (double& edge : edges) edge *= 1.0 + edge;
  }
  return {edges, edges, walks.dimensions == 3 ? edges : std::vector<double>()};
}

/// Lists of segments that each carry a score of 1. There are too many for a branch predictor to learn.
struct Segments {
  static constexpr std::int64_t lists = 16;

  Segments(const SegmentLayout& layout, const core::Tile& tile, double reach)
      : columns(layout.width(), std::vector<double>(lists * core::segments_at_once)) {
    std::mt19937_64 random;
    std::ranges::fill(columns[layout.spread(0)], 1.0);
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      const auto side = static_cast<double>(tile.size[axis]);
      for (std::size_t n = 0; n < columns[0].size(); ++n) {
        const double from = std::uniform_real_distribution(0.0, side)(random);
        const double to =
            std::uniform_real_distribution(std::max(from - reach, 0.0), std::min(from + reach, side))(random);
        columns[SegmentLayout::from(axis)][n] = from;
        columns[SegmentLayout::to(axis)][n] = to;
        cells += std::abs(static_cast<std::int64_t>(to) - static_cast<std::int64_t>(from));
      }
    }
  }

  void copy(std::int64_t list, core::Columns& to) const {
    for (int column = 0; column < to.columns(); ++column) {
      std::copy_n(&columns[column][list * core::segments_at_once], core::segments_at_once,
                  to.row(0) + column * to.pitch());
    }
    to.size = core::segments_at_once;
  }

  std::vector<std::vector<double>> columns;
  std::int64_t cells = lists * core::segments_at_once;
};

void time_walks(benchmark::State& state, Simd simd, const Walks& walks) {
  const core::Axes axes(make_mesh(walks));
  const core::Tiling tiling = core::cache_tiling(axes.mesh(), 1);
  const SegmentLayout layout{walks.dimensions, 1};
  const Segments segments(layout, tiling.tile(0), walks.reach);
  core::Model model;
  model.grid = axes.view();
  const auto scorer = core::dispatch(simd, [&](auto target) { return core::make_tile_scorer<target>(model); });
  core::Scratch scratch(tiling, 1);
  core::Columns list(layout.width(), core::segment_room);
  while (state.KeepRunning()) {
    scorer->begin(tiling.tile(0), &scratch, {});
    for (std::int64_t n = 0; n < Segments::lists; ++n) {
      segments.copy(n, list);
      scorer->add(list);
    }
    scorer->finish();
  }
  const auto carried = static_cast<double>(state.iterations() * Segments::lists * core::segments_at_once);
  const double scored = std::reduce(scratch.cells.span().begin(), scratch.cells.span().end());
  if (!(std::abs(scored / carried - 1.0) < 1e-9)) state.SkipWithError("the cells do not hold what was scored");
  state.SetItemsProcessed(state.iterations() * segments.cells);
}

}  // namespace

void add_cell_walks(Simd simd) {
  for (const Walks walks : {Walks{"2d", 2, true, infinity}, Walks{"2d_short", 2, true, 4.0},
                            Walks{"2d_uneven", 2, false, infinity}, Walks{"3d", 3, true, infinity}}) {
    add(fmt::format("walk/{}/{}", walks.name, name(simd)),
        [=](benchmark::State& state) { time_walks(state, simd, walks); });
  }
}

}  // namespace neutral::bench
