// The host in C++ that python_step.py loads, and takes turns with.

#include <chrono>
#include <cstdint>

#include "neutral/solver.h"
#include "small_job.h"

using namespace neutral;

extern "C" Solver* make_solver(int dimensions, int cells, int particles) {
  return new Solver(bench::graphite_block(dimensions, cells), {.particles = particles});
}

extern "C" void free_solver(Solver* solver) { delete solver; }

/// Returns the seconds that it took.
extern "C" double take_step(Solver* solver, const double* density, double* heat) {
  constexpr std::int64_t ghosts = 2;
  const auto start = std::chrono::steady_clock::now();
  solver->set_density(cell_array(density, solver->mesh(), ghosts));
  solver->advance(bench::graphite_dt);
  solver->add_energy_deposition(cell_array(heat, solver->mesh(), ghosts));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
