#pragma once

#include "algorithms/cuda/entry.h"
#include "algorithms/cuda/kernels/thread.h"

namespace neutral::core::gpu {

template <class Which>
__global__ __launch_bounds__(Which::threads, Which::blocks) void start(const __grid_constant__ Which kernel) {
  extern __shared__ Pair block_memory[];
  run(kernel, Thread{blockIdx.x, gridDim.x, static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x),
                     reinterpret_cast<double*>(block_memory)});
}

template <class Which>
const void* entry() {
  return reinterpret_cast<const void*>(start<Which>);
}

}  // namespace neutral::core::gpu
