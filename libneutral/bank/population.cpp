#include "bank/population.h"

#include <algorithm>
#include <cmath>

#include "bank/banking.h"
#include "tally/running_sums.h"

namespace neutral::core {
namespace {

/// Returns the changes to the ledgers.
Sums control_block(Rng rng, double target, std::vector<Banked>& block) {
  RunningSums<double> sums;
  sums.clear();
  std::vector<Banked> further;
  std::size_t kept = 0;
  for (Banked& banked : block) {
    const double before = banked.fields[field::weight];
    const Fate fate = control(rng, banked, target);
    if (fate.copies == 1 && fate.weight == before) {
      if (&block[kept] != &banked) block[kept] = banked;
      ++kept;
      continue;
    }
    book_fate(banked, fate, sums);
    for (std::int64_t order = 1; order < fate.copies; ++order) further.push_back(copy_of(rng, banked, fate, order));
    if (fate.copies > 0) block[kept++] = copy_of(rng, banked, fate, 0);
  }
  block.resize(kept);
  block.reserve(kept + further.size());
  block.insert(block.end(), further.begin(), further.end());
  block.shrink_to_fit();
  return sums.values;
}

}  // namespace

double target_weight(const Options& settled, double batch_weight) {
  // Below this a dying population is left to die, before its weights lose their digits.
  constexpr double lightest = 0x1p-700;
  const double wanted =
      static_cast<double>(settled.census_particles.value_or(1)) / static_cast<double>(settled.batches);
  return std::exp2(std::round(std::log2(std::max(batch_weight / wanted, lightest))));
}

std::int64_t held_by_rank(const Options& settled) {
  const int ranks = settled.communicator ? settled.communicator->size() : 1;
  return (std::max(settled.particles, settled.census_particles.value_or(0)) + ranks - 1) / ranks;
}

double most_in_census(const Problem& problem, const Options& settled) {
  const bool keeps_emitting = problem.sources.size() != 1 || std::holds_alternative<Rate>(problem.sources[0].emission);
  // Births that are within a factor of two of the target are left alone, so a running source holds the census higher.
  return static_cast<double>((keeps_emitting ? 3 : 1) * held_by_rank(settled));
}

std::vector<Sums> control_population(Rng rng, const Team& team, Census& census, std::span<const double> targets) {
  std::vector<std::pair<std::int32_t, Sums>> changes(census.size());
  team.for_each(std::ssize(census), [&](std::int64_t block, int /*thread*/) {
    const std::int32_t batch = census[block].front().batch;
    changes[block] = {batch, control_block(rng, targets[batch], census[block])};
  });
  std::vector<Sums> batches(targets.size());
  for (const auto& [batch, change] : changes) add_to(batches[batch], change);
  std::erase_if(census, [](const auto& block) { return block.empty(); });
  return batches;
}

}  // namespace neutral::core
