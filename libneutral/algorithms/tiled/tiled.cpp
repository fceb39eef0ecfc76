// A step is a series of rounds. In each, a fixed set of parcels flies until each is done or has filled its share of the
// arena with segments, sorted by tile. Then each tile's segments are scored by one thread, in cache, with no atomics.
// On a mesh of one tile nothing needs sorting, and segments are scored as they come.
//
// No size or order here depends on the number of threads or on which is first, so neither does any sum.

#include "algorithms/tiled/tiled.h"

#include <algorithm>
#include <numeric>

#include "algorithms/stuck.h"
#include "algorithms/tiled/binner.h"
#include "algorithms/tiled/flyer.h"
#include "algorithms/tiled/merger.h"
#include "bank/population.h"
#include "simd/dispatch.h"

namespace neutral::core {
namespace {

constexpr std::int64_t most_parcels = 256;   ///< in a round
constexpr std::int64_t enough_parcels = 48;  ///< with these and `many_tiles`, further batches wait for a later round
constexpr std::int64_t many_tiles = 16;
constexpr std::int64_t run_pieces = 16'384;  ///< sorted at a time, within the L2 cache
constexpr std::int64_t direct = -1;

/// Enough parcels to share among many threads, each large enough that its pool is mostly full. Where batches are large
/// a round holds only one, so that it merges each tile once and not once for each batch.
std::int64_t parcel_size(std::int64_t particles, std::int64_t copies) {
  return std::clamp(particles / copies / most_parcels, std::clamp<std::int64_t>(particles / 128, 256, 1024),
                    std::int64_t{8192});
}

struct Slot {
  Flight flight;
  std::vector<Run> runs;
};

/// Parcels that grow side by side must fail before each is as large as one alone may be.
void require_bounded_together(const std::vector<Slot>& slots) {
  std::int64_t started = 0;
  std::int64_t secondaries = 0;
  std::int64_t waiting = 0;
  for (const auto& [flight, runs] : slots) {
    started += flight.started;
    secondaries += flight.secondaries;
    waiting += std::ssize(flight.parcel.offspring);
  }
  require_bounded(started, secondaries, waiting);
}

/// What one thread works with.
struct Hand {
  std::unique_ptr<Flyer> flyer;
  std::unique_ptr<TileScorer> scorer;
  Columns segments;
};

/// What a thread keeps from step to step.
struct alignas(64) Kept {
  Bank pool;
  Pieces pieces;
};

/// Segments of one batch in one tile, from a range of runs.
struct Task {
  std::int32_t batch;
  std::int64_t tile;
  std::span<const Run* const> runs;
  std::int64_t pieces;
  std::int64_t part;
  double deposit = 0.0;
  Task* next = nullptr;  ///< for the same thread
};

class Tiled final : public Transport {
 public:
  Tiled(const Options& settled, const Tiling& tiling, int scores, const TerrainView& terrain, const Team& team)
      : options_(settled),
        tiling_(tiling),
        terrain_(terrain),
        merger_(tiling, scores),
        arena_(arena_bytes(tiling, settled) / std::int64_t{sizeof(double)}),
        kept_(team.threads()) {
    team.touch(std::as_writable_bytes(arena_.memory()));
  }

  void run(Step& step) override {
    step_ = &step;
    layout_ = {step.model.grid.dimensions, step.model.scores};
    hands_.clear();
    hands_.resize(kept_.size());
    const std::int64_t size = parcel_size(step.parcels.total(), step.tallies.shape().copies);
    std::vector<Slot> slots;
    while (!step.parcels.empty()) {
      slots.clear();
      while (!step.parcels.empty() && std::ssize(slots) < most_parcels) {
        Flight& flight = slots.emplace_back().flight;
        flight.parcel = step.parcels.take(size);
        flight.started = flight.parcel.size;
        if (step.spare.empty()) continue;
        flight.survivors = std::move(step.spare.back());
        flight.survivors.clear();
        step.spare.pop_back();
      }
      if (tiling_.count() == 1) {
        fly_and_score(slots);
      } else {
        while (fly_round(slots)) {
          require_bounded_together(slots);
          score_round(slots);
        }
      }
      for (auto& [flight, runs] : slots) step.finish(flight.parcel.batch, flight.outcome, std::move(flight.survivors));
    }
  }

