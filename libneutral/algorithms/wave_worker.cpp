#include "algorithms/wave_worker.h"

#include <algorithm>
#include <utility>

#include "algorithms/blocks.h"
#include "neutral/error.h"
#include "physics/history.h"
#include "tally/shared_mesh.h"

NEUTRAL_TARGET_BEGIN
namespace {

/// Adds what particles have scored in a cell to the step's arrays, lane by lane, since lanes may share a cell.
struct CellDeposits {
  const Model& model;
  SharedMesh mesh;
  std::array<double*, max_scores> arrays{};

  template <int Dims, class View>
  NEUTRAL_INLINE void deposit(View p, typename View::Mask mask, RunningSums<RealOf<View>>& sums) {
    const auto cells = lanes_of(cell_index<Dims>(model.grid, p));
    for (int score = 0; score < model.scores; ++score) {
      const auto amount = take_pending(model, p, mask, score, sums);
      const auto amounts = lanes_of(amount);
      for_each_lane(amount != 0.0,
                    [&](int lane) NEUTRAL_LAMBDA { mesh.add(arrays[score] + to_word(cells[lane]), amounts[lane]); });
    }
  }
};

/// Fetches the cells beyond the facets that particles wait for, so that a whole block's cache misses overlap.
template <int Dims, class View>
NEUTRAL_INLINE void prefetch_next_cells(const GridView& grid, View p) {
  using Real = RealOf<View>;
  const Real code = p[field::event];
  if (!any(code < event::collision)) return;
  Real index = 0.0;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const Real step = or_zero(code == static_cast<double>(axis), ray_of(p, axis).step());
    index = mul_add(clamp<Real>(p[field::cell + axis] + step, 0.0, grid.axes[axis].cells - 1.0), grid.axes[axis].stride,
                    index);
  }
  std::array<std::uint64_t, Lanes<Real>::count> cells;
  store(to_word(index), cells.data());
  for (const std::uint64_t cell : cells) {
    __builtin_prefetch(grid.density + cell);
    if (grid.material != nullptr) __builtin_prefetch(grid.material + cell);
  }
}

struct NoDeposits {
  template <int Dims>
  NEUTRAL_INLINE void deposit(Adjacent<double> /*p*/, bool /*mask*/, RunningSums<double>& /*sums*/) {}
};

NEUTRAL_INLINE Event public_event(double code) {
  if (code < event::collision) return Event::facet;
  if (code == event::collision) return Event::collision;
  return code == event::census ? Event::census : Event::finished;
}

class Worker final : public WaveWorker {
 public:
  Worker(const Step& step, TallyMode mode)
      : stages_(step),
        model_(stages_.model()),
        tallies_(step.tallies),
        deposits_{model_, SharedMesh(mode, step.tallies.tiling().cells() * model_.scores)},
        beyond_cache_(step.tallies.tiling().cells() > 1 << 16),
        zone_bins_(step.zone_bins()) {}

  void begin_wave(const BankView& bank, std::int32_t batch) override {
    bank_ = bank;
    batch_ = batch;
    zones_.assign(zone_bins_, 0.0);
    stages_.turn_to(batch, zones_.data(), offspring_);
    for (int score = 0; score < model_.scores; ++score) {
      deposits_.arrays[score] = tallies_.step_array(tallies_.shape().copy_of(batch), score);
    }
  }

  void start(Parcel& parcel, std::int64_t at) override { stages_.start(parcel, bank_, at, parcel.size); }

  Waiting find_events(Selection particles) override {
    Waiting waiting;
    run(particles, [&]<class View>(auto dims, std::span<const View> views) {
      for (const View p : views) {
        if (const auto mask = waiting_for(p, event::unknown); any(mask)) {
          const auto stuck = find_event<dims>(model_, p, mask);
          stages_.fail_if_stuck(p, stuck, p[field::distance]);
        }
        waiting.facets += count_lanes(p[field::event] < event::collision);
        waiting.collisions += count_lanes(waiting_for(p, event::collision));
      }
    });
    return waiting;
  }

  void cross_facets(Selection particles) override {
    run(particles, [&]<class View>(auto dims, std::span<const View> views) {
      if (beyond_cache_) {
        for (const View p : views) prefetch_next_cells<dims>(model_.grid, p);
      }
      Block<View> new_material;
      for (const View p : views) {
        if (const auto mask = p[field::event] < event::collision; any(mask)) {
          new_material.add(p, any(facet_event<dims>(model_, p, mask, deposits_, stages_.sums<View>())));
        }
      }
      if (new_material.size > 0) stages_.look_up(new_material.span());
    });
  }

  void collide(Selection particles) override {
    run(particles, [&]<class View>(auto dims, std::span<const View> views) {
      Block<View> colliding;
      for (const View p : views) {
        if (const auto mask = waiting_for(p, event::collision); any(mask)) {
          fly_to_event(model_, p, mask, stages_.sums<View>());
          move_origin<dims>(p, mask);
          colliding.add(p);
        }
      }
      if (colliding.size == 0) return;
      stages_.collide_and_launch(colliding.span());
      for (const View p : colliding.span()) {
        const auto ended = waiting_for(p, event::gone);  // those that ended earlier have nothing pending
        if (any(ended)) deposits_.deposit<dims>(p, ended, stages_.sums<View>());
      }
    });
  }

