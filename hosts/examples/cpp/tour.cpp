// What a coupled code asks for beyond density, a step for each.

#include <cstdio>
#include <neutral/neutral.hpp>
#include <vector>

using namespace neutral;

namespace {

void show(const char* label, double value) { std::printf("%s %.16E\n", label, value); }
double deposit(const StepReport& report) { return report.totals.energy_deposition.mean; }

}  // namespace

int main() {
  constexpr int nx = 8;
  constexpr int cells = nx * 4;
  Problem problem;
  problem.mesh.x = even_edges(0.0, 0.4, nx);
  problem.mesh.y = even_edges(0.0, 0.2, cells / nx);
  const Component iron{.mass_ratio = 55.4, .scatter = 3.0, .capture = 0.01};
  const Component carbon{.mass_ratio = 11.9, .scatter = 4.7, .capture = 0.003};
  problem.materials.push_back({.name = "steel", .makeup = Mixture{iron}, .mixes = true});
  problem.materials.push_back({.name = "graphite", .makeup = Mixture{carbon}, .mixes = true});
  problem.sources.push_back({.energy = 14.1e6, .emission = Rate{}, .shape = CellValues{}});
  const Options options{.particles = 2000};
  Solver solver(problem, options);
  double dt = 4e-9;

  // A source by cell: a plasma in the first column.
  std::vector<double> reactions(cells, 0.0);  // in each m^3, each second
  for (int cell = 0; cell < cells; cell += nx) reactions[cell] = 1e20 + 1e18 * cell;
  solver.set_source(0, reactions, Per::volume);

  // One material in each cell: a steel wall behind the plasma.
  std::vector<std::int32_t> material(cells, 0);
  const std::vector<double> steel_density(cells, 7800.0);
  for (int cell = 0; cell < cells; cell += nx) material[cell] = no_material;
  solver.set_materials(material, steel_density);
  show("wall", deposit(solver.advance(dt)));

  // Mixed cells: more steel, and less graphite, with each column.
  std::vector<double> steel(cells);
  std::vector<double> graphite(cells);
  const std::vector<double> graphite_density(cells, 1700.0);
  for (int cell = 0; cell < cells; ++cell) {
    steel[cell] = 0.125 * (cell % nx);
    graphite[cell] = 0.875 - steel[cell];
  }
  const auto on_mesh = [&](const std::vector<double>& values) { return cell_array(values.data(), problem.mesh); };
  const std::vector<Part> parts{{"steel", on_mesh(steel), on_mesh(steel_density)},
                                {"graphite", on_mesh(graphite), on_mesh(graphite_density)}};
  solver.set_mixture(parts);
  solver.advance(dt);
  std::vector<double> steel_heat(cells, 0.0);
  solver.add_energy_deposition("steel", steel_heat, 1.0, Per::mass);
  show("steel", steel_heat[nx + 2]);

  // Particles of the host's own.
  std::vector<Birth> births(64, {.position = {0.2, 0.1, 0.0}, .direction = {1, 0, 0}, .energy_ev = 2.45e6});
  for (Birth& birth : births) birth.weight = 1e8;
  solver.add_particles(births);
  show("born", solver.advance(dt).weight.born);

  // A step that deposits more than the host can take is taken again, at half the length.
  while (deposit(solver.advance(dt)) > 2e15) {
    solver.undo_step();
    dt /= 2;
  }
  show("time", solver.time());

  // A checkpoint, to a file and to memory.
  solver.write_checkpoint("tour.checkpoint");
  const std::vector<std::byte> saved = solver.checkpoint();
  show("unbroken", deposit(solver.advance(dt)));
  solver.restart(saved);
  show("restarted", deposit(solver.advance(dt)));

  Solver later(problem, options);
  later.read_checkpoint("tour.checkpoint");
  show("from the file", deposit(later.advance(dt)));
}
