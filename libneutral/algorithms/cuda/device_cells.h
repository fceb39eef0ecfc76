#pragma once

#include <optional>

#include "algorithms/cuda/device_array.h"
#include "mesh/terrain.h"

namespace neutral::core::gpu {

/// What fills each cell, in device memory, and the terrain that it makes.
class DeviceCells {
 public:
  /// Only the tracker `tiled` needs the terrain `surveyed`.
  DeviceCells(Device& device, const Axes& axes, const Scoring& scoring, const Tables& tables, const Cells& cells,
              bool surveyed);

  /// From an array in device memory. It throws InputError, and changes nothing, if any density is not allowed.
  void set_density(CellArray<const double> density);

  [[nodiscard]] const GridView& grid() const { return grid_; }
  [[nodiscard]] const TerrainView& terrain() const { return terrain_view_; }

 private:
  void survey();

  Device& device_;
  DeviceArray<double> density_;
  DeviceArray<std::uint16_t> material_;
  CellsView cells_;
  Mirror fixed_;
  GridView grid_;
  DeviceArray<Findings> findings_;

  std::optional<Terrain> terrain_;
  const double* greatest_totals_ = nullptr;
  DeviceArray<std::uint32_t> planes_;
  DeviceArray<double> box_ends_;
  TerrainView terrain_view_;
};

}  // namespace neutral::core::gpu
