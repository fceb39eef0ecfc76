#pragma once

// Taking in what fills the cells.

#include "algorithms/cuda/kernels.h"
#include "algorithms/cuda/kernels/thread.h"
#include "mesh/cells.h"
#include "simd/scalar.h"

namespace neutral::core::gpu {

template <class Given>
NEUTRAL_INLINE void run(const CheckCells<Given>& kernel, const Thread& thread) {
  const std::int64_t cells = cell_count(kernel.cells.shape);
  double signature = 0.0;
  for (std::int64_t index = thread.index(); index < cells; index += thread.count()) {
    const Index3 cell = cell_at(kernel.cells.shape, index);
    if (kernel.signs) signature += signature_at(kernel.given, kernel.cells, cell);
    if (kernel.given.allows(kernel.cells, cell)) continue;
    claim(&kernel.findings->bad_cells);
    atomic_max(&kernel.findings->first_bad_from_end, static_cast<std::uint64_t>(cells - index));
  }
  signature = warp_sum(signature);
  if (kernel.signs && thread.rank % warp_size == 0) atomic_add(&kernel.findings->signature, signature);
}

template <class Given>
NEUTRAL_INLINE void run(const FillCells<Given>& kernel, const Thread& thread) {
  for (std::int64_t index = thread.index(); index < cell_count(kernel.cells.shape); index += thread.count()) {
    kernel.given.apply(kernel.cells, cell_at(kernel.cells.shape, index));
  }
}

NEUTRAL_INLINE void run(const PackCells& kernel, const Thread& thread) {
  for (std::int64_t index = thread.index(); index < cell_count(kernel.shape); index += thread.count()) {
    kernel.to[index] = at(kernel.from, cell_at(kernel.shape, index));
  }
}

NEUTRAL_INLINE void run(const Survey& kernel, const Thread& thread) {
  const Fillings& fillings = kernel.fillings;
  const CellsView& cells = fillings.cells;
  double greatest_density = 0.0;
  double greatest_attenuation = 0.0;
  for (std::int64_t index = thread.index(); index < cell_count(cells.shape); index += thread.count()) {
    const Index3 cell = cell_at(cells.shape, index);
    const Filling here = fillings.at(index);
    greatest_density = max(here.density, greatest_density);
    if (!fillings.one_material) greatest_attenuation = max(here.attenuation, greatest_attenuation);
    Change* planes = kernel.planes;
    std::int64_t stride = 1;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] > 0) {
        const Change change = fillings.change(here, fillings.at(index - stride));
        // Reading first spares nearly all the atomics. A stale value only ever lacks bits.
        if (change != 0 && (change & ~planes[cell[axis]]) != 0) atomic_or(planes + cell[axis], change);
      }
      planes += cells.shape[axis];
      stride *= cells.shape[axis];
    }
  }
  greatest_density = warp_max(greatest_density);
  greatest_attenuation = warp_max(greatest_attenuation);
  if (thread.rank % warp_size != 0) return;
  atomic_max(&kernel.findings->greatest_density, to_bits(greatest_density));
  atomic_max(&kernel.findings->greatest_attenuation, to_bits(greatest_attenuation));
}

NEUTRAL_INLINE void run(const SurveyCubes& kernel, const Thread& thread) {
  for (std::int64_t index = thread.index(); index < cell_count(kernel.cubes); index += thread.count()) {
    kernel.survey.take(kernel.side, kernel.joins, cell_at(kernel.cubes, index));
  }
}

}  // namespace neutral::core::gpu
