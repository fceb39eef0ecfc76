#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "neutral/report.h"
#include "simd/target.h"

namespace neutral::core {

/// The mean of `batches` rows of `count` numbers each, and unless `std_err` is null its standard error.
/// A null or missing row is all zeros. One row may also hold the sum of all batches, and then there is no error.
template <class Rows>
NEUTRAL_INLINE void summarise(const Rows& rows, std::int64_t batches, std::int64_t count, double* mean,
                              double* std_err) {
  const auto size = static_cast<double>(batches);
  double empty_rows = size - static_cast<double>(rows.size());
  for (std::int64_t n = 0; n < count; ++n) mean[n] = 0.0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    if (!row) ++empty_rows;
    for (std::int64_t n = 0; n < count && row; ++n) mean[n] += row[n];
  }
  for (std::int64_t n = 0; n < count && batches > 1; ++n) mean[n] /= size;
  if (std_err == nullptr) return;
  for (std::int64_t n = 0; n < count; ++n) std_err[n] = empty_rows * mean[n] * mean[n];
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    for (std::int64_t n = 0; n < count && row; ++n) std_err[n] += (row[n] - mean[n]) * (row[n] - mean[n]);
  }
  const double scale = 1.0 / (size * (size - 1.0));
  for (std::int64_t n = 0; n < count; ++n) std_err[n] = std::sqrt(std_err[n] * scale);
}

/// A standard error does not add up over ranks that each hold some of the batches. This does, and the next turns the
/// sum back. The error is then good to about 1e-8 of the mean.
inline double to_additive_error(double mean, double std_err, std::int64_t batches) {
  return std_err * std_err + mean * mean / static_cast<double>(batches - 1);
}
inline double from_additive_error(double mean, double sum, std::int64_t batches) {
  return std::sqrt(std::fmax(sum - to_additive_error(mean, 0.0, batches), 0.0));
}

Estimate estimate(std::span<const double> batches);

}  // namespace neutral::core
