// An item is one search, and the interpolation of three cross sections.

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <random>

#include "lookup_kernel.h"
#include "neutral/names.h"
#include "simd/dispatch.h"
#include "suites.h"
#include "support/team.h"

namespace neutral::bench {
namespace {

core::Materials make_materials(const Problem& problem, const std::string& lookup) {
  Options options;
  options.lookup = lookup;
  return {problem, options};
}

/// One table, every interval of which is as likely as any other.
struct OneTable {
  OneTable(std::int64_t points, const std::string& lookup) : OneTable(resample(miniapp_table(), points), lookup) {}
  OneTable(const Table& table, const std::string& lookup)
      : materials(make_materials(
            {.materials = {{"one", Mixture{{1.0, 100.0, table, table}}}}, .regions = {{Box{}, "one", 1.0}}}, lookup)),
        energies(table.energy_ev.size() < 100'000 ? 1 << 15 : 1 << 21) {
    std::mt19937_64 random;
    for (double& energy_ev : energies) {
      const std::size_t at = random() % (table.energy_ev.size() - 1);
      energy_ev = std::lerp(table.energy_ev[at], table.energy_ev[at + 1], core::to_unit(random()));
    }
  }

  core::Materials materials;
  std::vector<double> energies;
};

void time_one_table(benchmark::State& state, Simd simd, std::int64_t points, const std::string& lookup) {
  // A benchmark is called several times, and making a large table takes longer than timing it.
  static std::pair<std::int64_t, std::string> made;
  static std::unique_ptr<OneTable> table;
  if (made != std::pair(points, lookup)) {
    table.reset();
    table = std::make_unique<OneTable>(points, lookup);
    made = {points, lookup};
  }
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(
        core::dispatch(simd, [](auto target) { return look_up_energies<target>(table->materials, table->energies); }));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(table->energies));
}

struct Workload {
  Problem problem = lookup_problem();
  core::Materials materials = make_materials(problem, "hash");

  [[nodiscard]] Found look_up(Simd simd, std::int64_t first, std::int64_t count) const {
    return core::dispatch(simd, [&](auto target) { return look_up_workload<target>(materials, first, count); });
  }

  /// The greatest relative difference from a sum over nuclides, among the first blocks of queries.
  [[nodiscard]] double error(Simd simd) const {
    double worst = 0.0;
    for (std::int64_t first = 0; first < 32 * queries_at_once; first += queries_at_once) {
      Found direct;
      for (std::int64_t n = first; n < first + queries_at_once; ++n) {
        const auto query = core::workload_query(static_cast<double>(n));
        const Found one = sum_over_nuclides(problem, static_cast<int>(query.material), query.energy_ev);
        direct = {direct.scatter + one.scatter, direct.absorb + one.absorb, direct.heating + one.heating};
      }
      const Found found = look_up(simd, first, queries_at_once);
      for (const auto part : {&Found::scatter, &Found::absorb, &Found::heating}) {
        const double difference = std::abs(found.*part / direct.*part - 1.0);
        if (!(difference <= worst)) worst = difference;
        if (std::isnan(worst)) return worst;
      }
    }
    return worst;
  }
};

/// On OpenMP's threads. As in XSBench, making the queries is timed, and making the tables is not.
void time_workload(benchmark::State& state, Simd simd) {
  static const Workload workload;
  const double error = workload.error(simd);
  if (!(error < 1e-10)) state.SkipWithError("the lookups differ from a sum over nuclides");

  constexpr std::int64_t piece = 125 * queries_at_once;
  static_assert(workload_lookups % piece == 0);
  const core::Team team(offer().threads, Schedule::dynamic);
  while (state.KeepRunning()) {
    team.for_each(workload_lookups / piece, [&](std::int64_t n, int /*thread*/) {
      benchmark::DoNotOptimize(workload.look_up(simd, n * piece, piece));
    });
  }
  state.SetItemsProcessed(state.iterations() * workload_lookups);
  state.counters["error"] = error;
  state.counters["points"] = workload.materials.tables().points();
}

}  // namespace

void add_lookups(Simd simd) {
  for (const std::string& lookup : core::lookup_names()) {
    for (const std::int64_t points : {300, 30'000, 3'000'000}) {
      add(fmt::format("lookup/{}/{}/{}", lookup, points, name(simd)),
          [=](benchmark::State& state) { time_one_table(state, simd, points, lookup); });
    }
  }
  add(fmt::format("workload/{}", name(simd)), [=](benchmark::State& state) {
    time_workload(state, simd);
  })->Unit(benchmark::kMillisecond);
}

}  // namespace neutral::bench
