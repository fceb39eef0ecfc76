#pragma once

#include <array>
#include <cstdint>

#include "algorithms/cuda/views.h"
#include "tally/segment_walk.h"

namespace neutral::core::gpu {

/// The ends of a record of a SegmentList, in registers.
template <int Dims>
struct Segment {
  std::array<double, Dims> from;
  std::array<double, Dims> to;

  NEUTRAL_INLINE void load(const Pair* record) {
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      const Pair ends = record[axis];
      from[axis] = ends.first;
      to[axis] = ends.second;
    }
  }
  NEUTRAL_INLINE void store(Pair* record) const {
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) record[axis] = {from[axis], to[axis]};
  }

  NEUTRAL_INLINE static double& group(Pair* record) { return record[Dims].first; }
  NEUTRAL_INLINE static double& spread(Pair* record, int score) {
    Pair& pair = record[Dims + (1 + score) / 2];
    return score % 2 == 0 ? pair.second : pair.first;
  }
};

/// Calls visit(cell, share) for each cell that a segment passes through, in order. Cells are numbered by `stride`,
/// from the one at `first`.
template <template <class> class AxisWalk, int Dims, class Visit>
NEUTRAL_INLINE void walk_cells(const GridView& grid, const Segment<Dims>& segment, const std::array<double, 3>& first,
                               const std::array<double, 3>& stride, const Visit& visit) {
  SegmentWalk<double, Dims, AxisWalk> walk;
  double cell = 0.0;
  double faces = 0.0;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const double from = segment.from[axis];
    const double to = segment.to[axis];
    const std::uint64_t step = to_word(stride[axis]);
    walk.axes[axis] = AxisWalk<double>::start(grid.axes[axis], from, to, from_bits(to > from ? step : 0 - step));
    cell = mul_add(floor(from) - first[axis], stride[axis], cell);
    faces = max(abs(to - from), faces);
  }
  walk.progress = 0.0;
  walk.cell = to_word(cell);
  const double stop = 1.0 - (faces + 9.0) * 0x1p-52;
  const double whole = 2.0 - stop;  // 1 / stop, as that is so near to 1
  while (walk.progress < stop) {
    const auto here = static_cast<std::int64_t>(walk.cell);
    visit(here, walk.advance(grid, stop) * whole);
  }
}

}  // namespace neutral::core::gpu
