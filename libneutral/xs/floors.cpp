#include "xs/floors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "xs/evaluated/reactions.h"
#include "xs/nuclei_view.h"

namespace neutral::core {
namespace {

struct Bounds {
  double least = infinity;
  double greatest = 0.0;

  void add(double value) {
    least = std::min(least, std::max(value, 0.0));
    greatest = std::max(greatest, value);
  }
};

/// The energy at which a slice ends, and the next begins.
double end_of(std::int64_t slice) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(EnergySlices::lowest + slice + 1) << EnergySlices::shift);
}

/// A cross section's bounds in each slice. They are at its points, or at the slice's ends.
std::vector<Bounds> bounds_of(const Table& table) {
  const auto& [energies, barns] = table;
  std::vector<Bounds> bounds(EnergySlices::count);
  std::int64_t slice = 0;
  for (std::size_t n = 0; n <= energies.size(); ++n) {
    const bool beyond = n == energies.size();
    for (; slice + 1 < EnergySlices::count && (beyond || end_of(slice) <= energies[n]); ++slice) {
      const double value = beyond ? barns.back()
                                  : std::lerp(barns[n - 1], barns[n],
                                              (end_of(slice) - energies[n - 1]) / (energies[n] - energies[n - 1]));
      bounds[slice].add(value);
      bounds[slice + 1].add(value);
    }
    if (!beyond) bounds[slice].add(barns[n]);
  }
  return bounds;
}

/// Of elastic and of inelastic scattering, in barns.
std::array<std::vector<Bounds>, 2> bounds_of(const Nuclide& nuclide) {
  const Table elastic = evaluated::cross_section(nuclide, evaluated::mt::elastic);
  std::array bounds{bounds_of(elastic), bounds_of(evaluated::cross_section(nuclide, evaluated::mt::inelastic))};
  if (!nuclide.unresolved) return bounds;
  const std::vector<double>& range = nuclide.unresolved->energy_ev;
  for (std::int64_t slice = EnergySlices::of(range.front()); slice <= EnergySlices::of(range.back()); ++slice) {
    for (std::vector<Bounds>& channel : bounds) channel[slice].least = 0.0;
  }
  return bounds;
}

}  // namespace

void append_floors(const std::vector<Nucleus>& nuclei, std::vector<double>& floors) {
  std::vector<std::array<std::vector<Bounds>, 2>> bounds;
  bounds.reserve(nuclei.size());
  for (const Nucleus& nucleus : nuclei) bounds.push_back(bounds_of(*nucleus.nuclide));
  std::vector<double> doubt(nuclei.size());
  std::vector<std::int32_t> order(nuclei.size());
  for (std::int64_t slice = 0; slice < EnergySlices::count; ++slice) {
    floors.push_back(0.0);
    for (std::size_t n = 0; n < nuclei.size(); ++n) {
      doubt[n] = 0.0;
      for (std::size_t channel = 0; channel < 2; ++channel) {
        const auto [least, greatest] = bounds[n][channel][slice];
        const bool in_row = n == 0 && channel == 0;  // Row::first_elastic is its floor
        floors.push_back(floors.back() + (in_row ? 0.0 : nuclei[n].per_barn * least));
        doubt[n] += nuclei[n].per_barn * (greatest - least);
      }
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t n) { return doubt[n]; });
    floors.insert(floors.end(), order.begin(), order.end());
  }
}

}  // namespace neutral::core
