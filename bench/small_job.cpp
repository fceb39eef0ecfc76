// A host's whole step for 1,000 particles on 32 x 32 cells, with the default options. An item is a step.

#include <vector>

#include "neutral/names.h"
#include "neutral/solver.h"
#include "suites.h"

namespace neutral::bench {
namespace {

/// A steady source in a block of graphite, once the census has filled.
void time_steps(benchmark::State& state, Simd simd) {
  constexpr double dt = 1e-8;
  Problem problem;
  problem.mesh.x = problem.mesh.y = even_edges(0.0, 1.0, 32);
  problem.materials.push_back({"graphite", Mixture{{1.0, 12.0, 4.7, 0.004}}});
  problem.regions.push_back({Box{{0.0, 0.0, 0.0}, {1.0, 1.0, 0.0}}, "graphite", 1700.0});
  problem.sources.push_back({.box = {{0.4, 0.4, 0.0}, {0.6, 0.6, 0.0}}, .energy = 14.1e6, .emission = Rate{1e12}});
  Solver solver(problem, {.particles = 1000, .simd = simd});
  const std::vector<double> density(problem.mesh.cell_count(), 1700.0);
  std::vector<double> heat(density.size());
  for (int step = 0; step < 20; ++step) solver.advance(dt);

  double events = 0.0;
  while (state.KeepRunning()) {
    solver.set_density(density);
    const StepReport report = solver.advance(dt);
    solver.add_energy_deposition(heat);
    events += static_cast<double>(report.facets + report.collisions);
  }
  state.SetItemsProcessed(state.iterations());
  state.counters["events"] = benchmark::Counter(events, benchmark::Counter::kAvgIterations);
}

}  // namespace

void add_small_job(Simd simd) {
  add("small_job/" + std::string(name(simd)), [=](benchmark::State& state) {
    time_steps(state, simd);
  })->Unit(benchmark::kMicrosecond);
}

}  // namespace neutral::bench
