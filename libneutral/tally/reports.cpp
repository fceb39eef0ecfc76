#include "tally/reports.h"

#include <algorithm>

#include "tally/statistics.h"

namespace neutral::core {
namespace {

template <class Value>
Estimate estimate_each(const std::vector<Sums>& batches, const Value& value) {
  std::vector<double> values(batches.size());
  std::transform(batches.begin(), batches.end(), values.begin(), value);
  return estimate(values);
}

Estimate estimate_of(const std::vector<Sums>& batches, int name) {
  return estimate_each(batches, [&](const Sums& sums) { return sums[name]; });
}

/// `part` is 0 for weight and 1 for energy.
Ledger ledger_of(const Sums& all, int part, double batches) {
  const auto mean = [&](int entry) { return all[entry + part] / batches; };
  return {mean(sum::start),  mean(sum::born),  mean(sum::collided), mean(sum::leaked),
          mean(sum::cutoff), mean(sum::games), mean(sum::end)};
}

}  // namespace

Totals totals_of(const std::vector<Sums>& batches) {
  Totals totals{estimate_of(batches, sum::deposit), estimate_of(batches, sum::track_length),
                estimate_each(batches, [](const Sums& sums) { return sums[sum::emitted] - sums[sum::collided]; }),
                estimate_of(batches, sum::leaked)};
  for (int face = 0; face < static_cast<int>(face_count); ++face) {
    totals.leakage_by_face[face] = estimate_of(batches, sum::leaked_by_face + face);
  }
  return totals;
}

StepReport report_of(const std::vector<Sums>& batches) {
  Sums all{};
  for (const Sums& sums : batches) add_to(all, sums);
  StepReport report;
  report.facets = static_cast<std::int64_t>(all[sum::facets]);
  report.collisions = static_cast<std::int64_t>(all[sum::collisions]);
  report.weight = ledger_of(all, 0, static_cast<double>(batches.size()));
  report.energy = ledger_of(all, 1, static_cast<double>(batches.size()));
  report.totals = totals_of(batches);
  return report;
}

}  // namespace neutral::core
