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
  std::array<typename View::Mask, views_per_block<View>> mixed;
  Block<View> in_mixtures;
  for (std::size_t n = 0; n < views.size() && model_.mixes(); ++n) {
    mixed[in_mixtures.size] = going[n] && in_mixed_cell(model_, views[n]);
    in_mixtures.add(views[n], any(mixed[in_mixtures.size]));
  }
  for (std::size_t n = 0; n < in_mixtures.size; ++n) choose_part(model_, in_mixtures.views[n], mixed[n]);
  if (in_mixtures.size > 0) look_up(in_mixtures.span());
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
  for (std::size_t n = 0; n < in_mixtures.size; ++n) return_to_mixture(model_, in_mixtures.views[n], mixed[n]);
  look_up(views);
  for (std::size_t n = 0; n < views.size(); ++n) launch_to_depth(model_, views[n], going[n], depths[n]);
}

std::int64_t BlockStages::resume_flights(Parcel& parcel, const BankView& bank, Selection places) {
  std::int64_t at = places.begin;
  with_dimensions(model_.grid, [&](auto dims) {
    while (at < places.end && !parcel.flying.empty()) {
      for (const Migrant& migrant : parcel.flying.take(places.end - at))
        resume<dims>(model_, migrant, particle_at(bank, at++));
    }
  });
  for_each_block(bank, {places.begin, at}, [&](auto views) { look_up(views); });
  return at;
}

void BlockStages::start(Parcel& parcel, const BankView& bank, std::int64_t at, std::int64_t count) {
  const std::int64_t end = at + count;
  parcel.size -= count;
  if (!parcel.flying.empty()) at = resume_flights(parcel, bank, {at, end});
  const Selection all{at, end};
  for (; at < end && !parcel.offspring.empty(); parcel.offspring.pop_back()) {
    withdraw(parcel.offspring.back(), particle_at(bank, at++), model_.dt);
  }
  while (at < end && !parcel.unborn.empty()) {
    for (const Migrant& migrant : parcel.unborn.take(end - at)) take_in(migrant, particle_at(bank, at++));
  }
  while (at < end && !parcel.banked.empty()) {
    for (const Banked& banked : parcel.banked.take(end - at)) {
      withdraw(banked, particle_at(bank, at++), model_.dt);
      single_sums_.book(sum::start, true, banked.fields[field::weight], banked.fields[field::energy]);
    }
  }
  while (at < end) {
    Births births = parcel.births.take(end - at);
    for_each_block(bank, {at, at + births.count}, [&]<class View>(std::span<const View> views) {
      for (const View p : views) {
        give_birth(model_, p, births);
        sums<View>().book(sum::born, typename View::Mask(true), births.weight, p[field::energy]);
        births.number += Lanes<RealOf<View>>::count;
      }
    });
    at += births.count;
  }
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
