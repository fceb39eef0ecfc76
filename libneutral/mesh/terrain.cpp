#include "mesh/terrain.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace neutral::core {
namespace {

/// Crossing a box's face costs about as much as summing the density of this many cells.
constexpr std::int64_t cells_per_face = 6;
/// A flight crosses about this many cubes, so they help only where more planes than that lie side by side.
constexpr std::int64_t planes_of_a_curve = 16;

/// Reading first spares nearly all the atomics.
void add_bits(Change& shared, Change bits) {
  const std::atomic_ref<Change> all(shared);
  if ((bits & ~all.load(std::memory_order_relaxed)) != 0) all.fetch_or(bits, std::memory_order_relaxed);
}

template <class T>
void raise_to(T& shared, T value) {
  const std::atomic_ref<T> greatest(shared);
  T seen = greatest.load(std::memory_order_relaxed);
  while (seen < value && !greatest.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

}  // namespace

Terrain::Terrain(const Axes& axes, const Scoring& scoring, const Tables& tables)
    : axes_(axes), zones_need_density_(scoring.zones_need_density()) {
  for (std::int32_t table = 0; table < tables.count(); ++table)
    greatest_totals_.push_back(tables.greatest_total(table));
  const Index3 shape = axes.mesh().shape();
  for (int axis = 0; axis < 3; ++axis) {
    planes_[axis].resize(shape[axis]);
    box_ends_[axis].resize(2 * shape[axis]);
    for (std::int64_t cell = 0; cell < shape[axis]; ++cell) {
      zone_edges_[axis].push_back(cell > 0 && scoring.zones_change(axis, cell) ? 1 : 0);
    }
  }
  cube_sides_ = Buffer<std::uint16_t>(cell_count(cubes_of(shape, 2)));
}

void Terrain::survey(const CellsView& cells, const Team& team) {
  CubeSurvey cubes = survey_of(cells);
  survey_planes(cubes.fillings, team);
  make_boxes();
  if (ends_cube_ == 0) return;
  cubes.ends_cube = ends_cube_;
  view_.cube_sides = cubes.sides = cube_sides_.data();
  cubes.for_each_pass([&](std::int64_t side, bool joins, const Index3& shape) {
    for_each_cell(team, shape, [&](const Index3& place) { cubes.take(side, joins, place); });
  });
}

void Terrain::survey_planes(const Fillings& fillings, const Team& team) {
  for (auto& planes : planes_) std::ranges::fill(planes, 0);
  greatest_ = {};
  const Index3& shape = fillings.cells.shape;
  const Index3 stride{1, shape[0], shape[0] * shape[1]};
  for_each_row(team, {{}, shape}, [&](const Index3& first, std::int64_t count) {
    const Fillings own = fillings;  // which no store can then be thought to change
    const std::int64_t start = own.cells.index_of(first);
    // A row at the mesh's lower face is compared with itself.
    const std::int64_t below_y = first[1] > 0 ? stride[1] : 0;
    const std::int64_t below_z = first[2] > 0 ? stride[2] : 0;
    Change* const planes = &planes_[0][first[0]];
    Change across_y = 0;
    Change across_z = 0;
    Greatest greatest{};
    Filling before = own.at(first[0] > 0 ? start - 1 : start);
    for (std::int64_t n = 0; n < count; ++n) {
      const Filling here = own.at(start + n);
      greatest = {std::max(greatest[0], here.density), std::max(greatest[1], here.attenuation)};
      add_bits(planes[n], own.change(here, std::exchange(before, here)));
      across_y |= own.change(here, own.at(start + n - below_y));
      if (below_z > 0) across_z |= own.change(here, own.at(start + n - below_z));
    }
    add_bits(planes_[1][first[1]], across_y);
    add_bits(planes_[2][first[2]], across_z);
    raise_to(greatest_[0], greatest[0]);
    if (!own.one_material) raise_to(greatest_[1], greatest[1]);
  });
}

void Terrain::adopt(std::span<const Change> planes, const Greatest& greatest) {
  for (auto& along : planes_) {
    std::ranges::copy(planes.first(along.size()), along.begin());
    planes = planes.subspan(along.size());
  }
  greatest_ = greatest;
  make_boxes();
}

void Terrain::bound(const Greatest& greatest) {
  view_.greatest_density = greatest[0];
  view_.greatest_attenuation = greatest[1];
}

void Terrain::make_boxes() {
  view_ = {};
  bound(greatest_);
  std::int64_t all = 0;
  std::int64_t of_density = 0;
  std::int64_t of_density_alone = 0;
  std::int64_t crowded = 0;
  for (const auto& planes : planes_) {
    all += std::ssize(planes);
    for (std::size_t n = 1; n < planes.size(); ++n) {
      of_density += (planes[n] & change::density) != 0 ? 1 : 0;
      of_density_alone += planes[n] == change::density ? 1 : 0;
      crowded += n > 1 && (planes[n] & planes[n - 1] & change::kind) != 0 ? 1 : 0;
    }
  }
  const bool curved = crowded > planes_of_a_curve;
  view_.rough = (curved ? of_density : of_density_alone) * cells_per_face > all;
  view_.weighs_tracks = view_.rough && zones_need_density_;
  const Change ends_box = view_.rough ? change::kind : change::kind | change::density;
  ends_cube_ = curved ? ends_box : 0;
  const Index3 bricks = cubes_of(axes_.mesh().shape(), 2);
  view_.brick_stride = {1.0, static_cast<double>(bricks[0]), static_cast<double>(bricks[0] * bricks[1])};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t cells = planes_[axis].size();
    for (std::size_t first = 0, end = 1; end <= cells; ++end) {
      if (end < cells && (planes_[axis][end] & ends_box) == 0 && zone_edges_[axis][end] == 0) continue;
      for (std::size_t cell = first; cell < end; ++cell) {
        box_ends_[axis][2 * cell] = static_cast<double>(first);
        box_ends_[axis][2 * cell + 1] = static_cast<double>(end - 1);
      }
      if (first > 0) view_.box_ends[axis] = box_ends_[axis].data();
      first = end;
    }
  }
}

}  // namespace neutral::core
