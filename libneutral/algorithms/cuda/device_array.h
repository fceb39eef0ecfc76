#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "algorithms/cuda/device.h"

namespace neutral::core::gpu {

/// An array in device memory, which starts out empty and is not cleared unless asked.
template <class T>
class DeviceArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit DeviceArray(Device& device, std::int64_t size = 0) : memory_(nullptr, Release{&device}) { reserve(size); }

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] T* data() const { return memory_.get(); }

  /// Grows to at least `size`. If it has to grow, only the first `kept` values stay.
  void reserve(std::int64_t size, std::int64_t kept = 0) {
    if (size <= size_) return;
    if (kept == 0) {
      memory_.reset();
      size_ = 0;
    }
    std::unique_ptr<T, Release> larger(static_cast<T*>(device().allocate(bytes(size))), memory_.get_deleter());
    if (kept > 0) device().copy(larger.get(), data(), bytes(kept));
    memory_ = std::move(larger);
    size_ = size;
  }

  void clear(std::int64_t count) const {
    if (count > 0) device().clear(data(), bytes(count));
  }
  void clear() const { clear(size_); }

  void upload(std::span<const T> values) {
    reserve(std::ssize(values));
    if (!values.empty()) device().copy(data(), values.data(), values.size_bytes());
  }
  void download(std::span<T> values) const {
    if (!values.empty()) device().copy(values.data(), data(), values.size_bytes());
  }
  [[nodiscard]] T read(std::int64_t index = 0) const {
    T value;
    device().copy(&value, data() + index, sizeof value);
    return value;
  }

 private:
  struct Release {
    Device* device;
    void operator()(T* memory) const noexcept { device->release(memory); }
  };
  static std::size_t bytes(std::int64_t count) { return static_cast<std::size_t>(count) * sizeof(T); }
  [[nodiscard]] Device& device() const { return *memory_.get_deleter().device; }

  std::unique_ptr<T, Release> memory_;
  std::int64_t size_ = 0;
};

/// A `place` for views (support/placement.h) that copies their arrays to a device, and owns the copies.
class Mirror {
 public:
  explicit Mirror(Device& device) : device_(device) {}

  template <class T>
  const T* operator()(const std::vector<T>& values) {
    return (*this)(std::span(values));
  }
  template <class T>
  const T* operator()(std::span<const T> values) {
    if (values.empty()) return nullptr;
    if (used_ == arrays_.size()) arrays_.emplace_back(device_);
    DeviceArray<std::byte>& array = arrays_[used_++];
    array.upload(std::as_bytes(values));
    return reinterpret_cast<const T*>(array.data());
  }

  /// Lets the next arrays take the places of those so far.
  void rewind() { used_ = 0; }

 private:
  Device& device_;
  std::vector<DeviceArray<std::byte>> arrays_;
  std::size_t used_ = 0;
};

}  // namespace neutral::core::gpu
