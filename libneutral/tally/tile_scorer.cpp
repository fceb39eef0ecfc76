#include "tally/tile_scorer.h"

#include <algorithm>
#include <cmath>

#include "simd/compaction.h"
#include "tally/segment_walk.h"
#include "tally/shared_mesh.h"

NEUTRAL_TARGET_BEGIN
namespace {

/// Walks a segment in each lane, some cells at a time. Between such passes those that have ended are dropped, so packs
/// stay full however the segments' lengths differ.
template <int Dims, template <class> class AxisWalk>
class Scorer final : public TileScorer {
  using Walk = SegmentWalk<Pack, Dims, AxisWalk>;
  static constexpr int lanes = Lanes<Pack>::count;
  static constexpr int most_steps = 24;
  static constexpr int lag = 3;
  static constexpr int axis_numbers = AxisWalk<Pack>::numbers;
  enum Column : int { progress = Dims * axis_numbers, cell, spread };

 public:
  explicit Scorer(const Model& model)
      : model_(model), layout_{Dims, model.scores}, walks_(spread + model.scores, segment_room + segments_at_once) {}

  void begin(const Tile& tile, Scratch* scratch, const ScoreArrays& arrays) override {
    scratch_ = scratch;
    arrays_ = arrays;
    for (int axis = 0; axis < Dims; ++axis) {
      first_[axis] = scratch != nullptr ? static_cast<double>(tile.first[axis]) : 0.0;
      stride_[axis] = scratch != nullptr ? static_cast<double>(scratch->stride[axis]) : grid_.axes[axis].stride;
    }
    stop_ = 1.0 - static_cast<double>(std::ranges::max(tile.size) + 8) * 0x1p-52;
    deposit_ = 0.0;
  }

  void add(Columns& segments) override {
    Pack faces = 0.0;
    const std::int64_t before = walks_.size;
    for (std::int64_t row = 0; row < segments.size; row += lanes) {
      const PackRows rows = rows_at(segments, row);
      const auto present = lanes_before(row, segments.size);
      faces = faces + (scratch_ == nullptr ? start_walks<true>(rows, present) : start_walks<false>(rows, present));
    }
    segments.size = 0;
    if (walks_.size == before) return;
    // A pass costs about two steps, and wastes half its steps on a segment that ends in it.
    const double cells = 1.0 + sum_of_lanes(faces) / static_cast<double>(walks_.size - before);
    steps_ = std::min(static_cast<int>(std::sqrt(4.0 * cells + 2.0)), most_steps);
    while (walks_.size >= segments_at_once / 2) pass();
  }

  double finish() override {
    while (walks_.size > 0) pass();
    if (scratch_ == nullptr) shared_.flush();
    return deposit_;
  }

  double merge(const Tile& tile, Scratch& scratch, const ScoreArrays& arrays) const override {
    double energy_ev = 0.0;
    const auto row_stride = static_cast<std::int64_t>(grid_.axes[1].stride);
    const auto plane_stride = static_cast<std::int64_t>(grid_.axes[2].stride);
    for (int score = 0; score < layout_.scores; ++score) {
      Pack deposit = 0.0;
      double rest = 0.0;
      for (std::int64_t k = 0; k < tile.size[2]; ++k) {
        for (std::int64_t j = 0; j < tile.size[1]; ++j) {
          const std::int64_t at = tile.first[0] + (tile.first[1] + j) * row_stride + (tile.first[2] + k) * plane_stride;
          double* from = &scratch.cells[score * scratch.score_stride + j * scratch.stride[1] + k * scratch.stride[2]];
          const double* density = model_.by_mass(score) ? grid_.density + at : nullptr;
          double* to = arrays[score] + at;
          std::int64_t i = 0;
          for (; i + lanes <= tile.size[0]; i += lanes) {
            __builtin_prefetch(to + i + 2 * row_stride, 1);
            if (density != nullptr) __builtin_prefetch(density + i + 2 * row_stride);
            merge_cells(from, density, to, i, deposit);
          }
          for (; i < tile.size[0]; ++i) merge_cells(from, density, to, i, rest);
        }
      }
      if (score == 0) energy_ev = sum_of_lanes(deposit) + rest;
    }
    return energy_ev;
  }

