#pragma once

#include <atomic>
#include <vector>

#include "algorithms/stuck.h"
#include "bank/parcels.h"
#include "physics/model.h"
#include "support/team.h"
#include "tally/mesh_tallies.h"
#include "tally/sums.h"

namespace neutral::core {

/// What some particles of one batch have summed.
struct Outcome {
  Sums sums{};
  std::vector<double> zones{};
  std::vector<Migrant> emigrants{};
};

/// What a tracker on the CPU is given, and what it adds to. A decomposed step has one of these for each round.
struct Step {
  Model model;
  const Lookup& lookup;
  const Team& team;
  Team::Watch& watch;
  Parcels parcels;
  MeshTallies& tallies;
  Census& spare;  ///< blocks that are done with; using them again saves asking the system for pages

  Census& census;
  std::vector<Sums>& batches;
  std::vector<double>& zones;  ///< [batch][bin]
  std::vector<Migrant>& emigrants;
  std::atomic<std::int64_t> banked = 0;

  /// Counts particles as they reach census, from any thread.
  void count_survivors(std::int64_t more) {
    if (more > 0) require_bounded_census(parcels.total(), banked.fetch_add(more, std::memory_order_relaxed) + more);
  }

  [[nodiscard]] std::size_t zone_bins() const { return zones.size() / batches.size(); }

  /// Takes what became of a parcel. Parcels must come in the order in which they were handed out.
  void finish(std::int32_t batch, const Outcome& outcome, std::vector<Banked>&& survivors) {
    add_to(batches[batch], outcome.sums);
    for (std::size_t bin = 0; bin < outcome.zones.size(); ++bin) zones[batch * zone_bins() + bin] += outcome.zones[bin];
    emigrants.insert(emigrants.end(), outcome.emigrants.begin(), outcome.emigrants.end());
    if (!survivors.empty()) census.push_back(std::move(survivors));
  }
};

/// Takes all of a step's particles to their end or to census. It may keep working memory between steps.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void run(Step& step) = 0;
};

}  // namespace neutral::core
