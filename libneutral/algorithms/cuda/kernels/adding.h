#pragma once

// How a thread adds to the sums and to the tallies that all threads share.

#include "algorithms/cuda/kernels/thread.h"
#include "algorithms/cuda/views.h"
#include "tally/running_sums.h"

namespace neutral::core::gpu {

NEUTRAL_INLINE void add_to_sum(const SumsView& sums, const Thread& thread, std::int32_t batch, int name,
                               double amount) {
  const std::uint32_t replica = static_cast<std::uint32_t>(thread.index()) & (sums.replicas - 1);
  if (amount != 0.0) atomic_add(sums.values + ((batch * sum::count + name) * sums.replicas + replica), amount);
}

NEUTRAL_INLINE void add_to_cell(const TallyView& tally, const Thread& thread, std::int32_t copy, int score,
                                std::int64_t cell, double amount) {
  if (amount == 0.0) return;
  const std::int64_t array = copy * tally.scores + score;
  const std::int64_t within = cell - tally.scratch_first;
  const std::int64_t replica = thread.block & (tally.replicas - 1);
  atomic_add(static_cast<std::uint64_t>(within) < static_cast<std::uint64_t>(tally.scratch_cells)
                 ? tally.scratch + (replica * tally.scratch_pitch + array * tally.scratch_cells + within)
                 : tally.step + (array * tally.cells + cell),
             amount);
}

/// A thread's sums for the batch that it is working on. Those that a kernel never adds to take no registers.
class ThreadSums {
 public:
  NEUTRAL_INLINE ThreadSums(const SumsView& shared, const Thread& thread) : shared_(shared), thread_(thread) {
    running.clear();
    turn_to(0);
  }

  [[nodiscard]] NEUTRAL_INLINE std::int32_t batch() const { return running.batch; }
  NEUTRAL_INLINE void enter(std::int32_t batch) {
    if (batch != running.batch) flush();
    turn_to(batch);
  }

  /// Hands on the sums that change only as a particle ends. They then need no registers from one event to the next.
  NEUTRAL_INLINE void after_event(bool ended) {
    if (ended) {
      NEUTRAL_UNROLL
      for (int name = 0; name < sum::count; ++name) {
        if (is_of_endings(name)) add_to_sum(shared_, thread_, running.batch, name, running.values[name]);
      }
    }
    NEUTRAL_UNROLL
    for (int name = 0; name < sum::count; ++name) {
      if (is_of_endings(name)) running.values[name] = 0.0;
    }
  }

  NEUTRAL_INLINE void flush() {
    NEUTRAL_UNROLL
    for (int name = 0; name < sum::count; ++name)
      add_to_sum(shared_, thread_, running.batch, name, running.values[name]);
    running.clear();
  }

  RunningSums<double> running;

 private:
  NEUTRAL_INLINE void turn_to(std::int32_t batch) {
    const std::int64_t replica = thread_.index() & (shared_.zone_replicas - 1);
    running.batch = batch;
    running.zones.bins = shared_.zones + (std::int64_t{batch} * shared_.zone_replicas + replica) * shared_.zone_bins;
  }

  static constexpr bool is_of_endings(int name) {
    const auto among = [name](int first, int count) { return name >= first && name < first + count; };
    return among(sum::cutoff, 2) || among(sum::leaked, 2) || among(sum::leaked_by_face, static_cast<int>(face_count));
  }

  const SumsView& shared_;
  const Thread& thread_;
};

}  // namespace neutral::core::gpu
