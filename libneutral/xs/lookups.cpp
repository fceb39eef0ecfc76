#include "xs/lookups.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "neutral/error.h"

namespace neutral::core {
namespace {

constexpr std::size_t searches_at_once = 64;
constexpr std::size_t buckets_in_cache = 1 << 20;  ///< with more, it pays to ask for each cache line ahead

/// A binary search of one grid for many energies, a halving at a time.
void search_together(const double* grid, std::int32_t count, std::span<const double> energy_ev,
                     std::span<std::int32_t> at) {
  std::fill(at.begin(), at.end(), 0);
  for (; count > 1; count -= count / 2) {
    for (std::size_t n = 0; n < at.size(); ++n) at[n] = halve(grid, at[n], count / 2, energy_ev[n]);
  }
}

/// Holds a plug-in to its contract, since a wrong interval would read outside the tables or give a wrong answer.
class CheckedLookup final : public Lookup {
 public:
  CheckedLookup(std::string name, const LookupFactory& factory, Grids grids)
      : name_(std::move(name)), grids_(std::move(grids)), lookup_(factory(grids_)) {
    if (!lookup_) throw InputError("run.lookup", fmt::format("the factory of '{}' returned no lookup.", name_));
  }

  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override {
    lookup_->find(grid, energy_ev, interval);
    for (std::size_t n = 0; n < interval.size(); ++n) {
      const auto points = grids_[grid[n]];
      const auto at = static_cast<std::size_t>(interval[n]);
      if (at >= points.size() || points[at] > energy_ev[n] || points.data()[at + 1] <= energy_ev[n]) {
        throw RunError(
            fmt::format("advance: the lookup '{}' put {} eV in interval {} of grid {}, which does not hold it.", name_,
                        energy_ev[n], interval[n], grid[n]));
      }
    }
  }

 private:
  std::string name_;
  Grids grids_;
  std::unique_ptr<Lookup> lookup_;
};

}  // namespace

void BinaryLookup::find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
                        std::span<std::int32_t> interval) const {
  if (grids_.size() == 1) {
    search_together(grids_[0].data(), static_cast<std::int32_t>(grids_[0].size()), energy_ev, interval);
    return;
  }
  for (std::size_t begin = 0; begin < interval.size(); begin += searches_at_once) {
    const std::size_t size = std::min(searches_at_once, interval.size() - begin);
    std::array<std::int32_t, searches_at_once> left;
    std::int32_t longest = 0;
    for (std::size_t n = 0; n < size; ++n) {
      left[n] = static_cast<std::int32_t>(grids_[grid[begin + n]].size());
      longest = std::max(longest, left[n]);
      interval[begin + n] = 0;
    }
    for (; longest > 1; longest -= longest / 2) {
      for (std::size_t n = 0, at = begin; n < size; ++n, ++at) {
        interval[at] = halve(grids_[grid[at]].data(), interval[at], left[n] / 2, energy_ev[at]);
        left[n] -= left[n] / 2;
      }
    }
  }
}

UnionisedLookup::UnionisedLookup(const Grids& grids) : tables_(static_cast<std::int32_t>(grids.size())) {
  for (const auto grid : grids) energies_.insert(energies_.end(), grid.begin(), grid.end());
  std::sort(energies_.begin(), energies_.end());
  energies_.erase(std::unique(energies_.begin(), energies_.end()), energies_.end());
  intervals_.reserve(energies_.size() * grids.size());
  std::vector<std::int32_t> at(grids.size(), 0);
  for (const double energy_ev : energies_) {
    for (std::size_t table = 0; table < grids.size(); ++table) {
      at[table] = halve(grids[table].data(), at[table], 1, energy_ev);
    }
    intervals_.insert(intervals_.end(), at.begin(), at.end());
  }
}

void UnionisedLookup::find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
                           std::span<std::int32_t> interval) const {
  const UnionView all = view();
  search_together(all.energies, all.points, energy_ev, interval);
  for (std::size_t n = 0; n < interval.size(); ++n) interval[n] = all.interval(interval[n], grid[n]);
}

