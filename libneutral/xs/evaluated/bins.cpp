#include "xs/evaluated/bins.h"

#include <algorithm>
#include <numeric>

#include "xs/evaluated/arrays.h"

namespace neutral::core::evaluated {
namespace {

double shape_of(double lower_density, double upper_density) {
  const double lower = std::max(lower_density, 0.0);
  const double sum = lower + std::max(upper_density, 0.0);
  return sum > 0.0 ? 2.0 * lower / sum : 1.0;
}

/// Processed files have tables with no probability at all, where a reaction opens. Their bins count alike.
void normalise(std::vector<double>& chances) {
  const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance = sum > 0.0 ? chance / sum : 1.0 / static_cast<double>(chances.size());
}

}  // namespace

BinMaker& BinMaker::load(const nuclear::Distribution& distribution) {
  const auto& [x, pdf, cdf, histogram, lines] = distribution;
  bins_.clear();
  chances_.clear();
  double reached = 0.0;  // rounding in a file can make its cdf fall
  const auto add = [&](const Bin& bin, double cumulative) {
    bins_.push_back(bin);
    chances_.push_back(std::max(cumulative - reached, 0.0));
    reached = std::max(reached, cumulative);
  };
  const std::size_t discrete = x.size() == 1 ? 1 : lines;
  for (std::size_t n = 0; n < discrete; ++n) add({.lower = x[n]}, cdf[n]);
  for (std::size_t n = discrete; n + 1 < x.size(); ++n) {
    add({x[n], x[n + 1] - x[n], histogram ? 1.0 : shape_of(pdf[n], pdf[n + 1])}, cdf[n + 1]);
  }
  normalise(chances_);
  return *this;
}

double BinMaker::remove_isotropic_part() {
  double covered = 0.0;
  double even = 0.5;
  for (std::size_t n = 0; n < bins_.size(); ++n) {
    const Bin& bin = bins_[n];
    covered += bin.width;
    if (bin.width > 0.0) even = std::min(even, chances_[n] / bin.width * std::min(bin.shape, 2.0 - bin.shape));
  }
  if (covered < 2.0 - 1e-12) return 1.0;
  for (std::size_t n = 0; n < bins_.size(); ++n) {
    Bin& bin = bins_[n];
    const double taken = even * bin.width;
    bin.shape = shape_of(chances_[n] * bin.shape - taken, chances_[n] * (2.0 - bin.shape) - taken);
    chances_[n] = std::max(chances_[n] - taken, 0.0);
  }
  normalise(chances_);
  return 1.0 - 2.0 * even;
}

Slice BinMaker::append_to(std::vector<Bin>& all) {
  // Vose's way to fill the columns (IEEE Trans. Software Eng. 17, 1991, 972). A full column names itself as the other.
  constexpr double full = 1.0 - 1e-9;  // so that a chance, added to a bin's number, cannot round up to the next
  short_.clear();
  tall_.clear();
  for (std::size_t n = 0; n < bins_.size(); ++n) {
    chances_[n] *= static_cast<double>(bins_.size());
    bins_[n].choice = static_cast<double>(n);
    (chances_[n] < full ? short_ : tall_).push_back(n);
  }
  while (!short_.empty() && !tall_.empty()) {
    const std::size_t column = short_.back();
    const std::size_t other = tall_.back();
    short_.pop_back();
    bins_[column].choice = static_cast<double>(other) + std::max(chances_[column], 0.0);
    chances_[other] -= 1.0 - chances_[column];
    if (chances_[other] < full) {
      tall_.pop_back();
      short_.push_back(other);
    }
  }
  const Slice slice{next_index(all), next_index(bins_)};
  all.insert(all.end(), bins_.begin(), bins_.end());
  return slice;
}

}  // namespace neutral::core::evaluated
