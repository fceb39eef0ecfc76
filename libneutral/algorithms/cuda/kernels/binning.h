#pragma once

// A counting sort of the pieces that segments have in each tile, and the way through its result.

#include "algorithms/cuda/kernels.h"
#include "algorithms/cuda/kernels/adding.h"
#include "algorithms/cuda/kernels/segments.h"
#include "tally/segment_cut.h"

namespace neutral::core::gpu {

template <int Dims>
NEUTRAL_INLINE void run(const BinPieces<Dims>& kernel, const Thread& thread) {
  const Bins& bins = kernel.bins;
  const auto replica = static_cast<std::int32_t>(thread.block) & (bins.replicas - 1);
  for (std::int64_t index = thread.index(); index < kernel.count; index += thread.count()) {
    Segment<Dims> rest;
    Pair* const record = kernel.segments[index];
    rest.load(record);
    const bool steep = Dims == 2 && bins.frames == 2 && abs(rest.to[1] - rest.from[1]) > abs(rest.to[0] - rest.from[0]);
    if (steep) {
      rest.from = {rest.from[1], rest.from[0]};
      rest.to = {rest.to[1], rest.to[0]};
    }
    const TileGrid tiles = steep ? bins.grids[1] : bins.grids[0];
    const std::int32_t first =
        (static_cast<std::int32_t>(Segment<Dims>::group(record)) * bins.frames + (steep ? 1 : 0)) * bins.tiles;
    double left = 1.0;
    for (bool goes_on = true, first_piece = true; goes_on; first_piece = false) {
      const auto cut = cut_at_tile<Dims, double>(kernel.grid, tiles, rest.from, rest.to);
      const std::int32_t bin = (first + static_cast<std::int32_t>(cut.tile)) * bins.replicas + replica;
      // Segments from a small source all start in the same few bins, and soon part.
      if (kernel.pieces.records == nullptr) {
        first_piece ? claim(kernel.places, bin) : atomic_add(kernel.places + bin, 1U);
      } else {
        Pair* const piece =
            kernel.pieces[first_piece ? claim(kernel.places, bin) : atomic_add(kernel.places + bin, 1U)];
        const double share = left * cut.share;
        left -= share;
        Segment<Dims>{rest.from, cut.end}.store(piece);
        for (int n = Dims; n < kernel.pieces.pairs; ++n) {
          const Pair whole = record[n];
          piece[n] = {whole.first * share, whole.second * share};
        }
      }
      rest.from = cut.start;
      goes_on = cut.goes_on;
    }
  }
}

/// The pieces [begin, end), which are all of one bin.
struct BinPart {
  std::uint32_t begin;
  std::uint32_t end;
  std::int32_t group;
  int frame;
  Tile tile;  ///< in that frame
};

/// The block's next task. All its threads must call this.
NEUTRAL_INLINE std::uint32_t next_task(const BinnedPieces& binned, const Thread& thread) {
  return from_first_thread(thread.rank == 0 ? atomic_add(&binned.status->cursor, 1U) : 0);
}

/// Calls visit(part) for each bin that has pieces in a chunk. Returns false if the chunk is past the last piece.
template <class Visit>
NEUTRAL_INLINE bool for_each_part(const BinnedPieces& binned, std::uint32_t chunk, const Visit& visit) {
  const Bins& bins = binned.bins;
  const std::uint64_t first = std::uint64_t{chunk} * binned.chunk;
  if (first >= binned.count) return false;
  const auto last = static_cast<std::uint32_t>(std::min<std::uint64_t>(first + binned.chunk, binned.count));
  const auto end_of = [&](std::int32_t bin) { return binned.ends[(bin + 1) * bins.replicas - 1]; };
  std::int32_t bin = 0;
  for (auto begin = static_cast<std::uint32_t>(first); begin < last; begin = end_of(bin++)) {
    if (end_of(bin) <= begin) {
      for (std::int32_t left = bins.count - bin; left > 1; left -= left / 2) {
        if (end_of(bin + left / 2 - 1) <= begin) bin += left / 2;
      }
    }
    const std::int32_t layer = bin / bins.tiles;
    const int frame = layer % bins.frames;
    visit(BinPart{begin, std::min(end_of(bin), last), layer / bins.frames, frame,
                  bins.tilings[frame].tile(bin % bins.tiles)});
  }
  return true;
}

/// Adds what a block has summed for the cells of a tile to the mesh.
class TileMerger {
 public:
  NEUTRAL_INLINE TileMerger(const BinnedPieces& binned, const Thread& thread, std::int32_t group, int score)
      : binned_(binned), thread_(thread), group_(group), score_(score) {}

  NEUTRAL_INLINE void add(std::int64_t cell, double amount) {
    if (amount == 0.0) return;
    if (binned_.bins.rough && score_ != binned_.plain_score) {
      amount *= binned_.grid.density[cell];
      if (score_ == 0) deposit_ += amount;
    }
    add_to_cell(binned_.tally, thread_, binned_.tally.copy_of(group_), score_, cell, amount);
  }
  NEUTRAL_INLINE void finish() const { add_to_sum(binned_.sums, thread_, group_, sum::deposit, deposit_); }

 private:
  const BinnedPieces& binned_;
  const Thread& thread_;
  std::int32_t group_;
  int score_;
  double deposit_ = 0.0;
};

}  // namespace neutral::core::gpu
