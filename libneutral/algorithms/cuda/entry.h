#pragma once

// What nvcc compiles, as the rest of the library sees it.

#include <cuda_runtime_api.h>

#include "algorithms/cuda/device.h"

namespace neutral::core::gpu {

/// The __global__ function that runs a kernel's body. One of the .cu files defines it.
template <class Which>
const void* entry();

// CUB's algorithms. Without a workspace they only say how many bytes of it they need.

cudaError_t cub_exclusive_sum(void* workspace, std::size_t& bytes, std::uint32_t* numbers, std::int32_t count,
                              cudaStream_t stream);

cudaError_t cub_partition(void* workspace, std::size_t& bytes, const BankView& bank, const std::int32_t* queue,
                          std::int32_t count, const Parts& parts, std::int32_t* sizes, cudaStream_t stream);

}  // namespace neutral::core::gpu
