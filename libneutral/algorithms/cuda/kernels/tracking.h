#pragma once

// What the kernels that move particles have in common.

#include <array>

#include "algorithms/cuda/kernels/adding.h"
#include "bank/banking.h"
#include "physics/history.h"

namespace neutral::core::gpu {

/// A particle in registers. Fields that a kernel never reads are never loaded.
struct Held {
  std::array<double, field::count> fields{};

  [[nodiscard]] NEUTRAL_INLINE Adjacent<double> view() { return {fields.data(), 1}; }
  /// Calls visit(name) for each field that is in use with so many scores.
  template <class Visit>
  NEUTRAL_INLINE static void for_each_field(int scores, const Visit& visit) {
    NEUTRAL_UNROLL
    for (int name = 0; name < field::pending; ++name) visit(name);
    for_each_score(scores, [&](int score) { visit(field::pending + score); });
  }

  NEUTRAL_INLINE void load(Adjacent<double> stored, int scores) {
    for_each_field(scores, [&](int name) { fields[name] = stored[name]; });
  }
  NEUTRAL_INLINE void store(Adjacent<double> stored, int scores) const {
    for_each_field(scores, [&](int name) { stored.set(name, fields[name]); });
  }
  NEUTRAL_INLINE void store_changes(Adjacent<double> stored, int scores, const Held& before) const {
    for_each_field(scores, [&](int name) {
      if (to_bits(fields[name]) != to_bits(before.fields[name])) stored.set(name, fields[name]);
    });
  }
  /// Leaves out what tracking never changes, so that it need not stay in registers.
  template <int Dims>
  NEUTRAL_INLINE void put_back(Adjacent<double> stored, const Model& model) const {
    for_each_field(model.scores, [&](int name) {
      const bool fixed = name == field::wait || name == field::reference_weight || name == field::distance ||
                         (Dims == 2 && (name == field::origin + 2 || name == field::cell + 2)) ||
                         (!model.evaluated && (name == field::band_key || name == field::first_elastic));
      if (!fixed) stored.set(name, fields[name]);
    });
  }
};

/// The `find` of physics/history.h.
struct FindInterval {
  const Finder& finder;
  const TablesView& tables;

  NEUTRAL_INLINE std::int32_t operator()(std::int32_t material, double energy_ev) const {
    return finder.find(tables, material, energy_ev);
  }
};

/// One thread's means to track the particles of a wave. It is also the `tally` of physics/history.h.
class Hand {
 public:
  NEUTRAL_INLINE Hand(const WaveView& wave, const Thread& thread)
      : wave_(wave), thread_(thread), sums_(wave.sums, thread) {
    sums_.running.nursery = wave.nursery;
  }

  [[nodiscard]] NEUTRAL_INLINE const Model& model() const { return wave_.model; }
  [[nodiscard]] NEUTRAL_INLINE FindInterval find() const { return {wave_.finder, wave_.model.tables}; }
  [[nodiscard]] NEUTRAL_INLINE RunningSums<double>& sums() { return sums_.running; }
  [[nodiscard]] NEUTRAL_INLINE std::int32_t batch() const { return sums_.batch(); }

  /// Turns to the particle at a place in the bank.
  NEUTRAL_INLINE void take_up(std::int32_t place) { sums_.enter(wave_.batches[place]); }

  NEUTRAL_INLINE void add(int score, std::int64_t cell, double amount) const {
    add_to_cell(wave_.tally, thread_, wave_.tally.copy_of(batch()), score, cell, amount);
  }

  template <int Dims>
  NEUTRAL_INLINE void deposit(Adjacent<double> p, bool mask, RunningSums<double>& running) const {
    const auto cell = static_cast<std::int64_t>(cell_index<Dims>(model().grid, p));
    for_each_score(model().scores,
                   [&](int score) { add(score, cell, take_pending(model(), p, mask, score, running)); });
  }

  /// Ends a particle that cannot be finished. The host then fails the step.
  template <int Dims>
  NEUTRAL_INLINE void give_up(Held& particle, Adjacent<double> stored, double distance) const {
    particle.view().set(field::event, event::gone);
    if (atomic_add(&wave_.status->stuck, 1U) > 0) return;
    particle.put_back<Dims>(stored, model());
    wave_.status->for_ever = distance == infinity;
    wave_.status->first_stuck = to_banked(stored, batch());
  }

  /// Must follow each event. `ended` says whether that was the particle's last, and is returned.
  NEUTRAL_INLINE bool after_event(bool ended) {
    sums_.after_event(ended);
    if (ended) ++finished_;
    return ended;
  }

  /// Every thread must call this last.
  NEUTRAL_INLINE void finish() {
    sums_.flush();
    const std::uint32_t finished = warp_sum(finished_);
    if (finished > 0 && thread_.rank % warp_size == 0) atomic_add(&wave_.status->finished, finished);
  }

 private:
  const WaveView& wave_;
  const Thread& thread_;
  ThreadSums sums_;
  std::uint32_t finished_ = 0;
};

}  // namespace neutral::core::gpu
