#pragma once

// The tallies between steps. A thread takes a cell.

#include "algorithms/cuda/kernels.h"
#include "algorithms/cuda/kernels/thread.h"
#include "tally/statistics.h"

namespace neutral::core::gpu {

/// The copies of one cell's score, as summarise() reads them: each is a row of one number, the sum of two arrays.
struct CellCopies {
  struct Row {
    double value;
    NEUTRAL_INLINE explicit operator bool() const { return true; }
    NEUTRAL_INLINE double operator[](std::int64_t /*cell*/) const { return value; }
  };
  const double* step;  ///< null if it does not count
  const double* run;
  std::int64_t stride;
  std::size_t copies;

  [[nodiscard]] NEUTRAL_INLINE std::size_t size() const { return copies; }
  NEUTRAL_INLINE Row operator[](std::size_t copy) const {
    const std::int64_t at = static_cast<std::int64_t>(copy) * stride;
    return {(run != nullptr ? run[at] : 0.0) + (step != nullptr ? step[at] : 0.0)};
  }
};

struct CellEstimate {
  double mean = 0.0;
  double std_err = 0.0;
};

/// `at` is the cell's place in the first copy of its score.
NEUTRAL_INLINE CellEstimate estimate_cell(const TallyArrays& arrays, std::int64_t at, Period period, bool errors) {
  const std::int64_t stride = arrays.shape.scores * arrays.cells;
  if (period == Period::last_step && !arrays.step_kept)
    return {arrays.last[at], errors ? arrays.last[stride + at] : 0.0};
  const CellCopies copies{arrays.step_kept ? arrays.step + at : nullptr,
                          period == Period::run ? arrays.run + at : nullptr, stride,
                          static_cast<std::size_t>(arrays.shape.copies)};
  CellEstimate estimate;
  summarise(copies, arrays.shape.batches, 1, &estimate.mean, errors ? &estimate.std_err : nullptr);
  return estimate;
}

NEUTRAL_INLINE void run(const MergeScratch& kernel, const Thread& thread) {
  const TallyView& tally = kernel.tally;
  for (std::int64_t at = thread.index(); at < kernel.arrays * tally.scratch_cells; at += thread.count()) {
    double total = 0.0;
    for (std::int64_t replica = 0; replica < tally.replicas; ++replica) {
      total += tally.scratch[replica * tally.scratch_pitch + at];
    }
    tally.step[at / tally.scratch_cells * tally.cells + tally.scratch_first + at % tally.scratch_cells] += total;
  }
}

NEUTRAL_INLINE void run(const CloseStep& kernel, const Thread& thread) {
  const TallyArrays& arrays = kernel.arrays;
  const std::int64_t stride = arrays.shape.scores * arrays.cells;
  const bool errors = arrays.shape.has_errors();
  for (std::int64_t at = thread.index(); at < stride; at += thread.count()) {
    const CellEstimate estimate = estimate_cell(arrays, at, Period::last_step, errors);
    arrays.last[at] = estimate.mean;
    if (errors) arrays.last[stride + at] = estimate.std_err;
    for (std::int64_t copy = at; copy < arrays.shape.copies * stride; copy += stride) {
      const double amount = arrays.step[copy];
      if (amount == 0.0) continue;
      arrays.run[copy] += amount;
      arrays.step[copy] = 0.0;
    }
  }
}

NEUTRAL_INLINE void run(const ReadTally& kernel, const Thread& thread) {
  const TallyArrays& arrays = kernel.arrays;
  for (std::int64_t cell = thread.index(); cell < arrays.cells; cell += thread.count()) {
    const CellEstimate estimate =
        estimate_cell(arrays, kernel.score * arrays.cells + cell, kernel.period, kernel.errors);
    kernel.to[cell] = kernel.errors ? estimate.std_err : estimate.mean;
  }
}

NEUTRAL_INLINE void run(const AddArrays& kernel, const Thread& thread) {
  for (std::int64_t at = thread.index(); at < kernel.count; at += thread.count()) {
    kernel.to[at] = kernel.one[at] + kernel.other[at];
  }
}

NEUTRAL_INLINE void run(const AddDeposition& kernel, const Thread& thread) {
  const GridView& grid = kernel.grid;
  for (std::int64_t index = thread.index(); index < kernel.arrays.cells; index += thread.count()) {
    const double deposit =
        kernel.deposits != nullptr
            ? kernel.deposits[index]
            : estimate_cell(kernel.arrays, kernel.score * kernel.arrays.cells + index, Period::last_step, false).mean;
    if (deposit == 0.0) continue;
    const Index3 cell = cell_at(kernel.cells.shape, index);
    const auto width = [&](int axis) {
      return axis < grid.dimensions ? grid.axes[axis].edges[cell[axis] + 1] - grid.axes[axis].edges[cell[axis]] : 1.0;
    };
    kernel.heat(cell[0], cell[1], cell[2]) +=
        kernel.scale *
        deposit_per(kernel.per, deposit, width(0) * (width(1) * width(2)), kernel.cells.density_of(index, kernel.part));
  }
}

}  // namespace neutral::core::gpu
