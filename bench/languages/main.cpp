// A host's whole step through each language. They take turns on one solver, so that they share its memory and the
// machine's moods.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "../small_job.h"
#include "c/handles.h"

extern "C" {
using Step = void(neutral_solver* solver, const double* density, double* heat, double dt);
Step step_in_c, step_in_fortran;
}

namespace neutral::bench {
namespace {

constexpr std::int64_t ghosts = 2;

void step_in_cpp(neutral_solver* handle, const double* density, double* heat, double dt) {
  Solver& solver = handle->started();
  solver.set_density(cell_array(density, solver.mesh(), ghosts));
  solver.advance(dt);
  solver.add_energy_deposition(cell_array(heat, solver.mesh(), ghosts));
}

struct Language {
  const char* name;
  Step* step;
  std::vector<double> seconds{};
};

void compare(const char* job, const Problem& problem, std::int64_t particles, int rounds) {
  neutral_solver handle;
  handle.solver.emplace(problem, Options{.particles = particles});
  std::size_t size = 1;
  for (int axis = 0; axis < problem.mesh.dimensions(); ++axis) size *= problem.mesh.shape()[axis] + 2 * ghosts;
  const std::vector<double> density(size, graphite_density);
  std::vector<double> heat(size);
  for (int step = 0; step < steps_to_fill_census; ++step)
    step_in_cpp(&handle, density.data(), heat.data(), graphite_dt);

  std::vector<Language> languages{{"C++", step_in_cpp}, {"C", step_in_c}};
#ifdef NEUTRAL_FORTRAN
  languages.push_back({"Fortran", step_in_fortran});
#endif
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < languages.size(); ++turn) {
      Language& language = languages[(round + turn) % languages.size()];
      const auto start = std::chrono::steady_clock::now();
      language.step(&handle, density.data(), heat.data(), graphite_dt);
      language.seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  for (Language& language : languages) {
    std::ranges::sort(language.seconds);
    const double median = language.seconds[rounds / 2];
    fmt::print("| {} | {} | {:.3f} | {:.3f} |\n", job, language.name, 1e3 * median,
               median / languages[0].seconds[rounds / 2]);
  }
}

}  // namespace
}  // namespace neutral::bench

int main() {  // NOLINT(bugprone-exception-escape): an error should end a benchmark
  using namespace neutral::bench;
  fmt::print("| job | language | median step, ms | against C++ |\n|---|---|---|---|\n");
  compare("1,000 particles, 32^2 cells", graphite_block(2, 32), 1000, 1001);
  compare("100,000 particles, 64^3 cells", graphite_block(3, 64), 100'000, 41);
}
