#pragma once

#include <memory>

#include "algorithms/cuda/device_wave.h"

namespace neutral::core::gpu {

/// The one of the four trackers of Martineau's thesis that settled options name.
std::unique_ptr<DeviceTracker> make_event_tracker(Device& device, const Options& settled, const Sizes& sizes);

/// `terrain` has pointers to device memory, and may change between steps.
std::unique_ptr<DeviceTracker> make_tiled_tracker(Device& device, const Mesh& mesh, const GridView& grid,
                                                  const TallyShape& tallies, const Sizes& sizes,
                                                  const TerrainView& terrain);

}  // namespace neutral::core::gpu
