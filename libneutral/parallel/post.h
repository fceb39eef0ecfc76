#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bank/census.h"
#include "parallel/ranks.h"
#include "support/buffer.h"

namespace neutral::core {

/// Takes particles from rank to rank. Those from one rank stay in their order, and ranks come in theirs, so what
/// arrives never depends on a timing.
class Post {
 public:
  explicit Post(const Ranks& ranks)
      : ranks_(ranks), outboxes_(ranks.size()), sent_(ranks.size()), received_(ranks.size()) {}

  /// Drops what a failed step has left.
  void clear();
  void add(const Migrant& migrant, int rank) { outboxes_[rank].push_back(migrant); }
  /// Collective. Sends what was added, and returns how many all ranks sent. When it returns, none is on its way.
  std::int64_t deliver();
  [[nodiscard]] std::span<Migrant> arrivals() { return inbox_.span().first(arrived_); }

  /// An empty list, for particles that are yet to be added. Like the boxes, it keeps its memory from step to step.
  [[nodiscard]] std::vector<Migrant>& empty_tray() {
    tray_.clear();
    return tray_;
  }

 private:
  void make_room(std::int64_t arrivals);

  const Ranks& ranks_;
  std::vector<Migrant> tray_;
  std::vector<std::vector<Migrant>> outboxes_;  ///< for each rank
  std::vector<std::int64_t> sent_;
  std::vector<std::int64_t> received_;
  Buffer<Migrant> inbox_;
  std::int64_t arrived_ = 0;
};

}  // namespace neutral::core
