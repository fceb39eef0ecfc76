#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <sstream>
#include <utility>

namespace neutral::test {
namespace {

bool has_enough_scores(const Estimate& estimate) {
  return estimate.std_err && *estimate.std_err < largest_relative_error * std::abs(estimate.mean);
}

double errors_apart(const Estimate& estimate, const Truth& truth) {
  if (truth.value == 0.0) return estimate.mean == 0.0 ? 0.0 : infinity;
  const double error = std::hypot(estimate.std_err.value_or(0.0), truth.relative_error * truth.value);
  return std::abs(estimate.mean - truth.value) / error;
}

/// A result that passes is printed too, so that a test's output is a record of what was measured.
testing::AssertionResult verdict(bool passed, const std::ostringstream& text) {
  if (passed) std::cout << text.str() << '\n';
  return testing::AssertionResult(passed) << text.str();
}

}  // namespace

Estimate mean_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0.0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count * (count - 1.0)))};
}

Estimate share_of(std::int64_t successes, std::int64_t trials) {
  const double share = static_cast<double>(successes) / trials;
  return {share, std::sqrt(share * (1.0 - share) / trials)};
}

Estimate in_cell(const CellTally& tally, std::size_t cell) { return {tally.mean.at(cell), tally.std_err.at(cell)}; }

testing::AssertionResult agrees(const Estimate& estimate, const Truth& truth) {
  const double distance = errors_apart(estimate, truth);
  std::ostringstream text;
  text << estimate.mean << " +- " << estimate.std_err.value_or(0.0) << " is " << distance << " standard errors from "
       << truth.value;
  return verdict(distance <= standard_errors_allowed && (truth.value == 0.0 || has_enough_scores(estimate)), text);
}

testing::AssertionResult agrees(const Estimate& estimate, double truth) { return agrees(estimate, Truth{truth}); }

testing::AssertionResult cells_agree(const CellTally& tally, const std::vector<Truth>& truth, double least_share) {
  if (tally.mean.size() != truth.size()) return testing::AssertionFailure() << tally.mean.size() << " cells";
  int reached = 0;
  int judged = 0;
  std::pair<double, std::size_t> worst{0.0, 0};
  for (std::size_t cell = 0; cell < truth.size(); ++cell) {
    if (truth[cell].value != 0.0) {
      ++reached;
      if (!std::isfinite(tally.mean[cell])) return testing::AssertionFailure() << "cell " << cell << " is not finite";
      if (!has_enough_scores(in_cell(tally, cell))) continue;
      ++judged;
    }
    worst = std::max(worst, {errors_apart(in_cell(tally, cell), truth[cell]), cell});
  }
  const auto [distance, cell] = worst;
  std::ostringstream text;
  text << judged << " of " << reached << " cells have enough scores; the worst is cell " << cell << ", where "
       << tally.mean[cell] << " is " << distance << " standard errors from " << truth[cell].value;
  return verdict(distance <= standard_errors_allowed && judged >= least_share * reached, text);
}

Cdf uniform(double from, double to) {
  return [=](double value) { return (value - from) / (to - from); };
}

testing::AssertionResult follows(std::vector<double> values, const Cdf& cdf) {
  const auto count = static_cast<double>(values.size());
  if (count < 1000) return testing::AssertionFailure() << "only " << count << " values";
  std::sort(values.begin(), values.end());
  // The chance of a gap above k / sqrt(count) is 2 exp(-2 k^2).
  const double allowed = 2.6 / std::sqrt(count);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double expected = cdf(values[i]);
    const bool possible = expected >= -1e-9 && expected <= 1.0 + 1e-9;
    if (!possible || std::abs(expected - (i + 0.5) / count) > allowed) {
      return testing::AssertionFailure() << "a share of " << i / count << " lies below " << values[i] << ", not "
                                         << expected << " +- " << allowed;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace neutral::test
