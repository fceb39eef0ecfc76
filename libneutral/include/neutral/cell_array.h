#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "neutral/problem.h"

namespace neutral {

/// A view of a host's own array: cell (i, j, k) is data[i * stride[0] + j * stride[1] + k * stride[2]].
template <class T>
struct CellArray {
  T* data = nullptr;                     ///< cell (0, 0, 0), so past any ghost cells
  std::array<std::int64_t, 3> stride{};  ///< in elements; they may be negative

  [[nodiscard]] T& operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    return data[i * stride[0] + j * stride[1] + k * stride[2]];
  }
  // NOLINTNEXTLINE(google-explicit-constructor): adds const, as a pointer would
  operator CellArray<const std::remove_const_t<T>>() const requires(!std::is_const_v<T>) { return {data, stride}; }
};

/// An array in the order [z][y][x] that starts at `first`, with `ghosts` further layers on each side of the mesh.
template <class T>
CellArray<T> cell_array(T* first, const Mesh& mesh, std::int64_t ghosts = 0) {
  const auto shape = mesh.shape();
  const std::int64_t row = shape[0] + 2 * ghosts;
  const std::int64_t plane = row * (shape[1] + 2 * ghosts);
  return {first + ghosts * (1 + row + (mesh.dimensions() == 3 ? plane : 0)), {1, row, plane}};
}

}  // namespace neutral
