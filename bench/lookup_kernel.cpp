#include "lookup_kernel.h"

#include <array>

#include "xs/interpolate.h"

NEUTRAL_TARGET_BEGIN
namespace {

constexpr int lanes = Lanes<Pack>::count;
constexpr std::size_t block = bench::queries_at_once;
using Numbers = std::array<std::int32_t, block>;

/// Looks up a block at a time, as the trackers do.
class Summer {
 public:
  explicit Summer(const Materials& materials) : lookup_(materials.lookup()), tables_(materials.tables().view()) {}

  NEUTRAL_INLINE void add(const Numbers& materials, const double* energy_ev) {
    Numbers rows;
    lookup_.find(materials, {energy_ev, block}, rows);
    for (std::size_t n = 0; n < block; ++n) rows[n] += tables_.first[materials[n]];
    for (std::size_t n = 0; n < block; n += lanes) {
      const auto found = interpolate(tables_, &rows[n], Lanes<Pack>::load(energy_ev + n));
      sums_ = {sums_[0] + found.scatter, sums_[1] + found.absorb, sums_[2] + found.heating};
    }
  }
  [[nodiscard]] NEUTRAL_INLINE bench::Found total() const {
    return {sum_of_lanes(sums_[0]), sum_of_lanes(sums_[1]), sum_of_lanes(sums_[2])};
  }

 private:
  std::array<Pack, 3> sums_{0.0, 0.0, 0.0};
  const Lookup& lookup_;
  TablesView tables_;
};

bench::Found sum_energies(const Materials& one_material, std::span<const double> energy_ev) {
  Summer summer(one_material);
  const Numbers materials{};
  for (std::size_t at = 0; at < energy_ev.size(); at += block) summer.add(materials, &energy_ev[at]);
  return summer.total();
}

bench::Found sum_workload(const Materials& all, std::int64_t first, std::int64_t count) {
  Summer summer(all);
  Numbers materials;
  std::array<double, block> energy_ev;
  for (std::int64_t at = first; at < first + count; at += block) {
    for (std::size_t n = 0; n < block; n += lanes) {
      const auto query = workload_query(Lanes<Pack>::iota() + static_cast<double>(at + n));
      store_whole(query.material, &materials[n]);
      store(query.energy_ev, &energy_ev[n]);
    }
    summer.add(materials, energy_ev.data());
  }
  return summer.total();
}

}  // namespace
NEUTRAL_TARGET_END

namespace neutral::bench {

template <>
Found look_up_energies<Simd::NEUTRAL_SIMD>(const core::Materials& one_material, std::span<const double> energy_ev) {
  return core::sum_energies(one_material, energy_ev);
}

template <>
Found look_up_workload<Simd::NEUTRAL_SIMD>(const core::Materials& materials, std::int64_t first, std::int64_t count) {
  return core::sum_workload(materials, first, count);
}

}  // namespace neutral::bench
