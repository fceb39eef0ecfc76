#pragma once

// All that the GPU backend asks of CUDA. runtime.cpp answers with a GPU, and no_runtime.cpp with none. The tests link a
// third answer, which runs the same kernels on the CPU.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "algorithms/cuda/kernels.h"

namespace neutral::core::gpu {

struct DeviceInfo {
  int number = 0;
  std::string name;
  double memory_bytes = 0.0;
  std::int64_t multiprocessors = 1;
  std::int64_t threads = 1;       ///< that it can hold at once
  std::int64_t shared_bytes = 0;  ///< the most that a block can have
};

struct Launch {
  std::int64_t blocks = 1;
  int threads = 1;
  std::size_t shared_bytes = 0;
};

/// Where a partition puts the particles that wait for a facet, those that wait for a collision, and all others.
using Parts = std::array<std::int32_t*, 3>;

/// Work is done in the order of the calls, and may go on after a call returns. Failures throw RunError.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// Whether kernels can reach this address.
  [[nodiscard]] virtual bool holds(const void* memory) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  /// In any direction. It returns when the copy, and so all earlier work, is done.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void wait() = 0;

  virtual void launch(const Kernel& kernel, const Launch& shape) = 0;
  /// Replaces each number by the sum of those before it.
  virtual void exclusive_sum(std::uint32_t* numbers, std::int32_t count) = 0;
  /// Parts a queue, or without one the first `count` particles, by their events. Returns the first two parts' sizes.
  virtual std::array<std::int32_t, 2> partition(const BankView& bank, const std::int32_t* queue, std::int32_t count,
                                                const Parts& parts) = 0;

  /// Launches a kernel whose threads stride over `count` items.
  template <class Which>
  void for_each(std::int64_t count, const Which& kernel) {
    const std::int64_t threads = std::min(count, 2 * info_.threads);
    if (count > 0) launch(kernel, {(threads + Which::threads - 1) / Which::threads, Which::threads});
  }

 private:
  DeviceInfo info_;
};

struct DeviceCount {
  int count = 0;
  std::string why_none;
};
DeviceCount count_devices();
DeviceInfo describe_device(int number);

/// `stream` is the host's cudaStream_t, or null for one of the device's own.
std::unique_ptr<Device> open_device(int number, void* stream);

}  // namespace neutral::core::gpu
