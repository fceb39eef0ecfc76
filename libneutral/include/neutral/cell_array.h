#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "neutral/problem.h"

namespace neutral {

/// Where an array is: `device` is the memory of the solver's GPU.
enum class Memory { host, device };

/// A view of a host's own array: cell (i, j, k) is data[i * stride[0] + j * stride[1] + k * stride[2]].
template <class T>
struct CellArray {
  T* data = nullptr;                     ///< cell (0, 0, 0), so past any ghost cells
  std::array<std::int64_t, 3> stride{};  ///< in elements; they may be negative
  Memory memory = Memory::host;

  [[nodiscard]] constexpr T& operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    return data[i * stride[0] + j * stride[1] + k * stride[2]];
  }
  template <class Const, std::enable_if_t<std::is_same_v<Const, const T>, int> = 0>
  operator CellArray<Const>() const {  // NOLINT(google-explicit-constructor): adds const, as a pointer would
    return {data, stride, memory};
  }
};

/// An array in the order [z][y][x] that starts at `first`, with `ghosts` further layers on each side of the mesh.
template <class T>
CellArray<T> cell_array(T* first, const Mesh& mesh, std::int64_t ghosts = 0) {
  const auto shape = mesh.shape();
  const std::int64_t row = shape[0] + 2 * ghosts;
  const std::int64_t plane = row * (shape[1] + 2 * ghosts);
  return {first + ghosts * (1 + row + (mesh.dimensions() == 3 ? plane : 0)), {1, row, plane}};
}

/// The same, for an array in the memory of the solver's GPU.
template <class T>
CellArray<T> device_cell_array(T* first, const Mesh& mesh, std::int64_t ghosts = 0) {
  CellArray<T> array = cell_array(first, mesh, ghosts);
  array.memory = Memory::device;
  return array;
}

}  // namespace neutral