HashLookup::HashLookup(Grids grids) : grids_(std::move(grids)) {
  constexpr int mantissa_bits = 52;
  const auto exponent = [](double energy_ev) { return std::bit_cast<std::uint64_t>(energy_ev) >> mantissa_bits; };
  for (const auto grid : grids_) {
    // An empty octave at each end takes all the energies beyond it.
    const std::uint64_t lowest = grid.size() > 1 ? std::max<std::uint64_t>(exponent(grid[1]), 1) - 1 : 0;
    const std::uint64_t highest = exponent(grid.back()) + 1;
    ranges_.push_back(
        {lowest << mantissa_bits, highest << mantissa_bits, std::ssize(octaves_) - static_cast<std::int64_t>(lowest)});
    std::int32_t at = 0;
    for (std::uint64_t octave = lowest; octave <= highest; ++octave) {
      const auto points = static_cast<std::uint64_t>(std::ranges::upper_bound(grid, octave, {}, exponent) -
                                                     std::ranges::lower_bound(grid, octave, {}, exponent));
      const std::uint64_t count = std::bit_ceil(2 * points);
      const int shift = mantissa_bits - std::countr_zero(count);
      octaves_.push_back({std::ssize(buckets_) - static_cast<std::int64_t>(octave * count), shift});
      for (std::uint64_t bucket = octave * count; bucket < (octave + 1) * count; ++bucket) {
        while (grid.data()[at + 1] <= std::bit_cast<double>(bucket << shift)) ++at;
        buckets_.push_back(at);
      }
    }
    buckets_.push_back(at);
  }
}

void HashLookup::find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
                      std::span<std::int32_t> interval) const {
  const HashView hash = view();
  if (buckets_.size() < buckets_in_cache) {
    const auto two_passes = [&](const auto& range_of, const auto& points_of) {
      for (std::size_t n = 0; n < interval.size(); ++n) interval[n] = *hash.bucket(range_of(n), energy_ev[n]);
      for (std::size_t n = 0; n < interval.size(); ++n) {
        const auto bucket = [&] { return hash.bucket(range_of(n), energy_ev[n]); };
        interval[n] = HashView::search_from(points_of(n), interval[n], bucket, energy_ev[n]);
      }
    };
    if (grids_.size() == 1) {
      two_passes([range = ranges_[0]](std::size_t) { return range; },
                 [points = grids_[0].data()](std::size_t) { return points; });
    } else {
      two_passes([&](std::size_t n) { return ranges_[grid[n]]; },
                 [&](std::size_t n) { return grids_[grid[n]].data(); });
    }
    return;
  }
  for (std::size_t begin = 0; begin < interval.size(); begin += searches_at_once) {
    const std::size_t end = std::min(begin + searches_at_once, interval.size());
    std::array<const std::int32_t*, searches_at_once> buckets;
    for (std::size_t n = begin; n < end; ++n) {
      buckets[n - begin] = hash.bucket(ranges_[grid[n]], energy_ev[n]);
      __builtin_prefetch(buckets[n - begin]);
    }
    for (std::size_t n = begin; n < end; ++n) __builtin_prefetch(grids_[grid[n]].data() + *buckets[n - begin] + 1);
    for (std::size_t n = begin; n < end; ++n) {
      interval[n] = HashView::search(grids_[grid[n]].data(), buckets[n - begin], energy_ev[n]);
    }
  }
}

std::vector<std::string> lookup_names() { return {"binary", "unionised", "hash"}; }

std::unique_ptr<Lookup> make_lookup(const Options& options, const Grids& grids) {
  if (options.lookup == "binary") return std::make_unique<BinaryLookup>(grids);
  if (options.lookup == "unionised") return std::make_unique<UnionisedLookup>(grids);
  if (options.lookup == "hash") return std::make_unique<HashLookup>(grids);
  return std::make_unique<CheckedLookup>(options.lookup, options.plugins.lookups.at(options.lookup), grids);
}

}  // namespace neutral::core
