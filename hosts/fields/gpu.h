#pragma once

// All that the companions ask of the CUDA runtime. gpu.cpp answers with a GPU, and no_gpu.cpp with none.

#include <array>
#include <cstddef>
#include <string>

#include "fields/executor.h"

namespace neutral::fields::gpu {

struct Found {
  int count = 0;
  std::string why_none;
};
Found find();

Block allocate(int device, std::size_t bytes);
/// Whether the device's kernels can reach this address.
bool reaches(int device, const void* memory);
void clear(int device, void* memory, std::size_t bytes);
void copy(int device, void* to, const void* from, std::size_t bytes);
void wait(int device);

struct Launch {
  Shape blocks{1, 1, 1};
  Shape threads{1, 1, 1};
  std::size_t shared_bytes = 0;
};
/// Queues a __global__ function that takes one argument.
void launch(int device, const void* entry, const Launch& shape, const void* argument);

/// The __global__ function that calls a body in each thread. A .cu file provides it: see kernels.cuh.
template <class Body>
const void* entry();

template <class Body>
void launch([[maybe_unused]] int device, [[maybe_unused]] const Launch& shape, [[maybe_unused]] const Body& body) {
#ifdef NEUTRAL_FIELDS_CUDA
  launch(device, entry<Body>(), shape, &body);
#endif
}

inline constexpr int block_threads = 256;
/// At most `most_blocks` blocks of `block_threads`, whose threads stride over the cells.
Launch cover(const Shape& shape, Index most_blocks);

}  // namespace neutral::fields::gpu
