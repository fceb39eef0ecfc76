#include "tally/statistics.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace neutral::core {

void summarise(std::span<const double* const> rows, std::int64_t batches, std::int64_t count, double* mean,
               double* std_err) {
  const auto size = static_cast<double>(batches);
  double empty_rows = 0.0;
  std::fill_n(mean, count, 0.0);
  for (const double* row : rows) {
    if (row == nullptr) ++empty_rows;
    for (std::int64_t n = 0; n < count && row != nullptr; ++n) mean[n] += row[n];
  }
  for (std::int64_t n = 0; n < count && batches > 1; ++n) mean[n] /= size;
  if (std_err == nullptr) return;
  for (std::int64_t n = 0; n < count; ++n) std_err[n] = empty_rows * mean[n] * mean[n];
  for (const double* row : rows) {
    for (std::int64_t n = 0; n < count && row != nullptr; ++n) std_err[n] += (row[n] - mean[n]) * (row[n] - mean[n]);
  }
  const double scale = 1.0 / (size * (size - 1.0));
  for (std::int64_t n = 0; n < count; ++n) std_err[n] = std::sqrt(std_err[n] * scale);
}

Estimate estimate(std::span<const double> batches) {
  std::vector<const double*> rows;
  for (const double& value : batches) rows.push_back(&value);
  Estimate result;
  summarise(rows, std::ssize(batches), 1, &result.mean, batches.size() > 1 ? &result.std_err.emplace() : nullptr);
  return result;
}

}  // namespace neutral::core
