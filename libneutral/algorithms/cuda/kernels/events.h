#pragma once

// The kernels of the trackers that visit every cell.

#include "algorithms/cuda/kernels/queues.h"
#include "algorithms/cuda/kernels/tracking.h"

namespace neutral::core::gpu {

/// Runs a stage on a particle in the bank, if it waits for that. Returns the particle's field::event.
template <int Dims, Stage Which>
NEUTRAL_INLINE double run_stage(const WaveView& wave, Hand& hand, std::int32_t place) {
  const Adjacent<double> stored = particle_at(wave.bank, place);
  if (!WaitsFor<Which>{wave.bank}(place)) return stored[field::event];
  Held particle;
  particle.load(stored, wave.model.scores);
  const Held before = particle;
  const Adjacent<double> p = particle.view();
  if constexpr (Which == Stage::find_events) {
    if (find_event<Dims>(wave.model, p, true)) hand.give_up<Dims>(particle, stored, p[field::distance]);
  } else {
    hand.take_up(place);
    if constexpr (Which == Stage::cross_facets) {
      if (facet_event<Dims>(wave.model, p, true, hand, hand.sums())) look_up_one(wave.model, p, hand.find());
    } else if constexpr (Which == Stage::collide) {
      collision_event<Dims>(wave.model, p, hand, hand.find(), hand.sums());
    } else {
      census_event<Dims>(wave.model, p, true, hand, hand.sums());
    }
  }
  hand.after_event(!unfinished(p));
  particle.store_changes(stored, wave.model.scores, before);
  return p[field::event];
}

template <int Dims, Preset Fixed, Stage Which>
NEUTRAL_INLINE void run(const Pass<Dims, Fixed, Which>& kernel, const Thread& thread) {
  const WaveView wave = with_preset<Fixed>(kernel.wave);
  Hand hand(wave, thread);
  bool waiting = false;
  for (std::int64_t at = thread.index(); at < kernel.count; at += thread.count()) {
    const std::int32_t place = Queued{kernel.queue}(static_cast<std::int32_t>(at));
    if (run_stage<Dims, Which>(wave, hand, place) < event::census) waiting = true;
  }
  if (Which == Stage::find_events && ballot(waiting) != 0 && thread.rank % warp_size == 0) {
    atomic_max(&wave.status->waiting, 1U);
  }
  hand.finish();
}

template <int Dims, Preset Fixed>
NEUTRAL_INLINE void run(const Follow<Dims, Fixed>& kernel, const Thread& thread) {
  const WaveView wave = with_preset<Fixed>(kernel.wave);
  Hand hand(wave, thread);
  for (std::int64_t at = thread.index(); at < kernel.count; at += thread.count()) {
    const std::int32_t place = Queued{kernel.queue}(static_cast<std::int32_t>(at));
    const Adjacent<double> stored = particle_at(wave.bank, place);
    if (!unfinished(stored)) continue;
    hand.take_up(place);
    Held particle;
    particle.load(stored, wave.model.scores);
    const Adjacent<double> p = particle.view();
    for (std::int32_t taken = 0; taken < kernel.events; ++taken) {
      if (find_event<Dims>(wave.model, p, true)) {
        hand.give_up<Dims>(particle, stored, p[field::distance]);
      } else {
        take_event<Dims>(wave.model, p, hand, hand.find(), hand.sums());
      }
      if (hand.after_event(!unfinished(p))) break;
    }
    particle.put_back<Dims>(stored, wave.model);
  }
  hand.finish();
}

/// One thread's part in a pass over the particles [begin, end). Returns whether any of its own has events ahead.
template <int Dims, Stage Which>
NEUTRAL_INLINE bool pass_over(const WaveView& wave, Hand& hand, const Thread& thread, std::int32_t begin,
                              std::int32_t end) {
  bool waiting = false;
  for (std::int32_t place = begin + thread.rank; place < end; place += thread.block_size) {
    if (run_stage<Dims, Which>(wave, hand, place) < event::census) waiting = true;
  }
  sync_warp();
  return waiting;
}

template <int Dims, Preset Fixed>
NEUTRAL_INLINE void run(const FollowBlocks<Dims, Fixed>& kernel, const Thread& thread) {
  const WaveView wave = with_preset<Fixed>(kernel.wave);
  Hand hand(wave, thread);
  const std::int64_t size = kernel.block_size;
  for (std::int64_t first = thread.block * size; first < wave.size; first += thread.blocks * size) {
    const auto begin = static_cast<std::int32_t>(first);
    const auto end = static_cast<std::int32_t>(std::min<std::int64_t>(first + size, wave.size));
    for (std::int32_t round = 0; round < kernel.rounds; ++round) {
      if (ballot(pass_over<Dims, Stage::find_events>(wave, hand, thread, begin, end)) == 0) {
        pass_over<Dims, Stage::reach_census>(wave, hand, thread, begin, end);
        break;
      }
      pass_over<Dims, Stage::collide>(wave, hand, thread, begin, end);
      pass_over<Dims, Stage::cross_facets>(wave, hand, thread, begin, end);
    }
  }
  hand.finish();
}

}  // namespace neutral::core::gpu
