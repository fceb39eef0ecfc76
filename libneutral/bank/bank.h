#pragma once

#include <algorithm>
#include <cstdint>

#include "neutral/options.h"
#include "support/buffer.h"

namespace neutral::core {

/// The three layouts as one rule: groups of `width` particles, and within a group one field after another.
struct BankView {
  double* data = nullptr;
  std::int64_t width = 1;  ///< 1 for AoS, the whole bank for SoA; also the stride between a particle's fields
  std::int64_t fields = 0;

  /// An odd number of cache lines between fields keeps them out of each other's cache sets.
  static constexpr std::int64_t whole_width(std::int64_t capacity) { return (capacity + 15) / 16 * 16 + 8; }

  /// The layout that settled options name, as yet without memory.
  static BankView of(const Options& options, std::int64_t capacity, int fields) {
    const std::int64_t whole = whole_width(capacity);
    return {nullptr, options.layout == Layout::aos ? 1 : std::min(options.lane_width.value_or(whole), whole), fields};
  }

  /// The numbers that it takes to hold so many particles.
  [[nodiscard]] constexpr std::int64_t size(std::int64_t capacity) const {
    return (capacity + width - 1) / width * width * fields;
  }

  /// Where a particle's first field is.
  [[nodiscard]] constexpr std::int64_t offset(std::int64_t particle) const {
    if (particle < width) return particle;
    const bool power_of_two = (width & (width - 1)) == 0;  // which spares a division
    const std::int64_t lane = power_of_two ? particle & (width - 1)
                                           : static_cast<std::uint32_t>(particle) % static_cast<std::uint32_t>(width);
    return (particle - lane) * fields + lane;
  }
};

/// The size of the small banks that the tracker `tiled` keeps in cache.
inline constexpr std::int64_t pool_places = 256;

/// Particles in flight.
class Bank {
 public:
  Bank() = default;
  Bank(const Options& options, std::int64_t capacity, int fields)
      : shape_(BankView::of(options, capacity, fields)), data_(shape_.size(capacity)), capacity_(capacity) {}

  [[nodiscard]] std::int64_t capacity() const { return capacity_; }
  [[nodiscard]] BankView view() { return {data_.data(), shape_.width, shape_.fields}; }

 private:
  BankView shape_;
  Buffer<double> data_;
  std::int64_t capacity_ = 0;
};

}  // namespace neutral::core
