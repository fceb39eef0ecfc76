// A beam of neutrons heats a block of graphite, which expands.

#include <algorithm>
#include <cstdio>
#include <neutral/neutral.hpp>
#include <vector>

int main() {
  using namespace neutral;
  Problem problem;
  problem.mesh.x = even_edges(0.0, 0.4, 40);
  problem.mesh.y = even_edges(0.0, 0.2, 20);
  const Component carbon{.mass_ratio = 11.9, .scatter = 4.7, .capture = 0.003};
  problem.materials.push_back({.name = "graphite", .makeup = Mixture{carbon}});
  problem.regions.push_back({.shape = Box{{0.0, 0.0}, {0.4, 0.2}}, .material = "graphite", .density = 1700.0});
  const Box window{{0.0, 0.05}, {0.0, 0.15}};
  problem.sources.push_back({.box = window, .energy = 2e6, .direction = Beam{{1, 0, 0}}, .emission = Rate{1e26}});
  Solver solver(problem, {.particles = 10'000});

  // The host's own arrays, [y][x], with two layers of ghost cells.
  constexpr double joules_per_ev = 1.602176634e-19;
  std::vector<double> density(24 * 44, 1700.0);  // kg/m^3
  std::vector<double> heat(24 * 44, 0.0);        // J/kg

  for (int step = 0; step < 5; ++step) {
    solver.set_density(cell_array(density.data(), problem.mesh, 2));
    solver.advance(2e-8);
    solver.add_energy_deposition(cell_array(heat.data(), problem.mesh, 2), joules_per_ev, Per::mass);
    for (std::size_t cell = 0; cell < heat.size(); ++cell) density[cell] = 1700.0 / (1.0 + heat[cell] / 7e7);
  }

  const Estimate total = solver.totals(Period::run).energy_deposition;
  std::printf("deposited %.16E +- %.2E eV\n", total.mean, total.std_err.value());
  std::printf("hottest cell %.16E J/kg\n", *std::max_element(heat.begin(), heat.end()));
}
