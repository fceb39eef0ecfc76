#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "neutral/options.h"

namespace neutral::core {

/// One thread's way of adding to cells that other threads add to as well.
///
/// An atomic add waits for its cache line, so each is held back a little while its line is fetched. Private scratch
/// stands before that: a cache of sums by address, which holds all of a small mesh and the busy cells of a large one.
class SharedMesh {
 public:
  static constexpr std::int64_t most_scratch = 1 << 15;

  SharedMesh(TallyMode mode, std::int64_t cells)
      : scratch_(mode == TallyMode::atomic ? 0
                                           : std::bit_ceil(static_cast<std::size_t>(std::min(cells, most_scratch)))) {}

  void add(double* cell, double amount) {
    if (scratch_.empty()) {
      add_atomically({cell, amount});
      return;
    }
    Addition& kept = scratch_[reinterpret_cast<std::uintptr_t>(cell) / sizeof(double) & (scratch_.size() - 1)];
    if (kept.cell != cell) {
      if (kept.cell != nullptr) add_atomically(kept);
      kept = {cell, 0.0};
    }
    kept.amount += amount;
  }

  /// Completes every addition so far.
  void flush() {
    for (Addition& kept : scratch_) {
      if (kept.cell != nullptr) add_atomically(std::exchange(kept, {}));
    }
    for (std::size_t n = 0; n < waiting_.size(); ++n) add_atomically({});
  }

 private:
  struct Addition {
    double* cell = nullptr;
    double amount = 0.0;
  };

  void add_atomically(const Addition& addition) {
    __builtin_prefetch(addition.cell, 1);
    const Addition due = std::exchange(waiting_[next_++ % waiting_.size()], addition);
    if (due.cell != nullptr) std::atomic_ref(*due.cell).fetch_add(due.amount, std::memory_order_relaxed);
  }

  std::vector<Addition> scratch_;
  std::array<Addition, 64> waiting_{};
  std::size_t next_ = 0;
};

}  // namespace neutral::core
