#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "bank/fields.h"
#include "mesh/grid_view.h"
#include "mesh/tiling.h"
#include "neutral/options.h"
#include "physics/model.h"
#include "tally/segments.h"

namespace neutral::core {

/// A tile's scores while one thread owns them. It is all zeros between uses.
struct Scratch {
  Scratch(const Tiling& tiling, int scores) {
    // Strides of an odd number of cache lines keep a column of cells out of a single cache set.
    const auto padded = [](std::int64_t count) { return count < 32 ? count : (count + 7) / 16 * 16 + 8; };
    const Index3 size = tiling.tile(0).size;
    stride[1] = padded(size[0]);
    stride[2] = padded(stride[1] * size[1]);
    score_stride = stride[2] * size[2];
    cells = Buffer<double>(score_stride * scores);
  }

  Index3 stride{1, 0, 0};
  std::int64_t score_stride = 0;
  Buffer<double> cells;
};

/// The step's arrays for one batch.
using ScoreArrays = std::array<double*, max_scores>;

/// Shares segments among the cells that they cross.
class TileScorer {
 public:
  virtual ~TileScorer() = default;
  /// Turns to a tile. Its scores go into `scratch`, or if that is null straight into `arrays`, atomically.
  virtual void begin(const Tile& tile, Scratch* scratch, const ScoreArrays& arrays) = 0;
  /// Takes segments that lie within the tile, and empties the list.
  virtual void add(Columns& segments) = 0;
  /// Scores all that it has taken. Returns the energy that went straight into the arrays.
  virtual double finish() = 0;
  /// Adds a scratch to the arrays, all but fluence times density, and clears it. Returns the energy added.
  virtual double merge(const Tile& tile, Scratch& scratch, const ScoreArrays& arrays) const = 0;
};

/// Defined once for each instruction set.
template <Simd Target>
std::unique_ptr<TileScorer> make_tile_scorer(const Model& model);

}  // namespace neutral::core
