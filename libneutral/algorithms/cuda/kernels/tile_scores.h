#pragma once

// Scoring on any mesh: the threads of a block walk a piece each, and add to one tile in shared memory.

#include "algorithms/cuda/kernels/binning.h"

namespace neutral::core::gpu {

template <int Dims, template <class> class AxisWalk>
NEUTRAL_INLINE void score_tile(const BinnedPieces& binned, const Thread& thread, const BinPart& part, int score) {
  const Tile& tile = part.tile;
  const auto across = static_cast<int>(tile.size[0]);
  const auto rows = static_cast<int>(tile.size[1]);
  const int cells = across * rows * static_cast<int>(tile.size[2]);
  const std::array first{static_cast<double>(tile.first[0]), static_cast<double>(tile.first[1]),
                         static_cast<double>(tile.first[2])};
  const std::array stride{1.0, static_cast<double>(across), static_cast<double>(across * rows)};
  double* const sums = thread.shared;

  for (int cell = thread.rank; cell < cells; cell += thread.block_size) sums[cell] = 0.0;
  sync_block();
  for (std::uint32_t index = part.begin + thread.rank; index < part.end; index += thread.block_size) {
    Segment<Dims> piece;
    piece.load(binned.pieces[index]);
    const double spread = Segment<Dims>::spread(binned.pieces[index], score);
    walk_cells<AxisWalk>(binned.grid, piece, first, stride,
                         [&](std::int64_t cell, double share) { atomic_add(sums + cell, spread * share); });
  }
  sync_block();

  TileMerger merger(binned, thread, part.group, score);
  for (int cell = thread.rank; cell < cells; cell += thread.block_size) {
    const int row = cell / across;
    const Index3 place{tile.first[0] + cell % across, tile.first[1] + row % rows, tile.first[2] + row / rows};
    merger.add(binned.bins.tilings[0].index_of(place), sums[cell]);
  }
  merger.finish();
}

template <int Dims, bool Even>
NEUTRAL_INLINE void run(const ScoreTiles<Dims, Even>& kernel, const Thread& thread) {
  const auto score_part = [&](const BinPart& part) {
    for (int score = 0; score < kernel.tally.scores; ++score) {
      if constexpr (Even) {
        score_tile<Dims, EvenWalk>(kernel, thread, part, score);
      } else {
        score_tile<Dims, UnevenWalk>(kernel, thread, part, score);
      }
    }
  };
  while (for_each_part(kernel, next_task(kernel, thread), score_part)) {
  }
}

}  // namespace neutral::core::gpu
