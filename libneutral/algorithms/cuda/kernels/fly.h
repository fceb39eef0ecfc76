#pragma once

// The flights of the tracker `tiled`. A thread keeps one particle in registers until it ends, and then takes another.
// In each turn the lanes of a warp all fly, within their cell or a whole leg, and then collide together.

#include "algorithms/cuda/kernels.h"
#include "algorithms/cuda/kernels/segments.h"
#include "algorithms/cuda/kernels/tracking.h"
#include "physics/leg.h"

namespace neutral::core::gpu {

template <int Dims, bool InStep>
class Flyer {
 public:
  NEUTRAL_INLINE Flyer(const FlyArguments& arguments, const WaveView& wave, const Thread& thread)
      : arguments_(arguments), wave_(wave), model_(wave.model), hand_(wave, thread) {}

  NEUTRAL_INLINE void fly() {
    const Adjacent<double> p = particle_.view();
    for (std::int32_t turns = 0; turns < arguments_.turns;) {
      drained_ = ballot(drained_) != 0;
      while (!flying_ && !drained_) take_next();
      const int flying = InStep ? count_in_block(flying_) : count_bits(ballot(flying_));
      if (flying == 0) break;
      const bool list_full = flying_ && fly_to_next_event(p);
      const bool collides = flying_ && waiting_for(p, event::collision);
      if constexpr (InStep) {
        turns += collide_in_step(p, collides, flying);
      } else {
        sync_warp();
        turns += warp_max(collides ? collide(p, flying) : 1);
      }
      if (hand_.after_event(flying_ && !unfinished(p)) || list_full) {
        hand_.deposit<Dims>(p, !unfinished(p), hand_.sums());
        put_back();
        drained_ = drained_ || list_full;
      }
    }
    if (flying_) put_back();
    hand_.finish();
  }

 private:
  NEUTRAL_INLINE void take_next() {
    place_ = static_cast<std::int32_t>(claim(&wave_.status->cursor));
    drained_ = place_ >= wave_.size;
    if (drained_ || !unfinished(particle_at(wave_.bank, place_))) return;
    flying_ = true;
    hand_.take_up(place_);
    particle_.load(particle_at(wave_.bank, place_), model_.scores);
    if (model_.grid.material == nullptr) particle_.view().set(field::material, 0.0);  // which a preset then knows
  }

  NEUTRAL_INLINE void put_back() {
    const Adjacent<double> stored = particle_at(wave_.bank, place_);
    flying_ = false;
    if (waiting_for(particle_.view(), event::gone)) {
      stored.set(field::event, event::gone);
    } else {
      particle_.put_back<Dims>(stored, model_);
    }
  }

  [[nodiscard]] NEUTRAL_INLINE bool ends_in_cell(Adjacent<double> p, const NextEvent<double>& end) const {
    return landing_of<Dims>(model_.grid, p, end.distance).stays && p[field::events] < model_.max_events;
  }

  /// Leaves the particle at a collision, in the census or past a face. Returns whether the list of segments is full.
  NEUTRAL_INLINE bool fly_to_next_event(Adjacent<double> p) {
    bool list_full = false;
    if (const auto end = end_of_flight(p); ends_in_cell(p, end)) {
      score_in_cell(model_, p, fly_to(model_, p, true, end.distance, hand_.sums()));
      p.set(field::event, end.code);
    } else {
      list_full = take_leg(p);
    }
    if (waiting_for(p, event::collision) || waiting_for(p, event::census)) move_origin<Dims>(p, true);
    p.set(field::event, waiting_for(p, event::census), event::banked);
    return list_full;
  }

  /// Takes a collision, and those that follow it in the same cell, and returns how many. The rest of the warp's
  /// `flying` lanes wait meanwhile, so it stops when they have lost about as much time as another turn would take.
  NEUTRAL_INLINE std::int32_t collide(Adjacent<double> p, int flying) {
    int lost = 0;
    for (std::int32_t taken = 1;; ++taken) {
      if (collide_and_launch(model_, p, hand_.find(), hand_.sums())) return taken;
      lost += flying - lanes_here();
      if (!fly_to_collision_in_cell(p, lost < warp_size && taken < most_at_once)) return taken;
    }
  }

  /// The same for a whole block, all of whose threads must call it.
  NEUTRAL_INLINE std::int32_t collide_in_step(Adjacent<double> p, bool collides, int flying) {
    int lost = 0;
    std::int32_t taken = 1;
    for (int colliding = count_in_block(collides); colliding > 0; colliding = count_in_block(collides), ++taken) {
      lost += flying - colliding;
      collides = collides && !collide_and_launch(model_, p, hand_.find(), hand_.sums()) &&
                 fly_to_collision_in_cell(p, lost < 3 * flying / 2 && taken < most_at_once);
    }
    return taken;
  }

  /// Does nothing, and returns false, if that is not the next event or is not `wanted`.
  NEUTRAL_INLINE bool fly_to_collision_in_cell(Adjacent<double> p, bool wanted) {
    const auto end = end_of_flight(p);
    if (!ends_in_cell(p, end) || end.code != event::collision || !wanted) return false;
    score_in_cell(model_, p, fly_to(model_, p, true, end.distance, hand_.sums()));
    move_origin<Dims>(p, true);
    return true;
  }

