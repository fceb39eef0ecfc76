// A host's whole step for 1,000 particles on 32 x 32 cells, with the default options. An item is a step.

#include "small_job.h"

#include <vector>

#include "neutral/names.h"
#include "neutral/solver.h"
#include "suites.h"

namespace neutral::bench {
namespace {

void time_steps(benchmark::State& state, Simd simd) {
  const Problem problem = graphite_block(2, 32);
  Solver solver(problem, {.particles = 1000, .simd = simd});
  const std::vector<double> density(problem.mesh.cell_count(), graphite_density);
  std::vector<double> heat(density.size());
  for (int step = 0; step < steps_to_fill_census; ++step) solver.advance(graphite_dt);

  double events = 0.0;
  while (state.KeepRunning()) {
    solver.set_density(density);
    const StepReport report = solver.advance(graphite_dt);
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
