#pragma once

// How a step's work is cut into parcels.

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "bank/census.h"

namespace neutral::core {

/// A queue of particles that lie in runs: spans of them, or Births.
template <class Run>
class Runs {
 public:
  void add(const Run& run) {
    if (run.size() > 0) runs_.push_back(run);
  }
  [[nodiscard]] bool empty() const { return next_ == runs_.size(); }

  /// Up to `most` from the first run.
  Run take(std::int64_t most) {
    Run& run = runs_[next_];
    const auto count = std::min(most, static_cast<std::int64_t>(run.size()));
    const Run taken = run.first(count);
    run = run.subspan(count);
    if (run.size() == 0) ++next_;
    return taken;
  }

  /// Moves up to `most` to the end of `other`, and returns how many.
  std::int64_t move_to(Runs& other, std::int64_t most) {
    std::int64_t moved = 0;
    while (moved < most && !empty()) {
      other.add(take(most - moved));
      moved += static_cast<std::int64_t>(other.runs_.back().size());
    }
    return moved;
  }

 private:
  std::vector<Run> runs_;
  std::size_t next_ = 0;
};

/// Particles of one batch that have yet to start the step. Its members are taken in their order.
struct Parcel {
  std::int32_t batch = 0;
  std::int64_t size = 0;  ///< of all kinds
  Runs<std::span<const Migrant>> flying;
  std::vector<Banked> offspring;  ///< taken from the back, which keeps it short
  Runs<std::span<const Migrant>> unborn;
  Runs<std::span<const Banked>> banked;
  Runs<Births> births;
};

/// Hands out particles, batch by batch.
class Parcels {
 public:
  Parcels(std::int64_t batches, const Census& census, const Work& work);

  [[nodiscard]] std::int64_t total() const { return total_; }
  [[nodiscard]] bool empty() const { return batch_ == std::ssize(batches_); }
  /// The batch of the next parcel.
  [[nodiscard]] std::int32_t batch() const { return batch_; }
  /// Up to `most` particles. What is left of the batch is cut into parcels of equal size.
  Parcel take(std::int64_t most);
  /// The next `count` particles, or fewer, which are not taken.
  [[nodiscard]] Parcel peek(std::int64_t count) const;

 private:
  void skip_empty_batches();

  std::vector<Parcel> batches_;
  std::int64_t total_ = 0;
  std::int32_t batch_ = 0;
};

}  // namespace neutral::core