 private:
  Hand& hand_of(int thread) {
    if (!hands_[thread]) {
      hands_[thread] = dispatch(options_.simd.value_or(Simd::scalar), [&](auto target) {
        return std::make_unique<Hand>(Hand{make_flyer<target>(*step_, terrain_), make_tile_scorer<target>(step_->model),
                                           Columns(layout_.width(), segment_room)});
      });
    }
    return *hands_[thread];
  }

  /// Flies a parcel, and hands its segments to `take`, until it is done or `take` returns false.
  template <class Take>
  void fly(Flight& flight, int thread, const Take& take) {
    Hand& hand = hand_of(thread);
    Bank& spare = kept_[thread].pool;
    if (flight.pool.capacity() == 0) {
      flight.pool =
          spare.capacity() > 0 ? std::exchange(spare, {}) : Bank(options_, pool_places, field::in_use(layout_.scores));
      flight.outcome.zones.resize(step_->zone_bins());
      if (step_->model.dt < infinity) flight.survivors.reserve(flight.parcel.size);
    }
    do {
      const std::int64_t banked = std::ssize(flight.survivors);
      hand.flyer->fly(flight, hand.segments);
      if (flight.secondaries > 0) step_->count_survivors(std::ssize(flight.survivors) - banked);
    } while (take(hand) && !flight.done());
    hand.flyer->pause(flight);
    if (!flight.done()) return;
    spare = std::exchange(flight.pool, {});
    if (flight.survivors.size() < flight.survivors.capacity() / 8 * 7) flight.survivors.shrink_to_fit();
  }

  /// Scores what `feed` gives to the thread's scorer, as one part of a tile's sum, and adds its energy to `deposit`.
  /// The part `direct` needs no scratch, but no other thread may then work on that sum.
  template <class Feed>
  void score(std::int32_t batch, std::int64_t index, std::int64_t part, int thread, double& deposit, const Feed& feed) {
    const std::int64_t copy = step_->tallies.shape().copy_of(batch);
    ScoreArrays arrays{};
    for (int n = 0; n < layout_.scores; ++n) arrays[n] = step_->tallies.step_array(copy, n);
    const Tile tile = tiling_.tile(index);
    TileScorer& scorer = *hand_of(thread).scorer;
    auto scratch = options_.tally == TallyMode::atomic || part == direct ? nullptr : merger_.lend();
    scorer.begin(tile, scratch.get(), arrays);
    feed();
    deposit += scorer.finish();
    if (!scratch) return;
    merger_.submit(copy * tiling_.count() + index, part, std::move(scratch),
                   [&scorer, &deposit, tile, arrays](Scratch& full) { deposit += scorer.merge(tile, full, arrays); });
  }

  /// The number of the next part of a tile's sum.
  std::int64_t claim_part(std::int32_t batch, std::int64_t tile) {
    const std::int64_t copy = step_->tallies.shape().copy_of(batch);
    step_->tallies.mark(copy, tile);
    return parts_[copy * tiling_.count() + tile]++;
  }

  void begin_sums() {
    parts_.assign(step_->tallies.shape().copies * tiling_.count(), 0);
    merger_.begin(std::ssize(parts_));
  }

  /// Whether adding these segments straight to the mesh is quicker than merging the tile so many times. That is so in
  /// the many small rounds that end a decomposed step.
  [[nodiscard]] bool is_sparse(std::int64_t tile, std::int64_t segments, std::int64_t merges) const {
    const Index3 size = tiling_.tile(tile).size;
    // An atomic addition costs as much as merging this many cells. Those rounds' segments are short, and make up for
    // it.
    const std::int64_t cost = options_.parallel == Parallel::decomposed ? 1 : 16;
    return cost * segments * std::ranges::max(size) < merges * cell_count(size);
  }

