#pragma once

#include <cstdint>
#include <span>

#include "neutral/report.h"

namespace neutral::core {

/// The mean of `batches` rows of `count` numbers each, and unless `std_err` is null its standard error.
/// A null row is all zeros. One row may also hold the sum of all batches, and then there is no error.
void summarise(std::span<const double* const> rows, std::int64_t batches, std::int64_t count, double* mean,
               double* std_err);

Estimate estimate(std::span<const double> batches);

}  // namespace neutral::core
