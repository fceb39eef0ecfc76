// A wave is a series of rounds. In each, particles fly until all have finished or the list of segments is full. The
// segments are then cut into pieces, sorted by tile, and scored in shared memory, as many at a time as there is room
// for.

#include <algorithm>
#include <utility>

#include "algorithms/cuda/trackers.h"

namespace neutral::core::gpu {
namespace {

class Tiled final : public DeviceTracker {
 public:
  Tiled(Device& device, const Mesh& mesh, const GridView& grid, const TallyShape& tallies, const Sizes& sizes,
        const TerrainView& terrain)
      : device_(device),
        tallies_(tallies),
        sizes_(sizes),
        terrain_(terrain),
        even_(std::all_of(grid.axes.begin(), grid.axes.begin() + grid.dimensions,
                          [](const AxisView& axis) { return axis.even; })),
        bins_(make_bins(device.info(), mesh, even_ && grid.dimensions == 2)),
        pairs_(SegmentList::pairs_for(grid.dimensions, tallies.scores)),
        segments_(device, sizes.segments > 0 ? (sizes.segments + device.info().threads) * pairs_ : 0),
        pieces_(device, sizes.pieces * pairs_),
        places_(device, sizes.counters + 1) {
    // CUB loads its kernels at their first call.
    places_.clear(1);
    device.exclusive_sum(places_.data(), 1);
  }

  void run(DeviceWave& wave) override {
    bins_.rough = terrain_.rough;
    bins_.count = static_cast<std::int32_t>((bins_.rough || tallies_.by_batch ? tallies_.batches : 1) * bins_.frames *
                                            bins_.tiles);
    bins_.replicas = sizes_.bin_replicas(bins_.count);
    for (bool finished = false; !finished;) {
      wave.reset(&Status::cursor, 2);
      fly(wave);
      const Status status = wave.check();
      score(wave, status.segments);
      finished = std::cmp_equal(status.finished, wave.view().size);
    }
  }

 private:
  void fly(const DeviceWave& wave) {
    with_dimensions(wave, [&](auto dims) {
      if (dims == 2 && fits(Preset::miniapp, wave.view())) {
        fly<Fly<2, Preset::miniapp>>(wave);
      } else if (fits(Preset::tables, wave.view())) {
        fly<Fly<dims, Preset::tables>>(wave);
      } else if (fits(Preset::evaluated, wave.view())) {
        fly<Fly<dims, Preset::evaluated>>(wave);
      } else {
        fly<Fly<dims, Preset::any>>(wave);
      }
    });
  }

  template <class Which>
  void fly(const DeviceWave& wave) {
    // Sorting and scoring a segment costs about as much as adding to this many cells atomically.
    constexpr double most_direct_faces = 8.0;
    const FlyArguments arguments{.wave = wave.view(),
                                 .terrain = terrain_,
                                 .segments = {segments_.data(), pairs_},
                                 .enough_segments = static_cast<std::uint32_t>(sizes_.segments),
                                 .most_direct_faces = sizes_.segments > 0 ? most_direct_faces : infinity,
                                 .turns = 1 << 15};
    const std::int64_t resident = device_.info().multiprocessors * Which::blocks;
    // Few particles are spread over all multiprocessors, in smaller blocks.
    const std::int64_t warps = (wave.view().size + 31) / 32;
    const std::int64_t in_block = std::min<std::int64_t>((warps + resident - 1) / resident, Which::threads / 32);
    device_.launch(Which{{}, arguments},
                   {std::min(resident, (warps + in_block - 1) / in_block), static_cast<int>(32 * in_block)});
  }

