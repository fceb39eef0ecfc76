// A sweep on the CPU: each stage is a pass over a run of cells along x, through scratch that stays in the cache.

#include <algorithm>
#include <array>

#include "hydro/scheme.h"

NEUTRAL_TARGET_BEGIN
namespace euler {
namespace {

using hydro::scratch_pitch;
using hydro::Verdict;

constexpr Index lanes = Lanes<Pack>::count;

/// Cells along x.
struct Run {
  Shape first;
  Index count;

  [[nodiscard]] NEUTRAL_INLINE Shape operator[](Index n) const { return {first[0] + n, first[1], first[2]}; }
  /// Where the pack at or before `n` starts: the last one overlaps the one before it.
  [[nodiscard]] NEUTRAL_INLINE Index pack_at(Index n) const { return n < count - lanes ? n : count - lanes; }
};

NEUTRAL_INLINE Slot<Pack> pack(double* scratch) { return {scratch, scratch_pitch}; }
NEUTRAL_INLINE Slot<double> single(double* scratch) { return {scratch, scratch_pitch}; }

template <bool Mixed, int Dimensions, int Axis>
class Worker {
 public:
  Worker(const Sweep& sweep, double* scratch) : sweep_(sweep), scratch_(scratch) {}

  /// Sweeps a run along x.
  [[gnu::noinline]] Verdict along(const Run& run) {
    double* const centres = rows(0);
    double* const lower = rows(1);
    double* const upper = rows(2);
    double* const fluxes = rows(3);
    const auto stretch = [&](Index from, Index to) NEUTRAL_LAMBDA { return Run{run[from], to - from}; };
    const bool at_start = run.first[0] == 0;
    const bool at_end = run.first[0] + run.count == sweep_.shape[0];
    const Index from = at_start ? 0 : -2;
    const Index to = run.count + (at_end ? 0 : 2);

    find_centres(stretch(from, to), centres + from);
    for (Index n = -2; n < run.count + 2; ++n) {
      if (n == from) n = to;
      if (n < run.count + 2) find_centre<Mixed>(known(), run[n], single(centres + n));
    }
    find_all_edges(stretch(-1, run.count + 1), {centres - 2, centres - 1, centres}, lower - 1, upper - 1);
    find_fluxes(stretch(0, run.count + 1), upper - 1, lower, fluxes, run[run.count]);
    for (const Index n : {Index{0}, run.count}) record_flux<Mixed>(known(), run[n], single(fluxes + n));
    update_all(run, {lower, upper, fluxes, fluxes + 1});
    return verdict();
  }

  /// Sweeps `length` runs that lie side by side along y or z. The stages follow each other a run apart.
  [[gnu::noinline]] Verdict across(const Run& first, Index length) {
    const Index start = first.first[Axis];
    const auto run = [&](Index n) NEUTRAL_LAMBDA {
      return Run{moved_to(known(), first.first, start + n), first.count};
    };
    const auto centres = [&](Index n) NEUTRAL_LAMBDA { return rows((n + 3) % 3); };
    const auto lower = [&](Index n) NEUTRAL_LAMBDA { return rows(3 + (n & 1)); };
    const auto upper = [&](Index n) NEUTRAL_LAMBDA { return rows(5 + (n & 1)); };
    const auto fluxes = [&](Index n) NEUTRAL_LAMBDA { return rows(7 + (n & 1)); };
    for (Index n = -3; n <= length; ++n) {
      find_centres(run(n + 1), centres(n + 1));
      if (n < -1) continue;
      find_all_edges(run(n), {centres(n - 1), centres(n), centres(n + 1)}, lower(n), upper(n));
      if (n < 0) continue;
      find_fluxes(run(n), upper(n - 1), lower(n), fluxes(n), run(n + 2).first);
      if (start + n == 0 || start + n == sweep_.shape[Axis]) {
        for (Index i = 0; i < first.count; ++i) record_flux<Mixed>(known(), run(n)[i], single(fluxes(n) + i));
      }
      if (n > 0) update_all(run(n - 1), {lower(n - 1), upper(n - 1), fluxes(n - 1), fluxes(n)});
    }
    return verdict();
  }

 private:
  /// A copy, which no store to a cell can change.
  [[nodiscard]] NEUTRAL_INLINE Sweep known() const { return with_constants<Mixed, Dimensions, Axis>(sweep_); }