  void reach_census(Selection particles) override {
    run(particles, [&]<class View>(auto dims, std::span<const View> views) {
      for (const View p : views) {
        const auto mask = waiting_for(p, event::census);
        if (any(mask)) census_event<dims>(model_, p, mask, deposits_, stages_.sums<View>());
      }
    });
  }

  void read_events(Selection particles, std::span<Event> events) override {
    for (std::int64_t at = particles.begin; at < particles.end; ++at) {
      const double code = particle_at(bank_, particles.queue != nullptr ? particles.queue[at] : at)[field::event];
      if (code == event::unknown) throw RunError("advance: the tracker read an event that it had not yet found.");
      events[at - particles.begin] = public_event(code);
    }
  }

  void follow(std::int64_t begin, std::int64_t end, const std::function<void(const Observation&)>& observer) override {
    for (std::int64_t particle = begin; particle < end; ++particle) {
      const Adjacent<double> stored = particle_at(bank_, particle);
      const auto fields = history(stored, deposits_, stages_.sums<Adjacent<double>>(), observer);
      for (int name = 0; name < field::in_use(model_.scores); ++name) stored.set(name, fields[name]);
    }
  }

  void scout(std::int64_t particle) override {
    NoDeposits nowhere;
    RunningSums<double> sums{};
    history(particle_at(bank_, particle), nowhere, sums, {});
  }

  std::vector<Banked> survivors(std::int64_t begin, std::int64_t end) override {
    std::vector<Banked> kept;
    for (std::int64_t particle = begin; particle < end; ++particle) {
      const Adjacent<double> p = particle_at(bank_, particle);
      if (unfinished(p)) throw RunError("advance: the tracker returned before all its particles had finished.");
      stages_.put_away(p, batch_, kept, emigrants_);
    }
    kept.shrink_to_fit();
    return kept;
  }

  Outcome end_wave() override {
    deposits_.mesh.flush();
    Outcome outcome{{}, std::move(zones_), std::exchange(emigrants_, {})};
    stages_.move_sums_to(outcome.sums);
    return outcome;
  }

  std::vector<Banked>& offspring() override { return offspring_; }

 private:
  template <class Stage>
  void run(const Selection& particles, const Stage& stage) {
    with_dimensions(model_.grid, [&](auto dims) {
      for_each_block(bank_, particles, [&](auto views) {
        stages_.check_in();
        stage(dims, views);
      });
    });
  }

  /// Follows a copy of a particle to its end, and returns it.
  template <class Tally>
  std::array<double, field::count> history(Adjacent<double> stored, Tally& tally, RunningSums<double>& sums,
                                           const std::function<void(const Observation&)>& observer) {
    std::array<double, field::count> fields{};
    for (int name = 0; name < field::in_use(model_.scores); ++name) fields[name] = stored[name];
    const Adjacent<double> p{fields.data(), 1};
    const auto find = [&](std::int32_t material, double energy_ev) {
      std::int32_t interval = 0;
      stages_.lookup().find({&material, 1}, {&energy_ev, 1}, {&interval, 1});
      return interval;
    };
    double elapsed = 0.0;
    if (observer) observer(observe(fields, std::nullopt, elapsed));
    with_dimensions(model_.grid, [&](auto dims) {
      while (unfinished(p)) {
        stages_.check_in();
        const bool stuck = find_event<dims>(model_, p, true);
        stages_.fail_if_stuck(p, stuck, p[field::distance]);
        const Event happening = public_event(p[field::event]);
        if (observer) elapsed += (p[field::distance] - p[field::flown]) / p[field::speed];
        take_event<dims>(model_, p, tally, find, sums);
        if (observer) observer(observe(fields, happening, elapsed));
      }
    });
    return fields;
  }

  [[nodiscard]] Observation observe(std::array<double, field::count> fields, std::optional<Event> happened,
                                    double elapsed) const {
    const Adjacent<double> p{fields.data(), 1};
    with_dimensions(model_.grid, [&](auto dims) { move_origin<dims>(p, true); });
    return {to_particle(to_banked(p, batch_)), happened, elapsed, !unfinished(p)};
  }

  BlockStages stages_;
  const Model& model_;
  MeshTallies& tallies_;
  CellDeposits deposits_;
  bool beyond_cache_;  ///< the mesh does not fit a core's second cache
  std::size_t zone_bins_;
  std::vector<double> zones_;
  std::vector<Banked> offspring_;
  std::vector<Migrant> emigrants_;
  BankView bank_;
  std::int32_t batch_ = 0;
};

}  // namespace
NEUTRAL_TARGET_END

template <>
std::unique_ptr<neutral::core::WaveWorker> neutral::core::make_wave_worker<neutral::Simd::NEUTRAL_SIMD>(
    const Step& step, TallyMode mode) {
  return std::make_unique<Worker>(step, mode);
}
