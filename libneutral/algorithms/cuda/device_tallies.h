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

  // As MeshTallies has these. `staging` is room to work in.
  void take_copy(std::int64_t copy, double* to) const;
  void add_copy(std::int64_t copy, const double* from, DeviceArray<double>& staging) const;
  void read_run(std::int64_t copy, int score, double* to, DeviceArray<double>& staging) const;
  void restore(const StoredTallies& stored);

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