  /// Flies to the end of a leg, and across the face if one is there. Returns whether the list of segments is full.
  NEUTRAL_INLINE bool take_leg(Adjacent<double> p) {
    const GridView& grid = model_.grid;
    const TerrainView& terrain = arguments_.terrain;
    hand_.deposit<Dims>(p, true, hand_.sums());
    auto leg = leg_of<Dims>(grid, terrain, p);
    if (terrain.rough) sum_depth(p, leg);
    const auto end = end_of_leg(p, leg);
    const auto track = fly_leg(model_, terrain, p, true, leg, end, hand_.sums());
    if (is_stuck(model_, end, p[field::events])) {
      hand_.give_up<Dims>(particle_, particle_at(wave_.bank, place_), end.distance);
      return false;
    }
    const bool list_full = score(p, track);
    if (end.code < event::collision && cross_facet<Dims>(model_, p, true, hand_.sums())) {
      look_up_one(model_, p, hand_.find());
    }
    return list_full;
  }

  NEUTRAL_INLINE void sum_depth(Adjacent<double> p, Leg<double, Dims>& leg) const {
    const GridView& grid = model_.grid;
    if (cannot_collide(grid, arguments_.terrain, p, leg)) {
      p.set(field::depth, infinity);
      return;
    }
    // The warp waits for its longest walk, so a leg goes only so far. Any face will do to end it.
    constexpr double most_cells = 64.0;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      const double cell = p[field::cell + axis];
      leg.last_cell[axis] = clamp(leg.last_cell[axis], cell - most_cells, cell + most_cells);
      leg.to_face[axis] = leg.rays[axis].exit(grid.axes[axis], leg.last_cell[axis]);
    }
    auto walk = depth_walk_of(p, leg);
    for (bool going = true; going;) {
      // Several densities are fetched at once, since each takes far longer to come than to sum.
      constexpr int ahead = 4;
      std::array<double, ahead> distances;
      std::array<double, ahead> densities;
      NEUTRAL_UNROLL
      for (int n = 0; n < ahead; ++n) {
        const auto crossing = walk.next_cell(grid);
        distances[n] = crossing.distance;
        densities[n] = gather(grid.density, crossing.cell_index);
      }
      NEUTRAL_UNROLL
      for (int n = 0; n < ahead; ++n) going = walk.enter(going, distances[n], densities[n]);
    }
    p.set(field::settled, walk.budget.settled);
    p.set(field::depth, walk.budget.depth);
    p.set(field::density, walk.budget.density);
  }

  /// Returns whether the list of segments is full.
  NEUTRAL_INLINE bool score(Adjacent<double> p, const Track<double, Dims>& track) {
    const bool rough = arguments_.terrain.rough;
    // In rough terrain, density is multiplied in cell by cell.
    const auto spread = [&](int score) {
      if (model_.scores <= 2) score = score > 0 ? 1 : 0;  // which shows a preset that it has no further scores
      return scored(model_, p, score, track.length) * (model_.by_mass(score) && !rough ? p[field::density] : 1.0);
    };
    const double deposit = spread(0);
    hand_.sums().add(sum::deposit, !rough, deposit);
    if (model_.scores == 1 && deposit == 0.0) return false;

    const Segment<Dims> segment{track.from, track.to};
    if (track.faces > arguments_.most_direct_faces) {
      const std::uint32_t slot = claim(&wave_.status->segments);
      Pair* const record = arguments_.segments[slot];
      segment.store(record);
      Segment<Dims>::group(record) = rough || wave_.tally.by_batch ? hand_.batch() : 0;
      for (int score = 0; score < model_.scores; ++score) Segment<Dims>::spread(record, score) = spread(score);
      return slot >= arguments_.enough_segments;
    }
    bool even = true;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) even = even && model_.grid.axes[axis].even;
    for (int score = 0; score < model_.scores; ++score) {
      const double amount = spread(score);
      even ? score_now<EvenWalk>(segment, score, amount) : score_now<UnevenWalk>(segment, score, amount);
    }
    return false;
  }

  template <template <class> class AxisWalk>
  NEUTRAL_INLINE void score_now(const Segment<Dims>& segment, int score, double spread) {
    const GridView& grid = model_.grid;
    const bool by_density = arguments_.terrain.rough && model_.by_mass(score);
    const std::array stride{grid.axes[0].stride, grid.axes[1].stride, grid.axes[2].stride};
    walk_cells<AxisWalk>(grid, segment, {}, stride, [&](std::int64_t cell, double share) {
      double amount = spread * share;
      if (by_density) {
        amount *= grid.density[cell];
        hand_.sums().add(sum::deposit, score == 0, amount);
      }
      hand_.add(score, cell, amount);
    });
  }

  static constexpr std::int32_t most_at_once = 1024;

  const FlyArguments& arguments_;
  const WaveView& wave_;
  const Model& model_;
  Hand hand_;
  Held particle_;
  std::int32_t place_ = 0;
  bool flying_ = false;
  bool drained_ = false;  ///< no particle is left to take, or no room for its tracks
};

template <int Dims, Preset Fixed>
NEUTRAL_INLINE void run(const Fly<Dims, Fixed>& kernel, const Thread& thread) {
  const WaveView wave = with_preset<Fixed>(kernel.wave);
  Flyer<Dims, Fly<Dims, Fixed>::in_step>(kernel, wave, thread).fly();
}

}  // namespace neutral::core::gpu
