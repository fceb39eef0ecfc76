#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace neutral::core {

struct ReleasePages {
  std::size_t bytes = 0;
  void operator()(void* memory) const noexcept;
};

/// Zeroed memory on a cache line. A large block asks for huge pages, and is not touched.
std::unique_ptr<void, ReleasePages> allocate_pages(std::size_t bytes);

/// A zeroed array of fixed size.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::int64_t size) : memory_(allocate_pages(static_cast<std::size_t>(size) * sizeof(T))) {}

  [[nodiscard]] std::int64_t size() const {
    return memory_ ? static_cast<std::int64_t>(memory_.get_deleter().bytes / sizeof(T)) : 0;
  }
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] std::span<T> span() { return {data(), static_cast<std::size_t>(size())}; }
  [[nodiscard]] std::span<const T> span() const { return {data(), static_cast<std::size_t>(size())}; }
  T& operator[](std::int64_t index) { return data()[index]; }
  const T& operator[](std::int64_t index) const { return data()[index]; }

 private:
  std::unique_ptr<void, ReleasePages> memory_;
};

}  // namespace neutral::core
