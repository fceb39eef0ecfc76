#include "tally/reports.h"

#include "tally/statistics.h"

namespace neutral::core {
namespace {

Estimate estimate_of(const std::vector<Sums>& batches, int name, double sign = 1.0) {
  std::vector<double> values;
  values.reserve(batches.size());
  for (const Sums& sums : batches) values.push_back(sign * sums[name]);
  return estimate(values);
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
                estimate_of(batches, sum::collided, -1.0), estimate_of(batches, sum::leaked)};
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
