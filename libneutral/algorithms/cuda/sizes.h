#pragma once

// How much working memory the GPU backend takes. It grows with the device's threads, and never with its free memory.

#include <cstdint>

#include "algorithms/cuda/device.h"

namespace neutral::core::gpu {

struct Sizes {
  Sizes(const DeviceInfo& device, const Mesh& mesh, const TallyShape& tallies, const Options& settled);

  /// How many replicas there are of the zones' bins, given how many those are in all batches together.
  [[nodiscard]] std::int64_t zone_replicas(std::int64_t zone_bins) const;
  [[nodiscard]] std::int32_t bin_replicas(std::int64_t bins) const;
  /// The secondary particles that there is room for at first, with evaluated data.
  [[nodiscard]] std::int64_t offspring() const { return 2 * first_wave; }

  std::int64_t threads;           ///< the device's
  std::int64_t wave = 0;          ///< the most particles in flight
  std::int64_t first_wave = 0;    ///< room that the bank and each census start with
  std::int64_t sum_replicas = 1;  ///< of each batch's sums

  std::int64_t scratch_replicas = 1;
  std::int64_t scratch_cells = 0;
  std::int64_t scratch_pitch = 0;

  // For `tiled` with private tallies, and otherwise 0.
  std::int64_t segments = 0;  ///< after which a round ends
  std::int64_t pieces = 0;    ///< that are sorted at a time
  std::int64_t longest = 0;   ///< the most pieces of one segment
  std::int64_t counters = 0;  ///< of all replicas of all bins: the most, in any terrain
};

/// Tiles that fit a device's shared memory. The groups are left to the caller.
Bins make_bins(const DeviceInfo& device, const Mesh& mesh, bool by_columns);

/// An estimate of the solver's peak in device memory, without the cross sections.
double device_bytes(const DeviceInfo& device, const Problem& problem, const Options& settled, Timing timing);

}  // namespace neutral::core::gpu
