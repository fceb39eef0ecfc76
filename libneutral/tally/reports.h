#pragma once

#include <vector>

#include "neutral/report.h"
#include "tally/sums.h"

namespace neutral::core {

Totals totals_of(const std::vector<Sums>& batches);

/// The counts, ledgers and totals of a step.
StepReport report_of(const std::vector<Sums>& batches);

}  // namespace neutral::core