 private:
  template <class Real>
  NEUTRAL_INLINE static void merge_cells(double* from, const double* density, double* to, std::int64_t i,
                                         Real& deposit) {
    Real amount = Lanes<Real>::load(from + i);
    if (density != nullptr) {
      amount = amount * Lanes<Real>::load(density + i);
      deposit = deposit + amount;
    }
    store(Lanes<Real>::load(to + i) + amount, to + i);
    store(Real(0.0), from + i);
  }

  /// Scores what falls to the first cell alone, and queues the walks of the others. Returns the faces that they cross.
  template <bool Atomic>
  NEUTRAL_INLINE Pack start_walks(PackRows segment, MaskOf<Pack> present) {
    Walk walk;
    Pack index = 0.0;
    Pack faces = 0.0;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      const Pack from = select(present, segment[SegmentLayout::from(axis)], Pack(first_[axis]));
      const Pack to = select(present, segment[SegmentLayout::to(axis)], from);
      const auto step = static_cast<std::uint64_t>(stride_[axis]);
      walk.axes[axis] = AxisWalk<Pack>::start(grid_.axes[axis], from, to,
                                              from_bits(select(to > from, WordOf<Pack>(step), WordOf<Pack>(-step))));
      index = mul_add(floor(from) - first_[axis], stride_[axis], index);
      faces = faces + abs(floor(to) - floor(from));
    }
    walk.progress = 0.0;
    walk.cell = to_word(index);
    store(walk.cell, cells_.data());
    const auto walks = faces > 0.0;
    const Pack share = select(walks, walk.advance(grid_, stop_), Pack(stop_));
    const PackRows queued = rows_at(walks_, walks_.size);
    for (int score = 0; score < layout_.scores; ++score) {
      const Pack value = segment[layout_.spread(score)] * (1.0 / stop_);
      store(or_zero(present, mul_add(value, share, segment[layout_.lump(score)])), amounts_.data());
      add_to_cells<Atomic>(scratch_of(score), score, 0);
      queued.put(spread + score, walks, value);
    }
    put(queued, walks, walk);
    walks_.size += count_lanes(walks);
    return faces;
  }

  NEUTRAL_INLINE static void put(PackRows rows, MaskOf<Pack> chosen, const Walk& walk) {
    NEUTRAL_UNROLL
    for (int column = 0; column < progress; ++column) {
      rows.put(column, chosen, walk.axes[column / axis_numbers].state[column % axis_numbers]);
    }
    rows.put(progress, chosen, walk.progress);
    rows.put(cell, chosen, from_bits(walk.cell));
  }

  void pass() { scratch_ == nullptr ? pass<true>() : pass<false>(); }

