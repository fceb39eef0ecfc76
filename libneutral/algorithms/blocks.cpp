#include "algorithms/blocks.h"

#include "physics/collision.h"
#include "source/birth.h"

NEUTRAL_TARGET_BEGIN

BlockStages::BlockStages(const Step& step) : model_(step.model), lookup_(step.lookup), team_(step.team) {
  pack_sums_.clear();
  single_sums_.clear();
}

void BlockStages::turn_to(std::int32_t batch, double* zone_bins, std::vector<Banked>& offspring) {
  pack_sums_.batch = single_sums_.batch = batch;
  pack_sums_.zones.bins = single_sums_.zones.bins = zone_bins;
  pack_sums_.nursery.list = single_sums_.nursery.list = &offspring;
}

void BlockStages::move_sums_to(Sums& total) {
  pack_sums_.move_to(total);
  single_sums_.move_to(total);
}

template <class View>
void BlockStages::look_up(std::span<const View> views) {
  constexpr int lanes = Lanes<RealOf<View>>::count;
  const std::size_t count = views.size() * lanes;
  alignas(64) std::array<double, block_particles> energy_ev;
  alignas(64) std::array<std::int32_t, block_particles> table{};
  alignas(64) std::array<std::int32_t, block_particles> rows;
  const bool several = model_.grid.material != nullptr;
  for (std::size_t n = 0; n < views.size(); ++n) {
    store(views[n][field::energy], &energy_ev[n * lanes]);
    if (several) store_whole(views[n][field::material], &table[n * lanes]);
  }
  lookup_.find({table.data(), count}, {energy_ev.data(), count}, {rows.data(), count});
  for (std::size_t n = 0; n < count && several; ++n) rows[n] += model_.tables.first[table[n]];
  for (std::size_t n = 0; n < views.size(); ++n) set_cross_sections(model_, views[n], &rows[n * lanes]);
}

namespace {

/// Several packs at a time: as many as keep a core's vector units busy, and fit its registers.
template <Rng Generator, class View>
[[gnu::noinline]] void draw_all(std::span<const View> views, const typename View::Mask* masks,
                                CollisionDraws<RealOf<View>>* draws) {
  constexpr int lanes = Lanes<RealOf<View>>::count;
  constexpr std::size_t together = (Generator == Rng::threefry ? 4 : 2) / pack_registers;
  std::size_t n = 0;
  for (; n + together <= views.size() && lanes > 1; n += together) {
    std::array<Stream<RealOf<View>>, together> streams;
    NEUTRAL_UNROLL
    for (std::size_t m = 0; m < together; ++m) streams[m] = stream_of(views[n + m]);
    const auto all = draw_each<2>(Generator, streams);
    NEUTRAL_UNROLL
    for (std::size_t m = 0; m < together; ++m) {
      draws[n + m] = all[m];
      views[n + m].set(field::stream_position, masks[n + m], from_bits(streams[m].position));
    }
  }
  for (; n < views.size(); ++n) draws[n] = draw_for<2>(Generator, views[n], masks[n]);
}

template <class... Arguments>
NEUTRAL_INLINE void draw_all(Rng rng, Arguments... arguments) {
  if (rng == Rng::philox) draw_all<Rng::philox>(arguments...);
  if (rng == Rng::threefry) draw_all<Rng::threefry>(arguments...);
  if (rng == Rng::pcg) draw_all<Rng::pcg>(arguments...);
}

}  // namespace

template <class View>
void BlockStages::collide_and_launch(std::span<const View> views) {
  using Real = RealOf<View>;
  std::array<CollisionDraws<Real>, views_per_block<View>> draws;
  std::array<typename View::Mask, views_per_block<View>> going;
  for (std::size_t n = 0; n < views.size(); ++n) going[n] = waiting_for(views[n], event::collision);
  draw_all(model_.rng, views, going.data(), draws.data());
  // Each of these is a long chain of dependent operations. In passes of their own, many packs' chains overlap.
  std::array<Triple<Real>, views_per_block<View>> exits;
  std::array<Real, views_per_block<View>> depths;
  std::array<ElasticChoice<Real>, views_per_block<View>> elastic;
  for (std::size_t n = 0; n < views.size(); ++n) depths[n] = minus_log(draws[n][1].a);
  for (std::size_t n = 0; n < views.size() && model_.nuclei.has_tables; ++n)
    exits[n] = exit_of(model_, views[n], draws[n]);
  for (std::size_t n = 0; n < views.size(); ++n) {
    const auto exit_cm = [&]() NEUTRAL_LAMBDA { return exits[n]; };
    going[n] = going[n] && !collide(model_, views[n], going[n], draws[n], exit_cm, elastic[n], sums<View>());
  }
  if (model_.evaluated && !views.empty()) {
    scatter_elastically<views_per_block<View>>(model_, views.data(), elastic.data(), views.size(), sums<View>());
  }
  look_up(views);
  for (std::size_t n = 0; n < views.size(); ++n) launch_to_depth(model_, views[n], going[n], depths[n]);
}

void BlockStages::start(Parcel& parcel, const BankView& bank, std::int64_t at, std::int64_t count) {
  const Selection all{at, at + count};
  for (; at < all.end && !parcel.offspring.empty(); parcel.offspring.pop_back()) {
    withdraw(parcel.offspring.back(), particle_at(bank, at++), model_.dt);
  }
  while (at < all.end && !parcel.banked.empty()) {
    std::span<const Banked>& rest = parcel.banked.back();
    const std::int64_t taken = std::min(all.end - at, std::ssize(rest));
    for (const Banked& banked : rest.first(taken)) {
      withdraw(banked, particle_at(bank, at++), model_.dt);
      single_sums_.book(sum::start, true, banked.fields[field::weight], banked.fields[field::energy]);
    }
    rest = rest.subspan(taken);
    if (rest.empty()) parcel.banked.pop_back();
  }
  parcel.births -= all.end - at;
  parcel.size -= count;

  for_each_block(bank, {at, all.end}, [&]<class View>(std::span<const View> views) {
    using Real = RealOf<View>;
    for (const View p : views) {
      give_birth(model_, p, Lanes<Real>::iota() + static_cast<double>(parcel.first_birth), parcel.birth_weight);
      sums<View>().book(sum::born, MaskOf<Real>(true), parcel.birth_weight, p[field::energy]);
      parcel.first_birth += Lanes<Real>::count;
    }
  });
  for_each_block(bank, all, [&]<class View>(std::span<const View> views) {
    std::array<RealOf<View>, views_per_block<View>> numbers;
    for (std::size_t n = 0; n < views.size(); ++n) numbers[n] = begin_step(model_, views[n]);
    look_up(views);
    for (std::size_t n = 0; n < views.size(); ++n) launch(model_, views[n], typename View::Mask(true), numbers[n]);
  });
}

template void BlockStages::look_up(std::span<const Adjacent<double>>);
template void BlockStages::collide_and_launch(std::span<const Adjacent<double>>);
#ifdef NEUTRAL_HIGHWAY
template void BlockStages::look_up(std::span<const Adjacent<Pack>>);
template void BlockStages::collide_and_launch(std::span<const Adjacent<Pack>>);
template void BlockStages::look_up(std::span<const PoolPack>);
template void BlockStages::collide_and_launch(std::span<const PoolPack>);
template void BlockStages::look_up(std::span<const Scattered>);
template void BlockStages::collide_and_launch(std::span<const Scattered>);
#endif

NEUTRAL_TARGET_END
