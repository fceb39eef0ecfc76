#include "neutral/io/agreement.h"

#include <algorithm>
#include <cmath>

namespace neutral::io {
namespace {

constexpr double cell_tolerance = 1e-6;

/// The share of a run's events, and of its tally, that histories which went another way may account for. None may in
/// a small run. In a large one, one may for each 1e9 events, and each may weigh as much as ten average histories.
double stray_share(const Answer& reference) {
  const auto events = static_cast<double>(reference.facets + reference.collisions);
  if (events < 1e7) return 0.0;
  return std::min(1e-3, 10.0 * std::ceil(events / 1e9) / static_cast<double>(reference.particles));
}

struct Difference {
  double peak = 0.0;  ///< the greatest, over the largest cell
  double sum = 0.0;   ///< of all, over the sum of the cells
};

Difference measure(const std::vector<double>& reference, const std::vector<double>& cells) {
  if (reference.size() != cells.size()) return {infinity, infinity};
  Difference difference;
  double largest = 0.0;
  double total = 0.0;
  for (std::size_t n = 0; n < cells.size(); ++n) {
    const double gap = std::abs(cells[n] - reference[n]);
    difference.peak = std::max(difference.peak, gap);
    difference.sum += gap;
    largest = std::max(largest, std::abs(reference[n]));
    total += std::abs(reference[n]);
  }
  if (std::isnan(difference.sum)) return {infinity, infinity};
  return difference.sum == 0.0 ? difference : Difference{difference.peak / largest, difference.sum / total};
}

}  // namespace

Agreement compare(const Answer& reference, const Answer& answer) {
  Difference worst;
  for (const auto& [score, cells] : answer.cells) {
    if (!reference.cells.contains(score)) continue;
    const Difference difference = measure(reference.cells.at(score), cells);
    worst = {std::max(worst.peak, difference.peak), std::max(worst.sum, difference.sum)};
  }
  const std::int64_t gap =
      std::abs(answer.facets - reference.facets) + std::abs(answer.collisions - reference.collisions);
  // With equal counts no history went another way, so nothing excuses a difference in a cell.
  if (gap == 0) return {worst.peak <= cell_tolerance ? Verdict::same : Verdict::different, worst.peak};
  const double share = stray_share(reference);
  const bool close = static_cast<double>(gap) <= share * static_cast<double>(reference.facets + reference.collisions) &&
                     worst.sum <= share;
  return {close ? Verdict::close : Verdict::different, worst.peak};
}

}  // namespace neutral::io