  template <bool Atomic>
  [[gnu::noinline]] void pass() {
    const std::int64_t size = walks_.size;
    const int steps = steps_;
    const double stop = stop_;
    double* const first_cells = scratch_of(0);
    // Lanes past the end have arrived, in cell 0.
    for (int column = 0; column < walks_.columns(); ++column) {
      const bool next_face = column < progress && column % axis_numbers == 0;
      rows_at(walks_, size).set(column, next_face ? infinity : 0.0);
    }
    std::int64_t kept = 0;
    for (std::int64_t row = 0; row < size; row += lanes) {
      const PackRows rows = rows_at(walks_, row);
      Walk walk;
      NEUTRAL_UNROLL
      for (int column = 0; column < progress; ++column) {
        walk.axes[column / axis_numbers].state[column % axis_numbers] = rows[column];
      }
      walk.progress = rows[progress];
      walk.cell = to_bits(rows[cell]);
      std::array<Pack, max_scores> values;
      for (int score = 0; score < layout_.scores; ++score) values[score] = rows[spread + score];
      const Pack first_value = values[0];
      // The first score's additions fill the time that each step waits for the one before. They lag behind, so that
      // their addresses are known early and the CPU need not guess whether they overlap.
      for (int step = 0; step < steps; ++step) {
        store(walk.cell, &cells_[step * lanes]);
        const Pack share = walk.advance(grid_, stop);
        store(share, &shares_[step * lanes]);
        store(share * first_value, &amounts_[step * lanes]);
        if (step >= lag) add_to_cells<Atomic>(first_cells, 0, step - lag);
      }
      for (int step = std::max(steps - lag, 0); step < steps; ++step) add_to_cells<Atomic>(first_cells, 0, step);
      const auto going = walk.progress < stop;
      const PackRows queued = rows_at(walks_, kept);
      put(queued, going, walk);
      for (int score = 0; score < layout_.scores; ++score) {
        queued.put(spread + score, going, values[score]);
        for (int step = 0; step < steps && score > 0; ++step) {
          store(Lanes<Pack>::load(&shares_[step * lanes]) * values[score], &amounts_[step * lanes]);
          add_to_cells<Atomic>(scratch_of(score), score, step);
        }
      }
      kept += count_lanes(going);
    }
    walks_.size = kept;
  }

  /// Null if there is no scratch.
  NEUTRAL_INLINE double* scratch_of(int score) {
    return scratch_ == nullptr ? nullptr : scratch_->cells.data() + score * scratch_->score_stride;
  }

  /// Adds to the cells of a step one at a time, since lanes may share a cell.
  template <bool Atomic>
  NEUTRAL_INLINE void add_to_cells(double* scratch, int score, int step) {
    const double* amounts = &amounts_[step * lanes];
    const std::uint64_t* cells = &cells_[step * lanes];
    if constexpr (Atomic) {
      add_atomically(score, cells, amounts);
      return;
    }
    asm("" : "+m"(amounts_), "+m"(cells_));  // loading each lane is faster than extracting it from the register
    NEUTRAL_UNROLL
    for (int lane = 0; lane < lanes; ++lane) scratch[cells[lane]] += amounts[lane];
  }

  [[gnu::noinline]] void add_atomically(int score, const std::uint64_t* cells, const double* amounts) {
    for (int lane = 0; lane < lanes; ++lane) {
      const double amount = model_.by_mass(score) ? amounts[lane] * grid_.density[cells[lane]] : amounts[lane];
      if (amount != 0.0) shared_.add(arrays_[score] + cells[lane], amount);
      if (score == 0) deposit_ += amount;
    }
  }

  alignas(64) std::array<std::uint64_t, std::size_t{most_steps} * lanes> cells_{};
  alignas(64) std::array<double, std::size_t{most_steps} * lanes> shares_{};
  alignas(64) std::array<double, std::size_t{most_steps} * lanes> amounts_{};
  Model model_;
  const GridView& grid_ = model_.grid;
  SegmentLayout layout_;
  Columns walks_;
  Scratch* scratch_ = nullptr;
  ScoreArrays arrays_{};
  SharedMesh shared_{TallyMode::atomic, 0};
  std::array<double, 3> first_{};
  std::array<double, 3> stride_{};
  double stop_ = 1.0;
  double deposit_ = 0.0;
  int steps_ = 1;
};

template <int Dims>
std::unique_ptr<TileScorer> scorer_for(const Model& model) {
  const auto& axes = model.grid.axes;
  if (std::all_of(axes.begin(), axes.begin() + Dims, [](const AxisView& axis) { return axis.even; })) {
    return std::make_unique<Scorer<Dims, EvenWalk>>(model);
  }
  return std::make_unique<Scorer<Dims, UnevenWalk>>(model);
}

}  // namespace
NEUTRAL_TARGET_END

template <>
std::unique_ptr<neutral::core::TileScorer> neutral::core::make_tile_scorer<neutral::Simd::NEUTRAL_SIMD>(
    const Model& model) {
  return model.grid.dimensions == 2 ? scorer_for<2>(model) : scorer_for<3>(model);
}
