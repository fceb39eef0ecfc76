#pragma once

// Arrays that own memory of an executor, and the views through which kernels see them.

#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "fields/executor.h"
#include "simd/target.h"

namespace neutral::fields {

/// A zeroed list of fixed size.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  Array(const Executor& executor, Index size) : block_(executor.allocate(size * sizeof(T))), size_(size) {}
  Array(const Executor& executor, const std::vector<T>& values) : Array(executor, std::ssize(values)) {
    executor.copy(data(), values.data(), size_ * sizeof(T));
  }
  Array(Array&& other) noexcept { *this = std::move(other); }
  Array& operator=(Array&& other) noexcept {
    block_ = std::move(other.block_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] T* data() { return static_cast<T*>(block_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(block_.get()); }

  [[nodiscard]] std::vector<T> download(const Executor& executor) const {
    std::vector<T> values(size_);
    executor.copy(values.data(), data(), size_ * sizeof(T));
    return values;
  }

 private:
  Block block_;
  Index size_ = 0;
};

/// Cells that are adjacent along x, which lets loops over them be vectorised. A CellArray has any strides.
template <class T>
struct View {
  T* data = nullptr;  ///< cell (0, 0, 0)
  Index row = 0;
  Index plane = 0;

  [[nodiscard]] NEUTRAL_INLINE Index offset(Index i, Index j, Index k) const { return i + j * row + k * plane; }
  NEUTRAL_INLINE T& operator()(Index i, Index j, Index k) const { return data[offset(i, j, k)]; }
  template <class Const, std::enable_if_t<std::is_same_v<Const, const T>, int> = 0>
  operator View<Const>() const {  // NOLINT(google-explicit-constructor): adds const, as a pointer would
    return {data, row, plane};
  }
};

/// A zeroed value for each cell, and for `ghosts` further layers on each side along each axis.
template <class T>
class Field {
 public:
  Field() = default;
  Field(const Executor& executor, const Shape& shape, const Shape& ghosts = {})
      : memory_(executor.memory()), row_(shape[0] + 2 * ghosts[0]) {
    // Long rows start on a cache line.
    constexpr Index line = 64 / sizeof(T);
    if (row_ >= 8 * line) row_ = pieces(row_, line) * line;
    plane_ = row_ * (shape[1] + 2 * ghosts[1]);
    const Index lead = pieces(ghosts[0], line) * line;
    first_ = lead + ghosts[1] * row_ + ghosts[2] * plane_;
    values_ = Array<T>(executor, lead + plane_ * (shape[2] + 2 * ghosts[2]));
  }

  [[nodiscard]] View<T> view() { return {values_.data() + first_, row_, plane_}; }
  [[nodiscard]] View<const T> view() const { return {values_.data() + first_, row_, plane_}; }
  [[nodiscard]] CellArray<T> cells() { return {view().data, {1, row_, plane_}, memory_}; }
  [[nodiscard]] CellArray<const T> cells() const { return {view().data, {1, row_, plane_}, memory_}; }

 private:
  Array<T> values_;
  Memory memory_ = Memory::host;
  Index row_ = 0;
  Index plane_ = 0;
  Index first_ = 0;
};

}  // namespace neutral::fields
