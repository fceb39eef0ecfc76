// Properties of the lookups, the summed tables, the tiles, the layouts and the parcels, tried on random cases.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "bank/bank.h"
#include "bank/parcels.h"
#include "kernels.h"
#include "mesh/tiling.h"
#include "simd/dispatch.h"
#include "support/property.h"
#include "xs/lookups.h"
#include "xs/tables.h"

namespace neutral::test {
namespace {

using namespace core;

/// Long lists come from a seed, which RapidCheck picks: shrinking them item by item would take too long.
class Numbers {
 public:
  double between(double from, double to) { return std::uniform_real_distribution(from, to)(random_); }
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  std::mt19937_64 random_{static_cast<std::uint64_t>(pick(0, 1'000'000))};
};

/// Rising energies: from a wide range, from a narrow one, powers of two, neighbouring doubles, and subnormal ones.
std::vector<double> awkward_energies(Numbers& numbers, int count) {
  const int kinds = pick(1, 31);
  const double centre = std::exp(numbers.between(-10, 17));
  std::vector<double> energies;
  for (double neighbour = centre; std::ssize(energies) < count; neighbour = std::nextafter(neighbour, infinity)) {
    const std::array choices{std::exp(numbers.between(-690, 690)), centre * numbers.between(1, 1.001),
                             std::exp2(std::floor(numbers.between(-20, 25))), neighbour,
                             numbers.between(1e-5, 1) * 1e-308};
    const std::size_t kind = numbers.below(choices.size());
    if ((kinds >> kind & 1) != 0) energies.push_back(choices[kind]);
  }
  std::sort(energies.begin(), energies.end());
  energies.erase(std::unique(energies.begin(), energies.end()), energies.end());
  return energies;
}

/// On a point, just beside one, between two, or beyond all.
double awkward_query(Numbers& numbers, std::span<const double> grid) {
  const double point = grid[numbers.below(grid.size())];
  const std::array choices{point,
                           std::nextafter(point, 0.0),
                           std::nextafter(point, infinity),
                           point * numbers.between(0.5, 2),
                           std::exp(numbers.between(-745, 709)),
                           0.0};
  return choices[numbers.below(choices.size())];
}

void expect_upper_bounds(Numbers& numbers, const std::vector<int>& sizes, int queries) {
  Tables tables;
  for (const int size : sizes) {
    Curve curve(1);
    for (const double energy_ev : awkward_energies(numbers, size)) curve.emplace_back().energy_ev = energy_ev;
    tables.add(curve);
  }
  const Grids grids = tables.grids();
  std::vector<std::int32_t> which(queries);
  std::vector<double> energies(queries);
  std::vector<std::int32_t> expected(queries);
  for (int n = 0; n < queries; ++n) {
    which[n] = static_cast<std::int32_t>(numbers.below(grids.size()));
    energies[n] = awkward_query(numbers, grids[n % 4 == 0 ? numbers.below(grids.size()) : which[n]]);
    const auto grid = grids[which[n]];
    expected[n] = static_cast<std::int32_t>(std::upper_bound(grid.begin(), grid.end(), energies[n]) - grid.begin()) - 1;
  }
  for (const std::string& name : lookup_names()) {
    RC_LOG() << name << '\n';
    std::vector<std::int32_t> found(queries, -1);
    make_lookup({.lookup = name}, grids)->find(which, energies, found);
    RC_ASSERT(found == expected);
  }
  const HashLookup hash(grids);
  for (int n = 0; n < queries; ++n) RC_ASSERT(hash.view().find(tables.view(), which[n], energies[n]) == expected[n]);
}

TEST(Lookups, FindWhatUpperBoundFinds) {
  check_property([] {
    Numbers numbers;
    std::vector<int> sizes(pick(0, 1) == 0 ? 1 : pick(2, 6));
    for (int& size : sizes) size = pick(0, 1) == 0 ? pick(0, 4) : pick(0, 600);
    if (pick(0, 19) == 19) sizes = {250'000};  // too large for the cache, so searched in another way
    expect_upper_bounds(numbers, sizes, pick(0, 700));
  });
}

/// The cross section of a table by its definition. At a step it has the value above.
double barns_at(const Table& table, double energy_ev) {
  const auto& [energies, barns] = table;
  const auto above = std::upper_bound(energies.begin(), energies.end(), energy_ev) - energies.begin();
  if (above == 0 || above == std::ssize(energies)) return above == 0 ? barns.front() : barns.back();
  const double share = (energy_ev - energies[above - 1]) / (energies[above] - energies[above - 1]);
  return std::lerp(barns[above - 1], barns[above], share);
}

/// Values of at most 1 barn. Whole energies make steps, and points that tables share.
Table pick_table(Numbers& numbers) {
  Table table;
  for (int n = pick(1, 40); n > 0; --n) {
    const double energy_ev = numbers.between(0, 30);
    table.energy_ev.push_back(numbers.below(2) == 0 ? std::floor(energy_ev) : energy_ev);
    table.barns.push_back(std::max(numbers.between(-0.3, 1), 0.0));
  }
  std::sort(table.energy_ev.begin(), table.energy_ev.end());
  return table;
}

TEST(SummedCurves, InterpolateAsTheSumOfTheirTablesOnEveryInstructionSet) {
  check_property([] {
    Numbers numbers;
    std::vector<std::pair<Table, std::array<double, 3>>> parts(pick(1, 9));
    std::vector<Curve> curves;
    for (auto& [table, factors] : parts) {
      table = pick_table(numbers);
      for (double& factor : factors) factor = numbers.between(0, 1);
      curves.push_back(make_curve(table, factors[0], factors[1], factors[2]));
    }
    Tables tables;
    tables.add(sum_curves(curves));
    const Grids grids = tables.grids();

    std::vector<double> energies(8 * whole_packs);
    for (double& energy_ev : energies) energy_ev = awkward_query(numbers, grids[0]);
    std::vector<std::int32_t> rows(energies.size());
    BinaryLookup(grids).find(std::vector<std::int32_t>(rows.size()), energies, rows);
    std::vector<std::array<double, 3>> scalar(rows.size());
    kernels_for(Simd::scalar).interpolate(tables.view(), rows, energies, scalar);
    for (std::size_t n = 0; n < rows.size(); ++n) {
      for (int column = 0; column < 3; ++column) {
        double sum = 0.0;
        for (const auto& [table, factors] : parts) sum += factors[column] * barns_at(table, energies[n]);
        RC_ASSERT(std::abs(scalar[n][column] - sum) < 1e-13);
      }
      RC_ASSERT(std::min(scalar[n][0], scalar[n][1]) >= 0.0);
      RC_ASSERT(scalar[n][0] + scalar[n][1] <= tables.greatest_total(0) + 1e-13);
    }
    for (const Simd simd : usable_simd()) {
      std::vector<std::array<double, 3>> found(rows.size());
      kernels_for(simd).interpolate(tables.view(), rows, energies, found);
      RC_ASSERT(found == scalar);
    }
  });
}

TEST(Tiles, HoldEachCellOnceAndFitTheirBudget) {
  check_property([] {
    Mesh mesh;
    const bool solid = pick(0, 1) == 1;
    const bool needle = pick(0, 3) == 0;
    mesh.x.resize(1 + pick(1, needle ? 5000 : 60));
    mesh.y.resize(1 + pick(1, needle ? 3 : 60));
    if (solid) mesh.z.resize(1 + pick(1, needle ? 3 : 20));
    if (pick(0, 1) == 1) mesh.x.swap(solid ? mesh.z : mesh.y);
    const std::int64_t most = pick(1, 5000);
    const std::int64_t whole = most * pick(1, 4);
    const Tiling tiling(mesh, most, whole);
    const TileGrid grid = TileGrid::of(tiling);

    std::vector<int> visits(mesh.cell_count());
    for (std::int64_t number = 0; number < tiling.count(); ++number) {
      const Tile tile = tiling.tile(number);
      double number_by_kernels = 0.0;
      for (int axis = 0; axis < 3; ++axis) {
        RC_ASSERT(std::has_single_bit(static_cast<std::uint64_t>(tiling.side[axis])));
        RC_ASSERT(tile.size[axis] >= 1 && tile.size[axis] <= std::min(tiling.side[axis], Tiling::longest_side));
        const auto last = static_cast<double>(tile.first[axis] + tile.size[axis] - 1);
        number_by_kernels += std::floor(last * grid.inverse_side[axis]) * grid.stride[axis];
      }
      RC_ASSERT(number_by_kernels == static_cast<double>(number));
      RC_ASSERT(tile.size[0] * tile.size[1] * tile.size[2] <= (mesh.cell_count() <= whole ? whole : most));
      for_each_row(tile, [&](const Index3& first) {
        for (std::int64_t i = 0; i < tile.size[0]; ++i) ++visits.at(tiling.index_of(first) + i);
      });
    }
    RC_ASSERT(std::ranges::count(visits, 1) == mesh.cell_count());
    if (mesh.cell_count() <= whole && std::ranges::max(mesh.shape()) <= Tiling::longest_side)
      RC_ASSERT(tiling.count() == 1);
  });
}

TEST(Layouts, GiveEachFieldOfEachParticleThePlaceThatTheirNamesSay) {
  check_property([] {
    const std::int64_t capacity = pick(1, 300);
    const int fields = pick(1, 40);
    Options options;
    options.layout = static_cast<Layout>(pick(0, 2));
    if (options.layout == Layout::aosoa) options.lane_width = pick(0, 1) == 0 ? pick(1, 17) : pick(1, 400);
    const BankView bank = BankView::of(options, capacity, fields);
    if (options.layout == Layout::aos) RC_ASSERT(bank.width == 1);
    if (options.layout == Layout::soa) RC_ASSERT(bank.width >= capacity);
    // A group that is wider than the bank need not be stored whole.
    if (options.lane_width) RC_ASSERT(std::min(bank.width, capacity) == std::min(*options.lane_width, capacity));

    std::vector<int> owners(bank.size(capacity));
    for (std::int64_t particle = 0; particle < capacity; ++particle) {
      RC_ASSERT(bank.offset(particle) == particle / bank.width * bank.width * fields + particle % bank.width);
      for (int name = 0; name < fields; ++name) ++owners.at(bank.offset(particle) + name * bank.width);
    }
    RC_ASSERT(std::ranges::count(owners, 1) == capacity * fields);
  });
}

/// Each particle has its number in the census as its energy.
Census pick_census(std::int64_t batches) {
  Census census;
  double number = 0.0;
  for (std::int32_t batch = 0; batch < batches; ++batch) {
    for (int blocks = pick(0, 3); blocks > 0; --blocks) {
      for (Banked& banked : census.emplace_back(pick(1, 50))) {
        banked.batch = batch;
        banked.fields[field::energy] = number++;
      }
    }
  }
  return census;
}

TEST(Parcels, HandOutEachParticleOnceAndInItsOwnBatch) {
  check_property([] {
    const std::int64_t batches = pick(1, 9);
    std::vector<Births> births;
    std::int64_t born = 0;
    for (std::int32_t batch = 0; batch < batches; ++batch) {
      born += births.emplace_back(Births{batch, false, born, pick(0, 60), 1.0 + batch}).count;
    }
    const Census census = pick_census(batches);
    const std::int64_t most = pick(1, 120);
    Parcels parcels(batches, census, {population(census), births, {}});
    RC_ASSERT(parcels.total() == population(census) + born);

    std::int64_t next_banked = 0;
    std::int64_t next_birth = 0;
    for (std::int32_t batch = 0; !parcels.empty();) {
      RC_ASSERT(parcels.batch() >= batch);
      batch = parcels.batch();
      Parcel parcel = parcels.take(most);
      const std::int64_t before = next_banked + next_birth;
      while (!parcel.banked.empty()) {
        for (const Banked& banked : parcel.banked.take(7)) {
          RC_ASSERT(banked.batch == batch && banked.fields[field::energy] == static_cast<double>(next_banked));
          ++next_banked;
        }
      }
      while (!parcel.births.empty()) {
        const Births some = parcel.births.take(7);
        RC_ASSERT(some.number == next_birth && some.batch == batch && some.weight == 1.0 + batch);
        next_birth += some.count;
      }
      RC_ASSERT(parcel.batch == batch && parcel.size == next_banked + next_birth - before);
      RC_ASSERT(parcel.size >= 1 && parcel.size <= most);
    }
    RC_ASSERT(next_banked == population(census) && next_birth == born);
  });
}

}  // namespace
}  // namespace neutral::test
