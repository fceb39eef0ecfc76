#include "algorithms/tiled/binner.h"

#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

namespace neutral::core {

Run::Run(Pieces& pieces, int width, std::int64_t tiles, Arena& arena)
    : starts_(tiles + 2), records_(arena.take(pieces.size * width)), width_(width) {
  if (records_ == nullptr) {
    overflow_ = Buffer<double>(pieces.size * width);
    records_ = overflow_.data();
  }
  // A counting sort of the indices, so that the records, which are bound for main memory, are written in order.
  const auto size = static_cast<std::int32_t>(std::exchange(pieces.size, 0));
  const std::int32_t* tile = pieces.tiles.data();
  std::int32_t* next = starts_.data() + 1;
  for (std::int32_t n = 0; n < size; ++n) ++next[tile[n] + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  const auto order = std::make_unique_for_overwrite<std::int32_t[]>(size);  // NOLINT(modernize-avoid-c-arrays)
  for (std::int32_t n = 0; n < size; ++n) order[next[tile[n]]++] = n;
  with_width(width, [&](auto numbers) {
    for (std::int64_t n = 0; n < size; ++n) {
      std::memcpy(records_ + n * numbers, &pieces.records[std::int64_t{order[n]} * numbers], numbers * sizeof(double));
    }
  });
}

void append_records(const double* records, std::int64_t count, Columns& segments) {
  double* first = segments.row(segments.size);
  const std::int64_t pitch = segments.pitch();
  with_width(segments.columns(), [&](auto width) {
    for (std::int64_t n = 0; n < count; ++n) {
      for (int column = 0; column < width; ++column) first[column * pitch + n] = records[n * width + column];
    }
  });
  segments.size += count;
}

}  // namespace neutral::core
