// A decomposed step is a series of rounds. In each, a rank tracks what has arrived and some more births, and sends on
// what leaves its block. A round ends when all its messages have arrived. So once no rank has sent anything, and none
// has births left, no particle is left anywhere. One process, and a replicated rank, need only one round.

#include "solver/rounds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/stuck.h"
#include "simd/dispatch.h"
#include "source/added.h"
#include "source/bearer.h"

namespace neutral::core {
namespace {

/// A message costs as much time as this many events, and counts so against the scouts' limit.
constexpr double events_per_hop = 100.0;

std::int64_t count_of(const std::vector<Births>& births) {
  return std::transform_reduce(births.begin(), births.end(), std::int64_t{0}, std::plus(),
                               [](const Births& batch) { return batch.count; });
}

/// The births [first, first + count), of all batches end to end.
std::vector<Births> slice(const std::vector<Births>& all, std::int64_t first, std::int64_t count) {
  std::vector<Births> some;
  for (const Births& batch : all) {
    const std::int64_t from = std::max<std::int64_t>(first, 0);
    if (const std::int64_t to = std::min(first + count, batch.count); from < to)
      some.push_back(batch.first(to).subspan(from));
    first -= batch.count;
  }
  return some;
}

class Rounds {
 public:
  Rounds(SolverState& state, const Tracking& tracking)
      : state_(state),
        setup_(*state.setup),
        ranks_(state.ranks),
        tracking_(tracking),
        whole_(tracking.model),
        outgoing_(state.post.empty_tray()) {
    state_.post.clear();
    whole_.grid = setup_.whole.view();
  }

  StepOutcome run() {
    Greatest greatest = state_.backend->greatest();
    state_.blocks.max(greatest);
    const auto added = std::span<const Birth>(state_.added).first(to_follow(std::ssize(state_.added)));
    const std::int64_t first_added = state_.now.added + ranks_.sum_before(std::ssize(state_.added));
    ranks_.together([&] {
      born_.resize(setup_.options.batches);
      state_.backend->begin_step(tracking_.model, tracking_.sources, greatest);
      add_births(whole_, added, first_added, setup_.options.batches, outgoing_);
      book_births(outgoing_);
    });
    setup_.decomposed() ? track_in_rounds() : track_at_once();

    StepOutcome outcome;
    ranks_.together([&] { outcome = state_.backend->end_tracking(); });
    for (std::size_t batch = 0; batch < born_.size(); ++batch) add_to(outcome.batches[batch], born_[batch]);
    return outcome;
  }

 private:
  [[nodiscard]] std::int64_t to_follow(std::int64_t all) const {
    return tracking_.scouting ? std::min(all, scouts) : all;
  }

  void track_at_once() {
    ranks_.together([&] {
      for (const Migrant& one : outgoing_) state_.post.add(one, setup_.shares.rank_for(one.banked));
    });
    state_.post.deliver();
    ranks_.together([&] {
      std::vector<Births> births;
      for (const auto* list : {&tracking_.births.boxes, &tracking_.births.cells}) {
        for (const Births& batch : *list) births.push_back(setup_.shares.part_of(batch));
      }
      track({to_follow(state_.backend->census_size()), births, state_.post.arrivals()}, 0.0, 1.0);
    });
  }

