#include "tally/statistics.h"

#include <vector>

namespace neutral::core {

Estimate estimate(std::span<const double> batches) {
  std::vector<const double*> rows;
  for (const double& value : batches) rows.push_back(&value);
  Estimate result;
  summarise(rows, std::ssize(batches), 1, &result.mean, batches.size() > 1 ? &result.std_err.emplace() : nullptr);
  return result;
}

}  // namespace neutral::core
