#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "bank/census.h"
#include "neutral/options.h"

namespace neutral::core {

/// How replicated ranks share the batches. Laid end to end, the batches are cut into one equal part for each rank. A
/// rank thus needs tallies for few batches, and a batch that lies within one part needs no message.
struct BatchShares {
  std::int64_t batches = 1;
  std::int64_t ranks = 1;
  std::int64_t rank = 0;

  /// A decomposed rank has all of every batch, as one process does.
  static BatchShares of(const Options& settled) {
    if (!settled.communicator || settled.parallel == Parallel::decomposed) return {settled.batches};
    return {settled.batches, settled.communicator->size(), settled.communicator->rank()};
  }

  /// The batches that this rank works on.
  [[nodiscard]] std::int64_t first_batch() const { return rank * batches / ranks; }
  [[nodiscard]] std::int64_t end_batch() const { return ((rank + 1) * batches + ranks - 1) / ranks; }

  /// The ranks that work on a batch. The first keeps its tallies.
  [[nodiscard]] std::int64_t first_rank(std::int64_t batch) const { return batch * ranks / batches; }
  [[nodiscard]] std::int64_t rank_count(std::int64_t batch) const {
    return ((batch + 1) * ranks + batches - 1) / batches - first_rank(batch);
  }
  /// One of those, for a particle that no source of the solver's made.
  [[nodiscard]] int rank_for(const Banked& particle) const {
    const auto identity = std::bit_cast<std::uint64_t>(particle.fields[field::identity]);
    return static_cast<int>(first_rank(particle.batch) +
                            static_cast<std::int64_t>(identity % rank_count(particle.batch)));
  }

  /// This rank's part of a batch's births.
  [[nodiscard]] Births part_of(const Births& all) const {
    const auto before = [&](std::int64_t of_rank) {
      const std::int64_t share = std::clamp<std::int64_t>(of_rank * batches - all.batch * ranks, 0, ranks);
      return all.count / ranks * share + all.count % ranks * share / ranks;
    };
    return all.first(before(rank + 1)).subspan(before(rank));
  }
};

}  // namespace neutral::core
