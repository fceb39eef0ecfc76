#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "bank/fields.h"
#include "mesh/grid_view.h"
#include "mesh/tiling.h"
#include "neutral/options.h"
#include "tally/segments.h"

namespace neutral::core {

/// Segments that each lie within one tile, as records of SegmentLayout::width() numbers.
struct Pieces {
  std::vector<double> records;  ///< both have room for more than `size`
  std::vector<std::int32_t> tiles;
  std::int64_t size = 0;
};

/// Cuts segments at the faces of tiles, adds them to `pieces` and empties the list. Defined once for each instruction
/// set.
template <Simd Target>
void cut_into_tiles(const GridView& grid, const Tiling& tiling, const SegmentLayout& layout, Columns& segments,
                    Pieces& pieces);

/// Memory for one round's records, which threads take from as they need it.
class Arena {
 public:
  explicit Arena(std::int64_t numbers) : memory_(numbers) {}

  [[nodiscard]] std::span<double> memory() { return memory_.span(); }
  void clear() { used_ = 0; }
  /// Null if it is used up.
  double* take(std::int64_t numbers) {
    const std::int64_t at = used_.fetch_add(numbers, std::memory_order_relaxed);
    return at + numbers <= memory_.size() ? memory_.data() + at : nullptr;
  }

 private:
  Buffer<double> memory_;
  std::atomic<std::int64_t> used_ = 0;
};

/// Pieces in the order of their tiles.
class Run {
 public:
  /// Empties `pieces`.
  Run(Pieces& pieces, int width, std::int64_t tiles, Arena& arena);

  [[nodiscard]] std::int32_t count(std::int64_t tile) const { return starts_[tile + 1] - starts_[tile]; }
  [[nodiscard]] const double* records(std::int64_t tile) const {
    return records_ + std::int64_t{starts_[tile]} * width_;
  }
  [[nodiscard]] std::int32_t size() const { return starts_.back(); }

  void prefetch_count(std::int64_t tile) const { __builtin_prefetch(&starts_[tile]); }
  /// The first of a tile's records; the CPU's own prefetcher follows a longer stretch.
  void prefetch_records(std::int64_t tile) const {
    const std::int64_t numbers = std::min(count(tile), 32) * std::int64_t{width_};
    for (std::int64_t at = 0; at < numbers; at += 8) __builtin_prefetch(records(tile) + at);
  }

 private:
  std::vector<std::int32_t> starts_;
  double* records_;
  Buffer<double> overflow_;
  int width_;
};

/// Calls body(width), with the width of a record as a constant where it is a common one.
template <class Body>
void with_width(int width, const Body& body) {
  if (width == 6) {
    body(std::integral_constant<int, 6>());
  } else if (width == 8) {
    body(std::integral_constant<int, 8>());
  } else {
    body(width);
  }
}

/// Adds `count` records to a list of segments.
void append_records(const double* records, std::int64_t count, Columns& segments);

}  // namespace neutral::core
