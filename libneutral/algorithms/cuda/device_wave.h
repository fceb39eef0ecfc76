#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "algorithms/cuda/device_array.h"
#include "algorithms/cuda/sizes.h"

namespace neutral::core::gpu {

/// The batches' sums on the device.
class DeviceSums {
 public:
  DeviceSums(Device& device, const Sizes& sizes, std::int64_t batches, std::int64_t zone_bins);

  /// Starts them from zero.
  SumsView begin();
  [[nodiscard]] std::vector<Sums> read() const;
  /// As [batch][bin].
  [[nodiscard]] std::vector<double> read_zones() const;

 private:
  Device& device_;
  DeviceArray<double> replicas_;
  DeviceArray<Sums> totals_;
  DeviceArray<double> zone_replicas_;
  DeviceArray<double> zone_totals_;
  SumsView view_;
};

/// The particles in flight, and the status that kernels leave.
class DeviceWave {
 public:
  DeviceWave(Device& device, const Options& settled, int scores, std::int64_t capacity);

  /// Makes room for `size` particles. `step` has all that is not the wave's own, and its nursery holds `offspring`.
  /// `report` is told how many have finished.
  void begin(const WaveView& step, std::int64_t size, std::int64_t offspring, std::function<void(std::int64_t)> report);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const WaveView& view() const { return view_; }

  /// Sets members of the status to zero: `first`, and those after it up to `count`.
  void reset(std::uint32_t Status::*first, std::size_t count = 1) const;

  /// Waits for the kernels so far, and reports. Throws if a particle is stuck.
  Status check();

 private:
  void reserve(std::int64_t capacity);

  Device& device_;
  const Options& options_;
  int fields_;
  DeviceArray<double> bank_;
  DeviceArray<std::int32_t> batches_;
  DeviceArray<Status> status_;
  WaveView view_;
  std::function<void(std::int64_t)> report_;
};

/// Takes all of a wave's particles to their end or to census. It may keep working memory between steps.
class DeviceTracker {
 public:
  virtual ~DeviceTracker() = default;
  virtual void run(DeviceWave& wave) = 0;
};

/// Calls body(Dims) with the mesh's dimensions as a constant.
template <class Body>
void with_dimensions(const DeviceWave& wave, const Body& body) {
  if (wave.view().model.grid.dimensions == 2) {
    body(std::integral_constant<int, 2>());
  } else {
    body(std::integral_constant<int, 3>());
  }
}

}  // namespace neutral::core::gpu
