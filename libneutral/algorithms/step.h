#pragma once

#include <vector>

#include "bank/census.h"
#include "physics/model.h"
#include "support/team.h"
#include "tally/mesh_tallies.h"
#include "tally/sums.h"

namespace neutral::core {

/// What a tracker on the CPU is given for one step, and what it leaves.
struct Step {
  Model model;
  const Lookup& lookup;
  const Team& team;
  Team::Watch& watch;
  Parcels parcels;
  MeshTallies& tallies;

  Census census;
  std::vector<Sums> batches;

  /// Takes what became of a parcel. Parcels must come in the order in which they were handed out.
  void finish(std::int32_t batch, const Sums& sums, std::vector<Banked>&& survivors) {
    add_to(batches[batch], sums);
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
