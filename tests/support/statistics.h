#pragma once

// Judging random results. For normal errors, each comparison fails by chance about once in 400,000 seeds.

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "neutral/neutral.hpp"

namespace neutral::test {

inline constexpr double standard_errors_allowed = 5.0;
/// An estimate with a larger relative error has too few scores to be judged by its error bar.
inline constexpr double largest_relative_error = 0.05;

/// A known answer, with its own standard error or rounding.
struct Truth {
  double value = 0.0;
  double relative_error = 1e-7;
};

/// Of independent values.
Estimate mean_of(const std::vector<double>& values);
/// Of independent trials.
Estimate share_of(std::int64_t successes, std::int64_t trials);
Estimate in_cell(const CellTally& tally, std::size_t cell);

/// Within the allowed standard errors, which must be small enough to mean something. A true 0 must be exactly 0.
testing::AssertionResult agrees(const Estimate& estimate, const Truth& truth);
testing::AssertionResult agrees(const Estimate& estimate, double truth);

/// Each cell that has enough scores agrees, and at least `least_share` of the cells whose truth is not 0 have enough.
testing::AssertionResult cells_agree(const CellTally& tally, const std::vector<Truth>& truth, double least_share = 1.0);

using Cdf = std::function<double(double)>;
Cdf uniform(double from, double to);
/// The Kolmogorov-Smirnov test.
testing::AssertionResult follows(std::vector<double> values, const Cdf& cdf);

/// `value` of each item.
template <class Item, class Function>
std::vector<double> each(const std::vector<Item>& items, Function value) {
  std::vector<double> values(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) values[i] = std::invoke(value, items[i]);
  return values;
}

}  // namespace neutral::test