  /// A box's births are numbered over the whole mesh, so where one lands is known only once it is made. The ranks that
  /// boxes meet take turns to make them, a round's worth at a time, and send them on.
  void track_in_rounds() {
    const std::vector<Births>& boxes = tracking_.births.boxes;
    const std::vector<Births>& cells = tracking_.births.cells;
    const bool bears = tracking_.sources.boxes_meet(setup_.axes.mesh());
    const std::int64_t turn = ranks_.sum_before(bears ? 1 : 0);
    std::array<double, 2> all{bears ? 1.0 : 0.0, static_cast<double>(count_of(cells) + state_.backend->census_size() +
                                                                     std::ssize(outgoing_))};
    ranks_.sum(all);
    std::array<double, 2> most{setup_.options.device == "cpu" ? 0x1p17 : 0x1p21, static_cast<double>(count_of(cells))};
    ranks_.max(most);
    const auto bearers = std::max<std::int64_t>(static_cast<std::int64_t>(all[0]), 1);
    const auto rounds_for = [&](double births) { return static_cast<std::int64_t>(std::ceil(births / most[0])); };
    const std::int64_t each = (count_of(boxes) + bearers - 1) / bearers;
    const std::int64_t rounds = std::max({rounds_for(static_cast<double>(each)), rounds_for(most[1]), std::int64_t{1}});
    const std::int64_t of_boxes = (each + rounds - 1) / rounds;
    const std::int64_t of_cells = (count_of(cells) + rounds - 1) / rounds;

    const auto send_births = [&](std::int64_t round) {
      if (bears && round < rounds) bear(slice(boxes, (round * bearers + turn) * of_boxes, of_boxes));
    };
    ranks_.together([&] {
      post_outgoing({});
      send_births(0);
    });
    for (std::int64_t round = 0;; ++round) {
      const std::int64_t sent = state_.post.deliver();
      if (sent == 0 && round >= rounds) return;
      require_bounded_census(static_cast<std::int64_t>(all[1]) + count_of(boxes), sent);
      ranks_.together([&] {
        const std::span<Migrant> arrivals = state_.post.arrivals();
        for (Migrant& one : arrivals) {
          one.banked = moved(one.banked, setup_.axes.block().lower, -1);
          if (tracking_.scouting) one.events += events_per_hop;
        }
        // How many rounds follow the last births is not known, so each of those takes a part of what is left.
        const auto done_by = [&](std::int64_t end) {
          const auto part = 1.0 / static_cast<double>(rounds + 1);
          return end <= rounds ? static_cast<double>(end) * part : 1.0 - part / static_cast<double>(end - rounds + 1);
        };
        track({round == 0 ? to_follow(state_.backend->census_size()) : 0, slice(cells, round * of_cells, of_cells),
               arrivals},
              done_by(round), done_by(round + 1));
        post_outgoing(setup_.axes.block().lower);
        send_births(round + 1);
      });
    }
  }

  /// The monitor is told that this is the step from `from` to `to`.
  void track(const Work& work, double from, double to) {
    const Monitor scaled = [&](double done) {
      return tracking_.monitor(tracking_.scouting ? 0.0 : from + (to - from) * done);
    };
    outgoing_.clear();
    state_.backend->track(work, tracking_.monitor ? scaled : Monitor(), outgoing_);
  }

  /// Their cells count from `first` in the mesh.
  void post_outgoing(const Index3& first) {
    for (Migrant& one : outgoing_) {
      one.banked = moved(one.banked, first, 1);
      state_.post.add(one, state_.owners->of(one.banked.cell));
    }
  }

  /// Makes and posts births, a few at a time so that they pass through memory only once.
  void bear(const std::vector<Births>& births) {
    constexpr std::int64_t piece = 1024;
    const std::int64_t count = count_of(births);
    const std::int64_t at_once = piece * setup_.team.threads();
    const auto bear_some =
        dispatch(setup_.options.simd.value_or(Simd::scalar), [](auto target) { return &core::bear<target>; });
    for (std::int64_t first = 0; first < count; first += at_once) {
      outgoing_.resize(std::min(at_once, count - first));
      setup_.team.for_each((std::ssize(outgoing_) + piece - 1) / piece, [&](std::int64_t item, int /*thread*/) {
        Migrant* to = &outgoing_[item * piece];
        for (const Births& some : slice(births, first + item * piece, piece)) {
          bear_some(whole_, some, to);
          to += some.count;
        }
      });
      book_births(outgoing_);
      post_outgoing({});
    }
  }

  void book_births(std::span<const Migrant> migrants) {
    for (const Migrant& one : migrants) {
      const auto& fields = one.banked.fields;
      born_[one.banked.batch][sum::born] += fields[field::weight];
      born_[one.banked.batch][sum::born + 1] += fields[field::weight] * fields[field::energy];
    }
  }

  SolverState& state_;
  const Setup& setup_;
  const Ranks& ranks_;
  const Tracking& tracking_;
  Model whole_;                     ///< for births anywhere in the mesh
  std::vector<Migrant>& outgoing_;  ///< particles that are yet to be posted
  std::vector<Sums> born_;          ///< of the particles that no tracker bore
};

}  // namespace

StepOutcome track_all(SolverState& state, const Tracking& tracking) { return Rounds(state, tracking).run(); }

}  // namespace neutral::core
