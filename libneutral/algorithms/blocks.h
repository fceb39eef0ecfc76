#pragma once

// The stages that all trackers on a CPU share. Each runs as short passes over a block of particles that fits the L1
// cache, so that the generator, the lookup and the layout are chosen once for a block and not for each particle.

#include <array>
#include <span>
#include <type_traits>

#include "algorithms/step.h"
#include "algorithms/stuck.h"
#include "bank/bank.h"
#include "bank/migration.h"
#include "tally/running_sums.h"

NEUTRAL_TARGET_BEGIN

inline constexpr int block_particles = 64;
inline constexpr int lanes_per_pack = Lanes<Pack>::count;

template <class View>
inline constexpr int views_per_block = block_particles / Lanes<RealOf<View>>::count;

/// A pack of a pool that is laid out as SoA, which is the default.
using PoolStride = std::integral_constant<std::int64_t, BankView::whole_width(pool_places)>;
using PoolPack = Adjacent<Pack, PoolStride>;

/// Some of a block's packs.
template <class View>
struct Block {
  std::array<View, views_per_block<View>> views;
  std::size_t size = 0;

  NEUTRAL_INLINE void add(View view, bool wanted = true) {
    views[size] = view;
    size += wanted ? 1 : 0;
  }
  [[nodiscard]] NEUTRAL_INLINE bool full() const { return size == views.size(); }
  [[nodiscard]] NEUTRAL_INLINE std::span<const View> span() const { return {views.data(), size}; }
};

/// Calls body(views) for blocks that cover the selection's whole packs, in order, and returns where they end.
/// A pack is read with plain loads where the layout makes it adjacent, and is gathered where it does not.
template <bool MayBePool = false, class Body>
NEUTRAL_INLINE std::int64_t for_each_pack_block(const BankView& bank, const Selection& particles, const Body& body) {
  const auto offset = [&](std::int64_t at) {
    return bank.offset(particles.queue != nullptr ? particles.queue[at] : at);
  };
  const std::int64_t end = particles.end - (particles.end - particles.begin) % lanes_per_pack;
  for (std::int64_t begin = particles.begin; begin < end; begin += block_particles) {
    const std::int64_t size = std::min<std::int64_t>(block_particles, end - begin);
#ifdef NEUTRAL_HIGHWAY
    if constexpr (MayBePool) {
      if (bank.width == PoolStride() && particles.end <= bank.width) {
        std::array<PoolPack, views_per_block<PoolPack>> packs;
        for (std::size_t n = 0; n < packs.size(); ++n) packs[n].first = bank.data + begin + n * lanes_per_pack;
        body(std::span<const PoolPack>(packs.data(), size / lanes_per_pack));
        continue;
      }
    }
#endif
    Block<Adjacent<Pack>> adjacent;
    for (std::int64_t at = begin; at < begin + size; at += lanes_per_pack) {
      const std::int64_t first = offset(at);
      bool together = offset(at + lanes_per_pack - 1) == first + lanes_per_pack - 1;
      for (int lane = 1; together && particles.queue != nullptr && lane < lanes_per_pack - 1; ++lane) {
        together = offset(at + lane) == first + lane;
      }
      if (!together) break;
      adjacent.add({bank.data + first, bank.width});
    }
    if (static_cast<std::int64_t>(adjacent.size) * lanes_per_pack == size) {
      body(adjacent.span());
      continue;
    }
#ifdef NEUTRAL_HIGHWAY
    std::array<std::uint64_t, block_particles> offsets;
    Block<Scattered> scattered;
    for (std::int64_t n = 0; n < size; ++n) offsets[n] = offset(begin + n);
    for (std::int64_t n = 0; n < size; n += lanes_per_pack) scattered.add({bank.data, bank.width, &offsets[n]});
    body(scattered.span());
#endif
  }
  return end;
}

/// As for_each_pack_block(), and then the particles that fill no pack, one at a time.
template <class Body>
NEUTRAL_INLINE void for_each_block(const BankView& bank, const Selection& particles, const Body& body) {
  Block<Adjacent<double>> rest;
  for (std::int64_t at = for_each_pack_block(bank, particles, body); at < particles.end; ++at) {
    rest.add(particle_at(bank, particles.queue != nullptr ? particles.queue[at] : at));
  }
  if (rest.size > 0) body(rest.span());
}

/// Calls body(Dims) with the mesh's dimensions as a constant.
template <class Body>
NEUTRAL_INLINE void with_dimensions(const GridView& grid, const Body& body) {
  if (grid.dimensions == 2) {
    body(std::integral_constant<int, 2>());
  } else {
    body(std::integral_constant<int, 3>());
  }
}

/// One thread's means to run stages during one step.
class alignas(64) BlockStages {
 public:
  explicit BlockStages(const Step& step);

  /// Says where the zones' scores and the secondary particles of the next stages go.
  void turn_to(std::int32_t batch, double* zone_bins, std::vector<Banked>& offspring);

  /// Brings the next `count` particles of a parcel into the bank from place `at`, ready for their first event.
  void start(Parcel& parcel, const BankView& bank, std::int64_t at, std::int64_t count);

  /// Sets the cross sections of all the particles.
  template <class View>
  void look_up(std::span<const View> views);

  /// Collides the particles that wait for that, whose origin must be there, and launches those that go on.
  template <class View>
  void collide_and_launch(std::span<const View> views);

  /// Adds a finished particle to the survivors if it has reached census, and to the emigrants if it has departed.
  NEUTRAL_INLINE void put_away(Adjacent<double> p, std::int32_t batch, std::vector<Banked>& survivors,
                               std::vector<Migrant>& emigrants) {
    if (p[field::event] >= event::departed) emigrants.push_back(to_emigrant(p, batch));
    if (!waiting_for(p, event::banked)) return;
    survivors.push_back(to_banked(p, batch));
    single_sums_.book(sum::end, true, p[field::weight], p[field::energy]);
  }

  template <class View>
  NEUTRAL_INLINE void fail_if_stuck(View p, typename View::Mask stuck, RealOf<View> distance) const {
    if (!any(stuck)) return;
    const int lane = first_lane(stuck);
    fail_as_stuck(to_banked(p.lane(lane), 0), lanes_of(distance)[lane] == infinity, model_.max_events);
  }

  /// Lets the step be cancelled. It is cheap enough to call for each block.
  NEUTRAL_INLINE void check_in() {
    if (++calls_ % 256 == 0) team_.check_in();
  }

  template <class View>
  NEUTRAL_INLINE RunningSums<RealOf<View>>& sums() {
    if constexpr (std::is_same_v<RealOf<View>, double>) {
      return single_sums_;
    } else {
      return pack_sums_;
    }
  }
  void move_sums_to(Sums& total);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Lookup& lookup() const { return lookup_; }

 private:
  /// Returns the place after the last that it filled.
  std::int64_t resume_flights(Parcel& parcel, const BankView& bank, Selection places);

  RunningSums<Pack> pack_sums_;
  RunningSums<double> single_sums_;
  Model model_;
  const Lookup& lookup_;
  const Team& team_;
  std::uint32_t calls_ = 0;
};

NEUTRAL_TARGET_END