  void fly_and_score(std::vector<Slot>& slots) {
    begin_sums();
    std::vector<std::int64_t> parts;
    parts.reserve(slots.size());
    for (const Slot& slot : slots) parts.push_back(claim_part(slot.flight.parcel.batch, 0));
    const auto take = [&](std::int64_t n, std::int64_t part, int thread) {
      Flight& flight = slots[n].flight;
      score(flight.parcel.batch, 0, part, thread, flight.outcome.sums[sum::deposit], [&] {
        fly(flight, thread, [](Hand& hand) {
          hand.scorer->add(hand.segments);
          return true;
        });
      });
    };
    std::int64_t particles = 0;
    for (const Slot& slot : slots) particles += slot.flight.started;
    // A particle that will soon leave its block leaves few segments. Any other may leave any number.
    constexpr std::int64_t segments_in_block = 8;
    if (options_.parallel == Parallel::decomposed && is_sparse(0, segments_in_block * particles, std::ssize(slots))) {
      step_->team.for_each(1, [&](std::int64_t /*only*/, int thread) {
        for (std::int64_t n = 0; n < std::ssize(slots); ++n) take(n, direct, thread);
      });
    } else {
      step_->team.for_each(std::ssize(slots), [&](std::int64_t n, int thread) { take(n, parts[n], thread); });
    }
  }

  /// Returns false if all are done already.
  bool fly_round(std::vector<Slot>& slots) {
    std::vector<Slot*> flying;
    for (Slot& slot : slots) {
      slot.runs.clear();
      if (slot.flight.done()) continue;
      // Each batch in a round merges every tile, which on a large mesh can cost more than the flights.
      const bool enough = tiling_.count() >= many_tiles && std::ssize(flying) >= enough_parcels;
      if (!enough || slot.flight.parcel.batch == flying.back()->flight.parcel.batch) flying.push_back(&slot);
    }
    if (flying.empty()) return false;
    arena_.clear();
    // A parcel can overshoot its share by what one list of segments is cut into.
    const std::int64_t share = std::ssize(arena_.memory()) / layout_.width() / std::ssize(flying) * 3 / 4;
    const auto cut =
        dispatch(options_.simd.value_or(Simd::scalar), [](auto target) { return &cut_into_tiles<target>; });
    step_->team.for_each(std::ssize(flying), [&](std::int64_t n, int thread) {
      Slot& slot = *flying[n];
      Pieces& pieces = kept_[thread].pieces;
      pieces.size = 0;
      std::int64_t sorted = 0;
      fly(slot.flight, thread, [&](Hand& hand) {
        cut(step_->model.grid, tiling_, layout_, hand.segments, pieces);
        const bool goes_on = sorted + pieces.size < share && !slot.flight.done();
        if (pieces.size >= (goes_on ? run_pieces : 1)) {
          sorted += pieces.size;
          slot.runs.emplace_back(pieces, layout_.width(), tiling_.count(), arena_);
        }
        return goes_on;
      });
    });
    return true;
  }

  /// One task for each batch and tile, or several where that would be much of the round's work.
  std::vector<Task> plan_tasks(const std::vector<const Run*>& runs, const std::vector<std::int32_t>& batches) {
    std::int64_t total = 0;
    for (const Run* run : runs) total += run->size();
    const std::int64_t most = std::max<std::int64_t>(total / most_parcels, 4096);
    std::vector<Task> tasks;
    std::vector<std::int64_t> pieces(tiling_.count());
    for (std::size_t first = 0, end = 0; first < runs.size(); first = end) {
      const std::int32_t batch = batches[first];
      std::ranges::fill(pieces, 0);
      for (; end < runs.size() && batches[end] == batch; ++end) {
        for (std::int64_t tile = 0; tile < tiling_.count(); ++tile) pieces[tile] += runs[end]->count(tile);
      }
      for (std::int64_t tile = 0; tile < tiling_.count(); ++tile) {
        for (std::size_t from = first; pieces[tile] > 0;) {
          std::size_t to = pieces[tile] > most ? from : end;
          std::int64_t taken = to == end ? pieces[tile] : 0;
          while (to < end && taken < most) taken += runs[to++]->count(tile);
          tasks.push_back({batch, tile, std::span(runs).subspan(from, to - from), taken, claim_part(batch, tile)});
          pieces[tile] -= taken;
          from = to;
        }
      }
    }
    return tasks;
  }

