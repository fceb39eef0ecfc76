#pragma once

// A C host's array, as the solver sees it.

#include <fmt/core.h>

#include "c/arguments.h"
#include "neutral/cell_array.h"

namespace neutral::c {

inline void require_extent(const std::string& key, const neutral_layout& layout, const Mesh& mesh) {
  auto needed = mesh.shape();
  for (int axis = 0; axis < mesh.dimensions(); ++axis) needed.at(axis) += 2 * layout.ghosts;
  auto extent = std::to_array(layout.extent);
  if (mesh.dimensions() == 2 && extent[2] == 0) extent[2] = 1;
  if (extent == needed) return;
  if (extent[2] < 0) {  // which is how Fortran says so
    throw InputError(key, fmt::format("the array has another rank than {}, or no known size.", mesh.dimensions()));
  }
  const auto text = [&](const std::array<std::int64_t, 3>& size) {
    const bool flat = mesh.dimensions() == 2 && size[2] == 1;
    return fmt::format("{} by {}", size[0], size[1]) + (flat ? "" : fmt::format(" by {}", size[2]));
  };
  throw InputError(key, fmt::format("the array is {}, from x onwards. It must be {}, for {} cells and {} ghost layers.",
                                    text(extent), text(needed), text(mesh.shape()), layout.ghosts));
}

template <class T>
CellArray<T> cells_of(const std::string& key, T* data, const neutral_layout* given_layout, const Mesh& mesh) {
  const neutral_layout layout = given_layout != nullptr ? *given_layout : neutral_layout{};
  core::require_count(key + ": ghosts", layout.ghosts, 0, limits::cells_per_axis);
  if (is_set(layout.extent)) require_extent(key, layout, mesh);
  if (data == nullptr) throw InputError(key, "the array is null. It needs a value for each cell.");

  CellArray<T> array = cell_array(data, mesh, layout.ghosts);
  if (is_set(layout.stride)) {
    array = {data, std::to_array(layout.stride)};
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
      if (layout.stride[axis] == 0 && mesh.shape().at(axis) > 1) {
        throw InputError(key, fmt::format("the stride along {} is 0. Give every stride, or none.", "xyz"[axis]));
      }
      array.data += layout.ghosts * layout.stride[axis];
    }
  }
  array.memory = layout.on_device ? Memory::device : Memory::host;
  return array;
}

}  // namespace neutral::c
