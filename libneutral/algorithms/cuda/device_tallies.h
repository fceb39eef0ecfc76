#pragma once

#include "algorithms/cuda/device_array.h"
#include "algorithms/cuda/sizes.h"

namespace neutral::core::gpu {

/// Scores by cell, in device memory. As in MeshTallies, a step joins the run's sums only when the next one begins.
class DeviceTallies {
 public:
  /// If private scratch cannot hold the whole mesh, it holds the cells that are nearest in memory to `busiest_cell`.
  DeviceTallies(Device& device, std::int64_t cells, const TallyShape& shape, const Sizes& sizes,
                std::int64_t busiest_cell);

  /// Returns where kernels are to add.
  TallyView begin_step();
  /// Completes the step's arrays, after the last kernel that adds.
  void end_step();
  void keep_step() { arrays_.step_kept = true; }
  /// Drops the open step, or the one that was just kept.
  void discard_step() { arrays_.step_kept = false; }

  [[nodiscard]] const TallyArrays& arrays() const { return arrays_; }

 private:
  Device& device_;
  DeviceArray<double> step_;
  DeviceArray<double> run_;
  DeviceArray<double> last_;
  DeviceArray<double> scratch_;
  TallyArrays arrays_;
  TallyView view_;
  bool step_clear_ = true;
};

}  // namespace neutral::core::gpu
