#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "bank/census.h"
#include "parallel/ranks.h"
#include "support/buffer.h"

namespace neutral::core {

/// Takes particles from rank to rank. Those from one rank stay in their order, and ranks come in theirs, so what arrives
/// never depends on a timing.
class Post {
 public:
  explicit Post(const Ranks& ranks) : ranks_(ranks), sent_(ranks.size()), received_(ranks.size()) {}

  /// Sorts particles by the ranks that they are for.
  void pack(std::span<const Migrant> migrants, const std::function<int(const Banked&)>& rank_for);
  /// Collective. Sends what was packed, and returns how many all ranks sent. When it returns, none is on its way.
  std::int64_t deliver();
  [[nodiscard]] std::span<Migrant> arrivals() { return inbox_.span().first(arrived_); }

 private:
  const Ranks& ranks_;
  std::vector<std::int64_t> sent_;  ///< to each rank
  std::vector<std::int64_t> received_;
  std::vector<std::int32_t> addresses_;
  Buffer<Migrant> outbox_;
  Buffer<Migrant> inbox_;
  std::int64_t arrived_ = 0;
};

}  // namespace neutral::core
