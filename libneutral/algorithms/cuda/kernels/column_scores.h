#pragma once

// Scoring on an even 2D mesh, with no atomics: a GPU has none for doubles in shared memory, and loops in their place.
//
// In its frame no piece is steeper than the diagonal, so it meets at most two cells of a column. A warp keeps a strip
// of 32 columns, and scores one piece at a time into all of them. Each lane reads and writes only its own column.

#include "algorithms/cuda/kernels/binning.h"

namespace neutral::core::gpu {

/// A piece as a line that rises from left to right, in cells from a strip's corner. One that falls is mirrored in x.
struct alignas(16) Line {
  double left = 0.0;
  double right = 0.0;
  double height = 0.0;  ///< at its left end
  double slope = 0.0;
  double run = 0.0;  ///< in which it rises by a row; negative if it is mirrored
  double per_column = 0.0;

  NEUTRAL_INLINE static Line of(const Segment<2>& piece, double spread, double x, double y) {
    const bool rises = piece.to[1] >= piece.from[1];
    const double low_x = (rises ? piece.from[0] : piece.to[0]) - x;
    const double high_x = (rises ? piece.to[0] : piece.from[0]) - x;
    const double side = high_x >= low_x ? 1.0 : -1.0;
    const double per_width = 1.0 / abs(high_x - low_x);
    // A little short, so that rounding cannot lift the line out of its last row.
    const double slope = abs(piece.to[1] - piece.from[1]) * per_width * (1.0 - 0x1p-48);
    return {side * low_x, side * high_x, min(piece.from[1], piece.to[1]) - y, slope, side / slope, spread * per_width};
  }
};
static_assert(sizeof(Line) == 3 * sizeof(Pair));

/// What a line adds to a cell of one column, and to the cell above it.
struct ColumnShare {
  int row;
  double lower;
  double upper;

  /// If the line misses the column, its share means nothing and goes to `spare_row`, which spares a branch.
  NEUTRAL_INLINE static ColumnShare of(const Line& line, double column, int spare_row) {
    const double edge = static_cast<std::int64_t>(to_bits(line.run)) < 0 ? -1.0 - column : column;
    const double enters = max(edge, line.left);
    const double width = min(edge + 1.0, line.right) - enters;
    const double height = mul_add(enters - line.left, line.slope, line.height);
    const double row = floor(height);
    const double lower = min((row + 1.0 - height) * abs(line.run), width);
    return {width > 0.0 ? static_cast<int>(row) : spare_row, lower * line.per_column,
            (width - lower) * line.per_column};
  }
};

class Strip {
  static constexpr int columns = ScoreColumns::strip;
  static constexpr int at_once = ScoreColumns::at_once;

 public:
  NEUTRAL_INLINE Strip(const BinnedPieces& binned, const Thread& thread)
      : binned_(binned),
        thread_(thread),
        lines_(reinterpret_cast<Line*>(thread.shared)),
        sums_(reinterpret_cast<double*>(lines_ + columns + at_once)),
        rows_(static_cast<int>(binned.bins.tilings[0].side[1])) {
    const int cells = (rows_ + 2) * columns;
    for (int cell = thread.rank; cell < cells; cell += warp_size) sums_[cell] = 0.0;
  }

  /// Scores a part's pieces into the strip that starts at column `x` of its frame.
  NEUTRAL_INLINE void score(const BinPart& part, std::int64_t x, int score) {
    const auto left = static_cast<double>(x);
    const auto bottom = static_cast<double>(part.tile.first[1]);
    Segment<2> next{};
    double next_spread = 0.0;
    const auto fetch = [&](std::uint32_t index) {
      next_spread = 0.0;
      if (index >= part.end) return;
      next.load(binned_.pieces[index]);
      next_spread = Segment<2>::spread(binned_.pieces[index], score);
    };
    bool reached = false;
    fetch(part.begin + thread_.rank);
    for (std::uint32_t first = part.begin; first < part.end; first += warp_size) {
      const double low = max(min(next.from[0], next.to[0]), left);
      const bool meets = next_spread != 0.0 && low < min(max(next.from[0], next.to[0]), left + columns);
      const std::uint32_t votes = ballot(meets);
      const int count = count_bits(votes);
      if (meets) lines_[votes_before(votes)] = Line::of(next, next_spread, left, bottom);
      for (int spare = thread_.rank; spare < at_once; spare += warp_size) lines_[count + spare] = {};
      fetch(first + warp_size + thread_.rank);
      sync_warp();
      for (int column = thread_.rank; column < columns; column += warp_size) {
        add_lines(count, column);
        if (warp_size == columns) break;
      }
      sync_warp();
      reached = reached || count > 0;
    }
    if (reached) merge(part, x, score);
  }

 private:
  NEUTRAL_INLINE void add_lines(int count, int column) {
    for (int first = 0; first < count; first += at_once) {
      // Several shares are worked out before any is added, since loads cannot pass a store that might be to their
      // place.
      std::array<ColumnShare, at_once> shares;
      NEUTRAL_UNROLL
      for (int n = 0; n < at_once; ++n) shares[n] = ColumnShare::of(Line(lines_[first + n]), column, rows_);
      NEUTRAL_UNROLL
      for (int n = 0; n < at_once; ++n) {
        double* const cell = sums_ + (shares[n].row * columns + column);
        cell[0] += shares[n].lower;
        cell[columns] += shares[n].upper;
      }
    }
  }

  /// Adds the strip to the mesh, and clears it.
  NEUTRAL_INLINE void merge(const BinPart& part, std::int64_t x, int score) {
    const bool swapped = part.frame == 1;
    const std::int64_t across = binned_.bins.tilings[0].shape[0];
    const std::int64_t corner = swapped ? x * across + part.tile.first[1] : part.tile.first[1] * across + x;
    const auto rows = static_cast<int>(part.tile.size[1]);
    TileMerger merger(binned_, thread_, part.group, score);
    // Neighbouring lanes take cells that are neighbours in the mesh: a row of the strip, or four rows of some columns.
    for (int at = thread_.rank; at < (rows + 3) / 4 * 4 * columns; at += warp_size) {
      const int row = swapped ? at / (4 * columns) * 4 + at % 4 : at / columns;
      const int column = (swapped ? at / 4 : at) % columns;
      if (row >= rows) continue;
      double& amount = sums_[row * columns + column];
      merger.add(corner + (swapped ? column * across + row : row * across + column), amount);
      amount = 0.0;
    }
    merger.finish();
    sync_warp();
  }

  const BinnedPieces& binned_;
  const Thread& thread_;
  Line* lines_;
  double* sums_;
  int rows_;
};

NEUTRAL_INLINE void run(const ScoreColumns& kernel, const Thread& thread) {
  Strip strip(kernel, thread);
  const auto strips = static_cast<std::uint32_t>(kernel.bins.tilings[0].side[0] / ScoreColumns::strip);
  for (bool more = true; more;) {
    const std::uint32_t task = next_task(kernel, thread);
    const std::int64_t offset = std::int64_t{task % strips} * ScoreColumns::strip;
    more = for_each_part(kernel, task / strips, [&](const BinPart& part) {
      for (int score = 0; score < kernel.tally.scores && offset < part.tile.size[0]; ++score) {
        strip.score(part, part.tile.first[0] + offset, score);
      }
    });
  }
}

}  // namespace neutral::core::gpu
