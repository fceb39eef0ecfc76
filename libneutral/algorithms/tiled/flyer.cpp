#include "algorithms/tiled/flyer.h"

#include "algorithms/blocks.h"
#include "algorithms/tiled/depth_walks.h"
#include "physics/leg.h"
#include "simd/compaction.h"

NEUTRAL_TARGET_BEGIN
namespace {

template <int Dims>
class PoolFlyer final : public Flyer {
  using Mask = MaskOf<Pack>;

 public:
  PoolFlyer(const Step& step, const TerrainView& terrain)
      : stages_(step),
        model_(stages_.model()),
        terrain_(terrain),
        layout_{Dims, model_.scores},
        watch_(step.watch),
        depth_walks_(pool_capacity(terrain)) {}

  void fly(Flight& flight, Columns& segments) override {
    const BankView pool = flight.pool.view();
    stages_.turn_to(flight.parcel.batch, flight.outcome.zones.data(), flight.parcel.offspring);
    while (!flight.done() && segments.size < segments_at_once) {
      stages_.check_in();
      top_up(flight, pool);
      // Lanes past the last particle are marked as gone, so that the pool is always whole packs.
      const Selection packs{0, (flight.in_pool + lanes_per_pack - 1) / lanes_per_pack * lanes_per_pack};
      if (terrain_.rough) walk_depths(pool, packs);
      const std::int64_t waiting = std::ssize(flight.parcel.offspring);
      for_each_pack_block<true>(pool, packs, [&](auto views) { take_events(views, segments); });
      if (const std::int64_t made = std::ssize(flight.parcel.offspring) - waiting; made > 0) {
        flight.parcel.size += made;
        flight.secondaries += made;
        retired_ -= made;  // progress counts only those that the step began with
        require_bounded(flight.started, flight.secondaries, waiting + made);
      }
      retire(flight, pool, segments);
    }
  }

  void pause(Flight& flight) override {
    stages_.move_sums_to(flight.outcome.sums);
    if (retired_ > 0) watch_.finished(std::exchange(retired_, 0));
  }

 private:
  /// Waits until there is room for several packs, so that their cache misses overlap.
  void top_up(Flight& flight, const BankView& pool) {
    const std::int64_t room = (pool_capacity(terrain_) - flight.in_pool) / lanes_per_pack * lanes_per_pack;
    const std::int64_t count = std::min(room, flight.parcel.size);
    if (count == 0 || room < block_particles / 2) return;
    stages_.start(flight.parcel, pool, flight.in_pool, count);
    flight.in_pool += count;
    for (std::int64_t at = flight.in_pool; at % lanes_per_pack != 0; ++at) {
      copy_particle(particle_at(pool, 0), particle_at(pool, at));
      particle_at(pool, at).set(field::event, event::gone);
    }
  }

  template <class View>
  NEUTRAL_INLINE void copy_particle(View from, View to) const {
    NEUTRAL_UNROLL
    for (int name = 0; name <= field::pending; ++name) to.set(name, from[name]);
    for (int name = field::pending + 1; name < field::in_use(layout_.scores); ++name) to.set(name, from[name]);
  }

  void walk_depths(const BankView& pool, const Selection& packs) {
    std::int64_t first = 0;
    for_each_pack_block<true>(pool, packs, [&](auto views) {
      for (const auto p : views) {
        const Mask leaves = unfinished(p) && !landing_of<Dims>(model_.grid, p, end_of_flight(p).distance).stays;
        if (any(leaves)) {
          const auto leg = leg_of<Dims>(model_.grid, terrain_, p);
          const Mask free = leaves && cannot_collide(model_.grid, terrain_, p, leg);
          p.set(field::depth, free, infinity);
          depth_walks_.add(p, leaves && !free, first, leg);
        }
        first += lanes_per_pack;
      }
    });
    depth_walks_.finish(model_.grid, pool);
  }

  /// Takes each particle through its next collision, face of a box, or census.
  /// Each pack goes by the simplest of three ways that serves all its particles.
  template <class View>
  void take_events(std::span<const View> views, Columns& segments) {
    std::array<NextEvent<Pack>, views_per_block<View>> ends;
    for (std::size_t n = 0; n < views.size(); ++n) ends[n] = end_of_flight(views[n]);
    Block<View> doubtful;
    for (std::size_t n = 0; n < views.size(); ++n) doubtful.add(views[n], !land(views[n], ends[n], segments));
    Block<View> crossing;
    for (const View p : doubtful.span()) crossing.add(p, fly_legs(p, segments));
    Block<View> new_material;
    for (const View p : crossing.span()) {
      new_material.add(p, any(cross_facet<Dims>(model_, p, p[field::event] < event::collision, stages_.sums<View>())));
    }
    if (new_material.size > 0) stages_.look_up(new_material.span());
    Block<View> colliding;
    for (const View p : views) colliding.add(p, any(waiting_for(p, event::collision)));
    if (colliding.size > 0) stages_.collide_and_launch(colliding.span());
  }

  /// For a pack whose flights are all sure to end in their boxes. Returns false, and does nothing, for another.
  template <class View>
  NEUTRAL_INLINE bool land(View p, const NextEvent<Pack>& end, Columns& segments) {
    const Mask live = unfinished(p);
    auto landing = landing_of<Dims>(model_.grid, p, end.distance);
    if (!any(live && !landing.stays)) {
      score_in_cell(model_, p, fly_to(model_, p, live, end.distance, stages_.sums<View>()));
    } else if (!any(live && !landing.in_box(model_.grid, terrain_, p, end.distance))) {
      const auto track = fly_leg_to<Dims>(model_, terrain_, p, live, landing.at, end, stages_.sums<View>());
      score(p, track.faces > 0.0, track, segments);
    } else {
      return false;
    }
    arrive(p, live, live, end);
    return true;
  }