  void score(DeviceWave& wave, std::int64_t segments) {
    const std::int32_t counters = bins_.count * bins_.replicas;
    for (std::int64_t first = 0; first < segments;) {
      // How many will fit is guessed from the last count. No count can pass 32 bits.
      const auto fitting = static_cast<std::int64_t>(0.9 * static_cast<double>(sizes_.pieces) / pieces_per_segment_);
      const std::int64_t most = std::clamp<std::int64_t>(fitting, 1, (std::int64_t{1} << 32) / (sizes_.longest + 1));
      const std::int64_t parts = (segments - first + most - 1) / most;
      const std::int64_t count = (segments - first + parts - 1) / parts;
      places_.clear(counters + 1);
      bin(wave, first, count, nullptr);
      device_.exclusive_sum(places_.data(), counters + 1);
      const std::uint32_t pieces = places_.read(counters);
      pieces_per_segment_ = static_cast<double>(pieces) / static_cast<double>(count);
      if (pieces > sizes_.pieces) continue;
      bin(wave, first, count, pieces_.data());
      score_pieces(wave, pieces);
      first += count;
    }
  }

  /// Counts each bin's pieces, or with a list stores them there. That turns the bins' starts into their ends.
  void bin(const DeviceWave& wave, std::int64_t first, std::int64_t count, Pair* pieces) {
    const SegmentList segments{segments_.data() + first * pairs_, pairs_};
    with_dimensions(wave, [&](auto dims) {
      device_.for_each(
          count, BinPieces<dims>{{}, wave.view().model.grid, bins_, segments, count, places_.data(), {pieces, pairs_}});
    });
  }

  void score_pieces(const DeviceWave& wave, std::uint32_t count) {
    const WaveView& view = wave.view();
    const DeviceInfo& device = device_.info();
    const Tiling& tiling = bins_.tilings[0];
    const bool by_columns = bins_.frames == 2;
    const Tile largest = tiling.tile(0);
    const std::size_t shared_bytes =
        by_columns ? ScoreColumns::shared_bytes(tiling.side[1]) : cell_count(largest.size) * sizeof(double);
    const int threads = by_columns ? ScoreColumns::threads : ScoreTiles<3, true>::threads;
    const std::int64_t blocks =
        device.multiprocessors * std::clamp<std::int64_t>(device.shared_bytes / shared_bytes, 1, by_columns ? 32 : 2);

    // Each chunk costs a merge of one more tile, and too few leave multiprocessors idle at the end.
    const std::int64_t strips = by_columns ? tiling.side[0] / ScoreColumns::strip : 1;
    const std::int64_t chunk = std::max<std::int64_t>(count * strips / (8 * blocks), 2 * threads);
    const BinnedPieces binned{view.model.grid, bins_,      view.model.fluence ? 1 : -1,       {pieces_.data(), pairs_},
                              places_.data(),  count,      static_cast<std::uint32_t>(chunk), view.tally,
                              view.sums,       view.status};
    const Launch shape{std::min(blocks, (count + chunk - 1) / chunk * strips), threads, shared_bytes};
    wave.reset(&Status::cursor);
    if (by_columns) {
      device_.launch(ScoreColumns{{}, binned}, shape);
    } else if (view.model.grid.dimensions == 2) {
      device_.launch(ScoreTiles<2, false>{{}, binned}, shape);
    } else if (even_) {
      device_.launch(ScoreTiles<3, true>{{}, binned}, shape);
    } else {
      device_.launch(ScoreTiles<3, false>{{}, binned}, shape);
    }
  }

  Device& device_;
  TallyShape tallies_;
  Sizes sizes_;
  const TerrainView& terrain_;
  bool even_;
  Bins bins_;
  int pairs_;
  double pieces_per_segment_ = 1.0;
  DeviceArray<Pair> segments_;
  DeviceArray<Pair> pieces_;
  DeviceArray<std::uint32_t> places_;
};

}  // namespace

std::unique_ptr<DeviceTracker> make_tiled_tracker(Device& device, const Mesh& mesh, const GridView& grid,
                                                  const TallyShape& tallies, const Sizes& sizes,
                                                  const TerrainView& terrain) {
  return std::make_unique<Tiled>(device, mesh, grid, tallies, sizes, terrain);
}

}  // namespace neutral::core::gpu
