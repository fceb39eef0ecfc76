// Takes the place of runtime.cpp in a build without CUDA.

#include "algorithms/cuda/device.h"
#include "neutral/error.h"

namespace neutral::core::gpu {

DeviceCount count_devices() { return {0, "this build has no CUDA, which needs nvcc and -DNEUTRAL_CUDA=ON"}; }

DeviceInfo describe_device(int /*number*/) { throw RunError(count_devices().why_none); }

std::unique_ptr<Device> open_device(int /*number*/, void* /*stream*/) { throw RunError(count_devices().why_none); }

}  // namespace neutral::core::gpu