  [[nodiscard]] NEUTRAL_INLINE double* rows(Index number) const {
    return scratch_ + hydro::scratch_margin + number * (extra(sweep_.fluid) + 1) * scratch_pitch;
  }

  NEUTRAL_INLINE void find_centres(const Run run, double* centres) const {
    const Sweep sweep = known();
    for (Index next = 0; next < run.count; next += lanes) {
      const Index n = run.pack_at(next);
      find_centre<Mixed>(sweep, run[n], pack(centres + n));
    }
  }

  NEUTRAL_INLINE void find_all_edges(const Run run, const std::array<double*, 3> centres, double* lower,
                                     double* upper) const {
    const Sweep sweep = known();
    for (Index next = 0; next < run.count; next += lanes) {
      const Index n = run.pack_at(next);
      find_edges<Mixed, Pack>(sweep, run[n], {pack(centres[0] + n), pack(centres[1] + n), pack(centres[2] + n)},
                              {pack(lower + n), pack(upper + n)});
    }
  }

  /// This stage waits on divisions, so it also asks memory for the run that starts at `coming`.
  NEUTRAL_INLINE void find_fluxes(const Run run, double* left, double* right, double* fluxes, const Shape coming) {
    const Sweep sweep = known();
    const bool fetch = coming[Axis] < sweep.shape[Axis];
    const double* const to_read = sweep.from.at(fetch ? coming : Shape{});
    const double* const to_write = sweep.to.at(run.first[Axis] < sweep.shape[Axis] ? run.first : Shape{});
    Pack rate = rate_;
    for (Index next = 0; next < run.count; next += lanes) {
      const Index n = run.pack_at(next);
      for (int v = 0; lanes > 1 && v < sweep.fluid.variables(); ++v) {
        __builtin_prefetch(to_read + v * sweep.from.pitch + n, 0, 2);
        __builtin_prefetch(to_write + v * sweep.to.pitch + n, 0, 2);
      }
      rate = max(find_flux<Mixed>(sweep, run[n], pack(left + n), pack(right + n), pack(fluxes + n)), rate);
    }
    rate_ = rate;
  }

  /// `scratch` is the lower and upper edges, and then fluxes.
  NEUTRAL_INLINE void update_all(const Run run, const std::array<double*, 4> scratch) {
    const Sweep sweep = known();
    MaskOf<Pack> physical(true);
    for (Index next = 0; next < run.count; next += lanes) {
      const Index n = run.pack_at(next);
      physical = update<Mixed, Pack>(sweep, run[n], {pack(scratch[0] + n), pack(scratch[1] + n)},
                                     {pack(scratch[2] + n), pack(scratch[3] + n)}) &&
                 physical;
    }
    troubled_ = troubled_ || any(!physical);
  }

  [[nodiscard]] NEUTRAL_INLINE Verdict verdict() const {
    std::array<double, lanes> rates;
    store(rate_, rates.data());
    return {*std::ranges::max_element(rates), troubled_ ? 1.0 : 0.0};
  }

  Pack rate_ = 0.0;
  const Sweep& sweep_;
  double* scratch_;
  bool troubled_ = false;
};

template <bool Mixed, int Dimensions, int Axis>
// NOLINTNEXTLINE(readability-non-const-parameter): the worker writes it
Verdict sweep_tile(const Sweep& sweep, const Shape& first, const Shape& size, double* scratch) {
  Worker<Mixed, Dimensions, Axis> worker(sweep, scratch);
  if constexpr (Axis == 0) {
    return worker.along({first, size[0]});
  } else {
    return worker.across({first, size[0]}, size[Axis]);
  }
}

template <bool Mixed>
hydro::TileSweeper choose(const Sweep& sweep) {
  if (sweep.fluid.dimensions == 2) return sweep.axis == 0 ? sweep_tile<Mixed, 2, 0> : sweep_tile<Mixed, 2, 1>;
  return sweep.axis == 0 ? sweep_tile<Mixed, 3, 0>
                         : (sweep.axis == 1 ? sweep_tile<Mixed, 3, 1> : sweep_tile<Mixed, 3, 2>);
}

}  // namespace
}  // namespace euler
NEUTRAL_TARGET_END

template <>
neutral::hydro::TileSweeper neutral::hydro::tile_sweeper<neutral::Simd::NEUTRAL_SIMD>(const Sweep& sweep) {
  return sweep.fluid.mixed() ? core::euler::choose<true>(sweep) : core::euler::choose<false>(sweep);
}
