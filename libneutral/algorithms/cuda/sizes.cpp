#include "algorithms/cuda/sizes.h"

#include <algorithm>
#include <bit>

#include "bank/population.h"
#include "xs/makeup.h"

namespace neutral::core::gpu {
namespace {

std::int64_t power_of_two(std::int64_t about, std::int64_t least, std::int64_t most) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::clamp(about, least, most))));
}

}  // namespace

Sizes::Sizes(const DeviceInfo& device, const Mesh& mesh, const TallyShape& tallies, const Options& settled)
    : threads(device.threads) {
  const bool tiled = settled.tracker == "tiled";
  // A wave of `tiled` ends with a few particles in each warp, and the larger it is the less that counts.
  wave = device.threads * (tiled ? 16 : 4);
  first_wave = std::min(wave, held_by_rank(settled));
  sum_replicas = power_of_two(device.threads / 16 / settled.batches, 4, 2048);
  if (settled.tally == TallyMode::atomic) return;

  const std::int64_t scratch = 32 * device.threads;
  const std::int64_t arrays = tallies.copies * tallies.scores;
  scratch_replicas = power_of_two(scratch / arrays / mesh.cell_count(), 16, 128);
  scratch_cells = std::min(mesh.cell_count(), scratch / scratch_replicas / arrays);
  scratch_pitch = (scratch_cells * arrays + 15) / 16 * 16;  // no two replicas share a cache line
  if (!tiled) return;

  std::int64_t bins = 0;
  for (const bool by_columns : {false, true}) {
    if (by_columns && mesh.dimensions() == 3) continue;
    const Bins kind = make_bins(device, mesh, by_columns);
    bins = std::max(bins, std::int64_t{kind.count} * settled.batches);
    for (const Tiling& tiling : kind.tilings) {
      longest = std::max(longest, tiling.tiles[0] + tiling.tiles[1] + tiling.tiles[2]);
    }
  }
  // With more bins than this they would be too empty to be worth a tile each, and tracks are scored as they are flown.
  constexpr std::int64_t most_bins = 1 << 27;
  if (bins > most_bins) return;
  counters = std::max(bins, threads);
  segments = std::min(16 * device.threads, 16 * first_wave);
  pieces = std::max(longest, std::min(48 * device.threads, segments * longest));
}

std::int64_t Sizes::zone_replicas(std::int64_t zone_bins) const {
  return power_of_two(8 * threads / std::max<std::int64_t>(zone_bins, 1), 1, 1024);
}

std::int32_t Sizes::bin_replicas(std::int64_t bins) const {
  return static_cast<std::int32_t>(power_of_two(threads / std::max<std::int64_t>(bins, 1), 1, 1024));
}

Bins make_bins(const DeviceInfo& device, const Mesh& mesh, bool by_columns) {
  Bins bins;
  if (by_columns) {
    const auto [nx, ny, nz] = mesh.shape();
    const std::int64_t reach = 2 * std::max(nx, ny) - 1;
    const Index3 side{power_of_two(reach, ScoreColumns::strip, 256), power_of_two(reach, 1, 64), 1};
    bins.frames = 2;
    bins.tilings = {Tiling({nx, ny, nz}, side), Tiling({ny, nx, nz}, side)};
  } else {
    const std::int64_t cells = power_of_two(device.shared_bytes / std::int64_t{sizeof(double)}, 1, 1 << 14);
    bins.tilings.fill(Tiling(mesh, cells, 0));
  }
  bins.grids = {TileGrid::of(bins.tilings[0]), TileGrid::of(bins.tilings[1])};
  bins.tiles = static_cast<std::int32_t>(std::max(bins.tilings[0].count(), bins.tilings[1].count()));
  bins.count = bins.frames * bins.tiles;
  return bins;
}

double device_bytes(const DeviceInfo& device, const Problem& problem, const Options& settled, Timing timing) {
  const TallyShape shape = TallyShape::of(problem, settled);
  const Sizes sizes(device, problem.mesh, shape, settled);
  // The tallies, and an array on its way to or from the host.
  const std::int64_t cells = problem.mesh.cell_count() * (8 + 8 * shape.arrays());
  const std::int64_t sums = (sizes.sum_replicas + 1) * settled.batches * std::int64_t{sizeof(Sums)};
  const std::int64_t record =
      SegmentList::pairs_for(problem.mesh.dimensions(), shape.scores) * std::int64_t{sizeof(Pair)};
  const std::int64_t scoring = 8 * sizes.scratch_replicas * sizes.scratch_pitch + 4 * sizes.counters +
                               record * (sizes.segments + sizes.pieces + (sizes.segments > 0 ? device.threads : 0));

  const double starting = timing == Timing::steady ? 0.0 : most_in_census(problem, settled);
  const double in_flight = std::clamp(starting, static_cast<double>(sizes.first_wave), static_cast<double>(sizes.wave));
  const double bank = in_flight * (8 * field::in_use(shape.scores) + 4 + (settled.tracker == "events-sorted" ? 16 : 0));
  // As the step found it, as it leaves it, and before population control.
  const double censuses = settled.census_particles == 0 ? 2.0 : 3.0;
  const double census = censuses * sizeof(Banked) * std::max(starting, static_cast<double>(sizes.first_wave));
  const auto used = materials_in_use(problem);
  const bool evaluated = std::ranges::any_of(
      used, [](const Material* material) { return std::holds_alternative<Evaluated>(material->makeup); });
  const std::int64_t offspring = evaluated ? sizes.offspring() * std::int64_t{sizeof(Banked)} : 0;
  const std::int64_t zones = problem.tallies.zones.empty() ? 0 : 64 * device.threads;
  return static_cast<double>(cells + sums + scoring + offspring + zones) + cells_bytes(problem) + bank + census;
}

}  // namespace neutral::core::gpu
