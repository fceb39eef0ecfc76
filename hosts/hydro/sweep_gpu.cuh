#pragma once

// A sweep on a GPU: a thread takes a cell through the four stages, and a block's scratch is its shared memory.

#include "fields/kernels.cuh"
#include "hydro/scheme.h"

template <bool Mixed>
inline constexpr int neutral::fields::gpu::resident_blocks<neutral::hydro::SweepOnGpu<Mixed>> = 4;

namespace neutral::hydro {

/// Numbers that are not negative are in the order of their bits.
__device__ __forceinline__ void raise_to(double* greatest, double value) {
  for (int half = 16; half > 0; half /= 2) value = core::max(__shfl_down_sync(~0U, value, half), value);
  if (threadIdx.x % 32 == 0 && value > *greatest) {
    atomicMax(reinterpret_cast<unsigned long long*>(greatest), core::to_bits(value));
  }
}

template <bool Mixed, int Dimensions, int Axis>
__device__ __forceinline__ void sweep_tile(const SweepOnGpu<Mixed>& work) {
  using namespace core::euler;
  extern __shared__ double scratch[];
  const Sweep sweep = with_constants<Mixed, Dimensions, Axis>(work.sweep);
  const int thread = threadIdx.x;
  const int threads = Mixed ? blockDim.x : fields::gpu::block_threads;
  const int step = Axis == 0 ? 1 : work.across;                            // a power of two
  const int rank = Axis == 0 ? thread : thread >> core::lowest_bit(step);  // along the axis

  const std::uint32_t row = blockIdx.x / work.tiles[0];
  const std::uint32_t plane = Dimensions == 2 ? 0 : row / work.tiles[1];
  const Shape tile{blockIdx.x - row * work.tiles[0], row - plane * work.tiles[1], plane};
  const Index place = place_of(sweep, tile) * (work.along - 4) + rank - 2;
  const Shape cell = moved_to(sweep, {tile[0] * step + (thread & (step - 1)), tile[1], tile[2]}, place);
  const Index count = place_of(sweep, sweep.shape);
  // Whether the cell is at least so far from the lower and upper ends of the tile, or of the mesh with its ghosts.
  const auto within = [&](int lower, int upper) {
    return rank >= lower && rank < work.along - upper && place < count + 2 - upper &&
           (sweep.axis == 0 || cell[0] < sweep.shape[0]);
  };

  const int variables = extra(sweep.fluid) + 1;
  const auto slot = [&](int first, int neighbour) {
    return Slot<double>{scratch + (first * threads + thread + neighbour * step), threads};
  };
  const auto upper_edge = [&](int neighbour) { return slot(0, neighbour); };
  const auto centre = [&](int neighbour) { return slot(2 * variables, neighbour); };
  const auto& flux = centre;  // by then the centres have served
  const Edges<double> edges{slot(variables, 0), upper_edge(0)};

  if (within(0, 0)) find_centre<Mixed>(sweep, cell, centre(0));
  __syncthreads();
  if (within(1, 1)) find_edges<Mixed, double>(sweep, cell, {centre(-1), centre(0), centre(1)}, edges);
  __syncthreads();
  double rate = 0.0;
  if (within(2, 1)) {
    rate = find_flux<Mixed>(sweep, cell, upper_edge(-1), edges.lower, flux(0));
    record_flux<Mixed>(sweep, cell, flux(0));
  }
  __syncthreads();
  if (within(2, 2) && !update<Mixed, double>(sweep, cell, edges, {flux(0), flux(1)})) work.verdict->troubled = 1.0;
  raise_to(&work.verdict->rate, core::max(rate, 0.0));
}

template <bool Mixed>
__device__ __forceinline__ void run(const SweepOnGpu<Mixed>& work) {
  const int axis = work.sweep.axis;
  if (work.sweep.fluid.dimensions == 2)
    return axis == 0 ? sweep_tile<Mixed, 2, 0>(work) : sweep_tile<Mixed, 2, 1>(work);
  if (axis == 2) return sweep_tile<Mixed, 3, 2>(work);
  return axis == 0 ? sweep_tile<Mixed, 3, 0>(work) : sweep_tile<Mixed, 3, 1>(work);
}

}  // namespace neutral::hydro
