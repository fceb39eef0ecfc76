#pragma once

// Checks of a whole problem. Each throws InputError at the first fault.

#include <vector>

#include "neutral/options.h"
#include "neutral/problem.h"

namespace neutral::core {

/// All that holds whatever the options are, but for densities by cell.
void validate_problem(const Problem& problem);

/// What the mini-app model can run.
void validate_for_miniapp(const Problem& problem);

/// Returns the share of each source's spectrum that is cut away.
std::vector<double> validate_spectra(const Problem& problem, const Options& settled);

void validate_for_steady(const std::vector<Source>& sources);

/// The points of all tables in use.
std::int64_t table_points(const Problem& problem);

}  // namespace neutral::core
