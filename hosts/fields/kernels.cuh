#pragma once

// The GPU's side of loops.h. A .cu file includes this and its kernels' header, and names each kernel, at global scope:
//
//   NEUTRAL_FOR_EACH_KERNEL(mine::Scale)
//   NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, mine::Dot)
//
// A kernel that is left out is an error at link time.

#include "fields/loops.h"

namespace neutral::fields::gpu {

template <class Visit>
__device__ __forceinline__ void stride_over(const Shape& shape, const Visit& visit) {
  for (Index k = blockIdx.z; k < shape[2]; k += gridDim.z) {
    for (Index j = blockIdx.y * blockDim.y + threadIdx.y; j < shape[1]; j += gridDim.y * blockDim.y) {
      for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < shape[0]; i += gridDim.x * blockDim.x) visit(i, j, k);
    }
  }
}

/// All `block_threads` threads of a block call this, and its first thread gets the result.
template <class Fold>
__device__ __forceinline__ double fold_block(double value) {
  __shared__ double of_warps[block_threads / 32];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  for (int half = 16; half > 0; half /= 2) value = Fold::fold(value, __shfl_down_sync(~0U, value, half));
  __syncthreads();
  if (thread % 32 == 0) of_warps[thread / 32] = value;
  __syncthreads();
  if (thread == 0) {
    for (int warp = 1; warp < block_threads / 32; ++warp) value = Fold::fold(value, of_warps[warp]);
  }
  return value;
}

template <class Kernel>
__device__ __forceinline__ void run(const detail::Each<Kernel>& loop) {
  stride_over(loop.shape, loop.kernel);
}

template <class Fold, class Kernel>
__device__ __forceinline__ void run(const detail::Folding<Fold, Kernel>& loop) {
  constexpr int n_results = result_count<Kernel>;
  double running[n_results];
  for (double& value : running) value = Fold::start;
  stride_over(loop.shape, [&](Index i, Index j, Index k) {
    const Result<Kernel> values = loop.kernel(i, j, k);
    for (int n = 0; n < n_results; ++n) running[n] = Fold::fold(running[n], values[n]);
  });
  const Index part = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  for (int n = 0; n < n_results; ++n) {
    const double value = fold_block<Fold>(running[n]);
    if (threadIdx.x == 0 && threadIdx.y == 0) loop.partials[part * n_results + n] = value;
  }
}

template <class Fold>
__device__ __forceinline__ void run(const detail::Finishing<Fold>& last) {
  double value = Fold::start;
  for (Index part = threadIdx.x; part < last.parts; part += block_threads) {
    value = Fold::fold(value, last.partials[part * last.n_results + blockIdx.x]);
  }
  value = fold_block<Fold>(value);
  if (threadIdx.x == 0) last.results[blockIdx.x] = value;
}

/// The blocks that a multiprocessor should hold at once, which caps their registers. 0 leaves that to the compiler.
template <class Body>
inline constexpr int resident_blocks = 0;

/// A body of any other type needs a `__device__ void run(const Body&)` in its own namespace.
template <class Body>
__global__ void __launch_bounds__(block_threads, resident_blocks<Body>) enter(const __grid_constant__ Body body) {
  run(body);
}

template <class Body>
const void* entry() {
  return reinterpret_cast<const void*>(&enter<Body>);
}

}  // namespace neutral::fields::gpu

#define NEUTRAL_GPU_BODY(...) template const void* neutral::fields::gpu::entry<__VA_ARGS__>();
#define NEUTRAL_FOR_EACH_KERNEL(...) NEUTRAL_GPU_BODY(neutral::fields::detail::Each<__VA_ARGS__>)
#define NEUTRAL_REDUCE_KERNEL(...) NEUTRAL_GPU_BODY(neutral::fields::detail::Folding<__VA_ARGS__>)
