#pragma once

#include <vector>

#include "bank/census.h"
#include "neutral/options.h"
#include "support/team.h"
#include "tally/sums.h"

namespace neutral::core {

/// The weight that gives a batch its share of Options::census_particles, as a power of two, so that the order in which
/// `batch_weight` was summed cannot change it.
double target_weight(const Options& settled, double batch_weight);

/// An estimate of the most particles that a step leaves, before population control.
double most_in_census(const Problem& problem, const Options& settled);

/// Holds a census near its wanted size. Each batch's sums have the census as their end, before and after.
void control_population(const Options& settled, const Team& team, Census& census, std::vector<Sums>& batches);

}  // namespace neutral::core