  /// One thread takes all tasks of a sparse sum, in their order. Returns the first task of each such chain.
  std::vector<Task*> chain_sparse_tasks(std::vector<Task>& tasks) const {
    const auto sum_of = [&](const Task& task) {
      return step_->tallies.shape().copy_of(task.batch) * tiling_.count() + task.tile;
    };
    std::vector<std::int64_t> pieces(parts_.size());
    for (const Task& task : tasks) pieces[sum_of(task)] += task.pieces;
    std::vector<Task*> last(parts_.size());
    std::vector<Task*> chains;
    for (Task& task : tasks) {
      const std::int64_t sum = sum_of(task);
      if (is_sparse(task.tile, pieces[sum], parts_[sum])) task.part = direct;
      Task* const before = task.part == direct ? std::exchange(last[sum], &task) : nullptr;
      (before != nullptr ? before->next : chains.emplace_back()) = &task;
    }
    return chains;
  }

  void score_round(const std::vector<Slot>& slots) {
    std::vector<const Run*> runs;
    std::vector<std::int32_t> batches;
    for (const Slot& slot : slots) {
      for (const Run& run : slot.runs) runs.push_back(&run);
      batches.resize(runs.size(), slot.flight.parcel.batch);
    }
    begin_sums();
    std::vector<Task> tasks = plan_tasks(runs, batches);
    const std::vector<Task*> chains = chain_sparse_tasks(tasks);
    step_->team.for_each(std::ssize(chains), [&](std::int64_t n, int thread) {
      step_->team.check_in();
      for (Task* task = chains[n]; task != nullptr; task = task->next) {
        score(task->batch, task->tile, task->part, thread, task->deposit, [&] { feed(*task, hand_of(thread)); });
      }
    });
    for (const Task& task : tasks) step_->batches[task.batch][sum::deposit] += task.deposit;
  }

  static void feed(const Task& task, Hand& hand) {
    constexpr std::size_t ahead = 3;
    const int width = hand.segments.columns();
    for (std::size_t n = 0; n < task.runs.size(); ++n) {
      if (n + 2 * ahead < task.runs.size()) task.runs[n + 2 * ahead]->prefetch_count(task.tile);
      if (n + ahead < task.runs.size()) task.runs[n + ahead]->prefetch_records(task.tile);
      const double* records = task.runs[n]->records(task.tile);
      for (std::int64_t left = task.runs[n]->count(task.tile); left > 0;) {
        const std::int64_t count = std::min(left, segments_at_once - hand.segments.size);
        append_records(records, count, hand.segments);
        if (hand.segments.size == segments_at_once) hand.scorer->add(hand.segments);
        records += count * width;
        left -= count;
      }
    }
    hand.scorer->add(hand.segments);
  }

  Options options_;
  Tiling tiling_;
  const TerrainView& terrain_;
  Merger merger_;
  Arena arena_;
  std::vector<Kept> kept_;

  // These serve one step.
  Step* step_ = nullptr;
  SegmentLayout layout_;
  std::vector<std::unique_ptr<Hand>> hands_;
  std::vector<std::int64_t> parts_;
};

}  // namespace

Tiling cache_tiling(const Mesh& mesh, int scores) {
  return {mesh, std::min(mesh.dimensions() == 2 ? 1 << 14 : 1 << 15, (1 << 17) / scores), (1 << 16) / scores};
}

std::int64_t arena_bytes(const Tiling& tiling, const Options& settled) {
  if (tiling.count() == 1) return 0;
  const std::int64_t particles = std::min<std::int64_t>(held_by_rank(settled), 2'000'000);
  // Tracks seldom cross the mesh more than a few times in a step, so few particles need little room on any mesh.
  const std::int64_t needed = particles * 64 * 4 * (tiling.tiles[0] + tiling.tiles[1] + tiling.tiles[2]);
  return std::min(needed, 16 * tiling.cells() + 16 * particles + (4 << 20));
}

std::unique_ptr<Transport> make_tiled_transport(const Options& settled, const Tiling& tiling, int scores,
                                                const TerrainView& terrain, const Team& team) {
  return std::make_unique<Tiled>(settled, tiling, scores, terrain, team);
}

}  // namespace neutral::core
