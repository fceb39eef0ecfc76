#include "mesh/terrain.h"

#include <algorithm>
#include <atomic>

namespace neutral::core {
namespace {

/// Crossing a box's face costs about as much as summing the density of this many cells.
constexpr std::int64_t cells_per_face = 6;

template <class T>
void raise_to(T& shared, T value) {
  const std::atomic_ref<T> greatest(shared);
  T seen = greatest.load(std::memory_order_relaxed);
  while (seen < value && !greatest.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

}  // namespace

Terrain::Terrain(const Axes& axes, const Scoring& scoring) : axes_(axes), scoring_(scoring) {
  for (int axis = 0; axis < 3; ++axis) {
    planes_[axis].resize(axes.mesh().shape()[axis]);
    box_ends_[axis].resize(2 * planes_[axis].size());
  }
}

void Terrain::survey(const Cells& cells, const Tables& tables, const Team& team) {
  for (auto& planes : planes_) std::ranges::fill(planes, Change::none);
  greatest_ = {};
  const bool one_material = tables.count() == 1;
  const auto density = cell_array(cells.density.data(), axes_.mesh());
  const double opaque_attenuation = axes_.view().opaque_attenuation;

  for_each_row(team, {{0, 0, 0}, axes_.mesh().shape()}, [&](const Index3& first, std::int64_t count) {
    const double* here = &density(first[0], first[1], first[2]);
    const std::uint16_t* material = cells.material.data() + (here - density.data);
    const auto filling = [&](std::int64_t n) {
      const std::uint16_t number = one_material ? 0 : material[n];
      return Filling{number, here[n], here[n] * tables.greatest_total(number), number == cells.view.mixed_material()};
    };
    const auto change = [&](std::int64_t n, std::int64_t other) {
      return change_between(filling(n), filling(other), opaque_attenuation);
    };
    double greatest_density = 0.0;
    double greatest_attenuation = 0.0;
    for (std::int64_t n = 0; n < count; ++n) {
      greatest_density = std::max(greatest_density, here[n]);
      if (!one_material) greatest_attenuation = std::max(greatest_attenuation, filling(n).attenuation);
      if (first[0] + n > 0) raise_to(planes_[0][first[0] + n], change(n, n - 1));
    }
    for (int axis = 1; axis < 3; ++axis) {
      Change greatest = Change::none;
      for (std::int64_t n = 0; n < count && first[axis] > 0; ++n) {
        greatest = std::max(greatest, change(n, n - density.stride[axis]));
      }
      raise_to(planes_[axis][first[axis]], greatest);
    }
    raise_to(greatest_[0], greatest_density);
    raise_to(greatest_[1], greatest_attenuation);
  });
  make_boxes();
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
  std::int64_t optional = 0;
  for (const auto& planes : planes_) {
    all += std::ssize(planes);
    optional += std::ranges::count(planes, Change::density);
  }
  view_.rough = optional * cells_per_face > all && !scoring_.zones_need_density();
  const Change least = view_.rough ? Change::kind : Change::density;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t cells = planes_[axis].size();
    for (std::size_t first = 0, end = 1; end <= cells; ++end) {
      if (end < cells && planes_[axis][end] < least && !scoring_.zones_change(axis, static_cast<std::int64_t>(end)))
        continue;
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
