#include "fields/gpu.h"

#include <cuda_runtime.h>
#include <fmt/core.h>

#include "neutral/error.h"

namespace neutral::fields::gpu {
namespace {

/// Makes a call with `device` current, and leaves the host's own device current and its last error clear.
template <class Call>
cudaError_t try_on(int device, const Call& call) {
  int before = device;
  cudaError_t error = cudaGetDevice(&before);
  if (error == cudaSuccess && before != device) error = cudaSetDevice(device);
  if (error == cudaSuccess) error = call();
  if (before != device) cudaSetDevice(before);
  if (error != cudaSuccess) cudaGetLastError();
  return error;
}

template <class Call>
void on(int device, std::string_view what, const Call& call) {
  const cudaError_t error = try_on(device, call);
  if (error != cudaSuccess)
    throw RunError(fmt::format("cuda:{}: {} failed: {}.", device, what, cudaGetErrorString(error)));
}

dim3 extent(const Shape& shape) { return dim3(shape[0], shape[1], shape[2]); }

}  // namespace

Found find() {
  Found found;
  const cudaError_t error = cudaGetDeviceCount(&found.count);
  if (error == cudaSuccess) return found;
  cudaGetLastError();
  return {0, fmt::format("CUDA finds no GPU that it can use ({})", cudaGetErrorString(error))};
}

Block allocate(int device, std::size_t bytes) {
  if (bytes == 0) return {};
  void* memory = nullptr;
  on(device, fmt::format("taking {:.3g} GB of memory", static_cast<double>(bytes) * 1e-9),
     [&] { return cudaMalloc(&memory, bytes); });
  Block block(memory, [device](void* taken) { try_on(device, [taken] { return cudaFree(taken); }); });
  clear(device, memory, bytes);
  return block;
}

void clear(int device, void* memory, std::size_t bytes) {
  on(device, "clearing memory", [&] { return cudaMemsetAsync(memory, 0, bytes); });
}

bool reaches(int device, const void* memory) {
  cudaPointerAttributes place{};
  on(device, "looking up an address", [&] { return cudaPointerGetAttributes(&place, memory); });
  return place.type == cudaMemoryTypeDevice ? place.device == device : place.devicePointer == memory;
}

void copy(int device, void* to, const void* from, std::size_t bytes) {
  on(device, "a copy, or a kernel before it,", [&] {
    const cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault);
    return error == cudaSuccess ? cudaStreamSynchronize(nullptr) : error;
  });
}

void wait(int device) {
  on(device, "a kernel", [] { return cudaStreamSynchronize(nullptr); });
}

void launch(int device, const void* entry, const Launch& shape, const void* argument) {
  void* arguments = const_cast<void*>(argument);
  on(device, "launching a kernel", [&] {
    return cudaLaunchKernel(entry, extent(shape.blocks), extent(shape.threads), &arguments, shape.shared_bytes,
                            nullptr);
  });
}

}  // namespace neutral::fields::gpu
