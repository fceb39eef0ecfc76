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

/// A rank's even share of the particles that are born in a step, or of the census if that is more.
std::int64_t held_by_rank(const Options& settled);

/// An estimate of the most particles that a step leaves on a rank, before population control.
double most_in_census(const Problem& problem, const Options& settled);

/// Holds a census near its wanted size, by each batch's target weight. Returns the changes to the batches' sums.
std::vector<Sums> control_population(Rng rng, const Team& team, Census& census, std::span<const double> targets);

}  // namespace neutral::core
