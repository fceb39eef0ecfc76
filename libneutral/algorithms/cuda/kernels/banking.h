#pragma once

// Particles on their way into a wave and out of it.

#include "algorithms/cuda/kernels.h"
#include "algorithms/cuda/kernels/tracking.h"
#include "bank/migration.h"
#include "source/birth.h"

namespace neutral::core::gpu {

/// The birth that has so many before it.
NEUTRAL_INLINE Births birth_at(const StartWave& kernel, std::int64_t before) {
  const PlacedBirths* run = kernel.births;
  for (std::int64_t count = kernel.birth_runs; count > 1; count -= count / 2) {
    if (run[count / 2].before <= before) run += count / 2;
  }
  return run->births.subspan(before - run->before);
}

NEUTRAL_INLINE void run(const StartWave& kernel, const Thread& thread) {
  const WaveView wave = with_preset<Preset::any>(kernel.wave);
  const Model& model = wave.model;
  ThreadSums sums(wave.sums, thread);
  for (std::int64_t place = thread.index(); place < wave.size; place += thread.count()) {
    Held particle;
    const Adjacent<double> p = particle.view();
    const std::int64_t after_stored = kernel.first + place - kernel.stored_count;
    bool flying = false;
    if (after_stored < 0) {
      const Banked& banked = kernel.stored[kernel.first + place];
      sums.enter(banked.batch);
      withdraw(banked, p, model.dt);
      sums.running.book(sum::start, !kernel.secondary, p[field::weight], p[field::energy]);
    } else if (after_stored < kernel.migrant_count) {
      const Migrant& migrant = kernel.migrants[after_stored];
      sums.enter(migrant.banked.batch);
      flying = migrant.axis != Migrant::unborn;
      if (!flying) take_in(migrant, p);
      if (flying) model.grid.dimensions == 2 ? resume<2>(model, migrant, p) : resume<3>(model, migrant, p);
    } else {
      const Births births = birth_at(kernel, after_stored - kernel.migrant_count);
      sums.enter(births.batch);
      give_birth(model, p, births);
      sums.running.book(sum::born, true, p[field::weight], p[field::energy]);
    }
    const double number = flying ? 0.0 : begin_step(model, p);
    look_up_one(model, p, FindInterval{wave.finder, model.tables});
    if (!flying) launch(model, p, true, number);
    particle.store(particle_at(wave.bank, place), model.scores);
    wave.batches[place] = sums.batch();
  }
  sums.flush();
}

NEUTRAL_INLINE void run(const Collect& kernel, const Thread& thread) {
  const WaveView& wave = kernel.wave;
  ThreadSums sums(wave.sums, thread);
  for (std::int64_t place = thread.index(); place < wave.size; place += thread.count()) {
    const Adjacent<double> p = particle_at(wave.bank, place);
    if (p[field::event] >= event::departed) {
      kernel.emigrants[claim(&wave.status->emigrants)] = to_emigrant(p, wave.batches[place]);
      p.set(field::event, event::gone);
    }
    if (!waiting_for(p, event::banked)) continue;
    const std::uint64_t slot = claim(&wave.status->kept);
    if (slot >= kernel.census.capacity) continue;
    sums.enter(wave.batches[place]);
    sums.running.book(sum::end, true, p[field::weight], p[field::energy]);
    kernel.census.particles[slot] = to_banked(p, sums.batch());
    p.set(field::event, event::gone);
  }
  sums.flush();
}

NEUTRAL_INLINE void run(const ControlPopulation& kernel, const Thread& thread) {
  ThreadSums sums(kernel.sums, thread);
  for (std::int64_t place = thread.index(); place < kernel.size; place += thread.count()) {
    Banked banked = kernel.from[place];
    const Fate fate = control(kernel.rng, banked, kernel.targets[banked.batch]);
    sums.enter(banked.batch);
    book_fate(banked, fate, sums.running);
    for (std::int64_t order = 0; order < fate.copies; ++order) {
      const std::uint64_t slot = claim(&kernel.status->kept);
      if (slot < kernel.to.capacity) kernel.to.particles[slot] = copy_of(kernel.rng, banked, fate, order);
    }
  }
  sums.flush();
}

NEUTRAL_INLINE void run(const TotalSums& kernel, const Thread& thread) {
  const std::int64_t replicas = kernel.replicas;
  for (std::int64_t entry = thread.block; entry < kernel.count; entry += thread.blocks) {
    double total = 0.0;
    for (std::int64_t replica = thread.rank; replica < replicas; replica += warp_size) {
      total += kernel.values[(entry / kernel.width * replicas + replica) * kernel.width + entry % kernel.width];
    }
    total = warp_sum(total);
    if (thread.rank == 0) kernel.totals[entry] = total;
  }
}

}  // namespace neutral::core::gpu
