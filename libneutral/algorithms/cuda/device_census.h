#pragma once

#include <vector>

#include "algorithms/cuda/device_wave.h"

namespace neutral::core::gpu {

/// The particles that are alive between steps, in device memory and in no particular order.
class DeviceCensus {
 public:
  struct List {
    DeviceArray<Banked> particles;
    std::int64_t size = 0;

    /// Leaves room to spare, so that a growing census is seldom copied.
    void grow_to(std::int64_t needed) { particles.reserve(needed + needed / 4, size); }
  };

  DeviceCensus(Device& device, const Options& settled, std::int64_t capacity);

  [[nodiscard]] const Banked* data() const { return now_.particles.data(); }
  [[nodiscard]] std::int64_t size() const { return now_.size; }
  /// The survivors of the open step so far.
  [[nodiscard]] std::int64_t collected() const { return other_.size; }
  /// In the order of their batches.
  [[nodiscard]] std::vector<Banked> particles() const;
  /// Copies a census to the device, for adopt() to make it this one.
  [[nodiscard]] List stage(const Census& census) const;
  void adopt(List list) { now_ = std::move(list); }

  /// A step builds the next census beside this one, in the place of the one before.
  void begin_step() { other_.size = 0; }
  /// Adds a finished wave's survivors to the next census, and returns its status. Those that have departed, if any
  /// can, are added to `emigrants`.
  Status collect(DeviceWave& wave, std::vector<Migrant>* emigrants);
  /// As control_population() does, for the next census.
  std::vector<Sums> control(DeviceSums& sums, std::span<const double> targets);
  /// Keeps a step, or undoes the one that was just kept.
  void exchange() { std::swap(now_, other_); }

 private:
  Device& device_;
  const Options& options_;
  List now_;
  List other_;
  List controlled_;
  DeviceArray<Migrant> emigrants_;
  DeviceArray<double> targets_;
  DeviceArray<Status> status_;
};

}  // namespace neutral::core::gpu