  /// Returns whether any particle has reached a face of its box.
  template <class View>
  NEUTRAL_INLINE bool fly_legs(View p, Columns& segments) {
    const Mask live = unfinished(p);
    const auto leg = leg_of<Dims>(model_.grid, terrain_, p);
    const auto end = end_of_leg(p, leg);
    const auto track = fly_leg(model_, terrain_, p, live, leg, end, stages_.sums<View>());
    const Mask at_face = live && end.code < event::collision;
    score(p, at_face || track.faces > 0.0, track, segments);
    arrive(p, live, live && !at_face, end);
    return any(at_face);
  }

  template <class View>
  NEUTRAL_INLINE void arrive(View p, Mask live, Mask flight_ends, const NextEvent<Pack>& end) {
    stages_.fail_if_stuck(p, live && is_stuck(model_, end, p[field::events]), end.distance);
    move_origin<Dims>(p, flight_ends);
    p.set(field::event, live, select(end.code == event::census, Pack(event::banked), end.code));
  }

  template <class View>
  NEUTRAL_INLINE void score(View p, Mask leaves_cell, const Track<Pack, Dims>& track, Columns& segments) const {
    score_in_cell(model_, p, or_zero(!leaves_cell, track.length));
    emit(p, leaves_cell, track, segments);
  }

  /// Queues a track, along with what its particle had scored in the cell where it began.
  template <class View>
  NEUTRAL_INLINE void emit(View p, Mask mask, const Track<Pack, Dims>& track, Columns& segments) const {
    Mask counts = mask;
    if (layout_.scores == 1) {  // deposition alone has nothing to score in a void
      counts = mask && (p[field::pending] != 0.0 || track.length * p[field::heating] != 0.0) &&
               (Mask(terrain_.rough) || p[field::density] != 0.0);
    }
    const PackRows rows = rows_at(segments, segments.size);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      rows.put(SegmentLayout::from(axis), counts, track.from[axis]);
      rows.put(SegmentLayout::to(axis), counts, track.to[axis]);
    }
    for (int n = 0; n < layout_.scores; ++n) {
      rows.put(layout_.spread(n), counts, scored(model_, p, n, or_zero(counts, track.length)));
      rows.put(layout_.lump(n), counts, p[field::pending + n]);
      p.set(field::pending + n, or_zero(!mask, p[field::pending + n]));
    }
    segments.size += count_lanes(counts);
  }

  /// Takes finished particles out of the pool, and moves the last ones into their places.
  void retire(Flight& flight, const BankView& pool, Columns& segments) {
    std::array<std::int32_t, pool_places> finished;
    std::size_t count = 0;
    std::int32_t first = 0;
    const Selection packs{0, (flight.in_pool + lanes_per_pack - 1) / lanes_per_pack * lanes_per_pack};
    for_each_pack_block<true>(pool, packs, [&](auto views) {
      for (const auto p : views) {
        if (const Mask mask = !unfinished(p) && lanes_before(first, flight.in_pool); any(mask)) {
          emit_pending(p, mask, segments);
          for (std::uint32_t left = mask_bits(mask); left != 0; left &= left - 1) {
            finished[count++] = first + std::countr_zero(left);
          }
        }
        first += lanes_per_pack;
      }
    });
    retired_ += static_cast<std::int64_t>(count);
    const std::span<const std::int32_t> places(finished.data(), count);
    if (pool.width == PoolStride()) {
      vacate(flight, places, [&](std::int64_t place) { return Adjacent<double, PoolStride>{pool.data + place, {}}; });
    } else {
      vacate(flight, places, [&](std::int64_t place) { return particle_at(pool, place); });
    }
  }

  template <class At>
  NEUTRAL_INLINE void vacate(Flight& flight, std::span<const std::int32_t> places, const At& at) {
    for (; !places.empty(); places = places.first(places.size() - 1)) {
      const auto p = at(places.back());
      if (!waiting_for(p, event::gone)) {
        stages_.put_away(p.lane(0), flight.parcel.batch, flight.survivors, flight.outcome.emigrants);
      }
      if (places.back() == --flight.in_pool) continue;
      copy_particle(at(flight.in_pool), p);
      at(flight.in_pool).set(field::event, event::gone);
    }
  }

  template <class View>
  NEUTRAL_INLINE void emit_pending(View p, Mask mask, Columns& segments) const {
    Track<Pack, Dims> point;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) point.from[axis] = point.to[axis] = p[field::cell + axis];
    point.length = 0.0;
    Mask has_any(false);
    for (int n = 0; n < layout_.scores; ++n) has_any = has_any || p[field::pending + n] != 0.0;
    emit(p, mask && has_any, point, segments);
  }

  BlockStages stages_;
  const Model& model_;
  TerrainView terrain_;
  SegmentLayout layout_;
  Team::Watch& watch_;
  DepthWalks<Dims> depth_walks_;
  std::int64_t retired_ = 0;
};

}  // namespace
NEUTRAL_TARGET_END

template <>
std::unique_ptr<neutral::core::Flyer> neutral::core::make_flyer<neutral::Simd::NEUTRAL_SIMD>(
    const Step& step, const TerrainView& terrain) {
  if (step.model.grid.dimensions == 2) return std::make_unique<PoolFlyer<2>>(step, terrain);
  return std::make_unique<PoolFlyer<3>>(step, terrain);
}
