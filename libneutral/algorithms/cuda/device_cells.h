#pragma once

#include <functional>
#include <optional>

#include "algorithms/cuda/device_array.h"
#include "mesh/terrain.h"
#include "xs/materials.h"

namespace neutral::core::gpu {

/// A kernel that reads a wrong address loses the device for the whole process, so both ends of an array are tried
/// first.
void require_on_device(Device& device, const std::string& key, const void* first, const void* last);

template <class T>
void require_on_device(Device& device, const std::string& key, CellArray<T> array, const Index3& shape) {
  require_on_device(device, key, array.data, &array(shape[0] - 1, shape[1] - 1, shape[2] - 1));
}

/// What fills each cell, in device memory, and the terrain that it makes.
class DeviceCells {
 public:
  /// Only the tracker `tiled` needs the terrain `surveyed`.
  DeviceCells(Device& device, const Axes& axes, const Team& team, const Scoring& scoring, const Materials& materials,
              const Cells& cells, bool surveyed);

  /// Throws InputError unless all is allowed, and otherwise returns the change. Its arrays may be on either side.
  std::function<void()> prepare(const Refill& refill, double* signature);
  void upload(const Cells& cells);
  void download(Cells& cells) const;

  [[nodiscard]] Greatest greatest() const { return terrain_ ? terrain_->greatest() : unbounded; }
  void bound(const Greatest& greatest);
  [[nodiscard]] const CellsView& view() const { return cells_; }
  [[nodiscard]] const GridView& grid() const { return grid_; }
  [[nodiscard]] const TerrainView& terrain() const { return terrain_view_; }

 private:
  template <class Given>
  std::function<void()> prepare_refill(Given given, double* signature);
  void survey();

  Device& device_;
  const Team& team_;
  DeviceArray<double> density_;
  DeviceArray<std::uint16_t> material_;
  DeviceArray<Share> shares_;
  Mirror fixed_;
  Mirror staged_;  ///< a host's arrays, on their way in
  CellsView cells_;
  GridView grid_;
  DeviceArray<Findings> findings_;

  std::optional<Terrain> terrain_;
  CubeSurvey cubes_{};
  DeviceArray<Change> planes_;
  std::vector<Change> host_planes_;  ///< kept, since a survey follows a change of the cells and so must not fail
  DeviceArray<std::uint16_t> cube_sides_;
  DeviceArray<double> box_ends_;
  TerrainView terrain_view_;
};

}  // namespace neutral::core::gpu
