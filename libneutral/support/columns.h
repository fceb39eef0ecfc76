#pragma once

#include <cstdint>

#include "support/buffer.h"

namespace neutral::core {

/// A short list of rows of numbers, stored column by column, with room to read or write a pack past its end.
class Columns {
 public:
  Columns(int columns, std::int64_t capacity)
      : pitch_((capacity + 31) / 16 * 16 + 8), columns_(columns), data_(pitch_ * columns) {}

  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] std::int64_t pitch() const { return pitch_; }
  [[nodiscard]] double* row(std::int64_t index) { return data_.data() + index; }

  std::int64_t size = 0;

 private:
  std::int64_t pitch_;
  int columns_;
  Buffer<double> data_;
};

}  // namespace neutral::core
