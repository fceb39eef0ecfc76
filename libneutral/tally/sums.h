#pragma once

#include <array>

namespace neutral::core {

/// What is summed over the whole mesh. Each entry of the ledger is a weight, and after it that weight times energy.
namespace sum {
enum Sum : int {
  facets,
  collisions,
  track_length,
  deposit,
  emitted,  ///< the weight that reactions add, which the ledger sets against what they absorb
  start,
  born = start + 2,
  collided = born + 2,
  games = collided + 2,
  cutoff = games + 2,
  leaked = cutoff + 2,
  end = leaked + 2,
  leaked_by_face = end + 2,
  count = leaked_by_face + 6,
};
}  // namespace sum

/// The sums of one batch, or of a part of it.
using Sums = std::array<double, sum::count>;

inline void add_to(Sums& total, const Sums& part) {
  for (int name = 0; name < sum::count; ++name) total[name] += part[name];
}

}  // namespace neutral::core
