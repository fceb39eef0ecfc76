/* What a coupled code asks for beyond density, a step for each. */

#include <neutral.h>
#include <stdio.h>
#include <stdlib.h>

enum { nx = 8, cells = nx * 4 };

static void check(neutral_status status, const char* message) {
  if (status == NEUTRAL_OK) return;
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

static void show(const char* label, double value) { printf("%s %.16E\n", label, value); }

static neutral_report advance(neutral_solver* solver, double dt) {
  neutral_report report;
  check(neutral_advance(solver, dt, &report), neutral_solver_message(solver));
  return report;
}

static double deposit(neutral_report report) { return report.totals.energy_deposition.mean; }

int main(void) {
  const neutral_mesh mesh = {.x = {.to = 0.4, .cells = nx}, .y = {.to = 0.2, .cells = cells / nx}};
  const neutral_component iron = {.mass_ratio = 55.4, .scatter = 3.0, .capture = 0.01};
  const neutral_component carbon = {.mass_ratio = 11.9, .scatter = 4.7, .capture = 0.003};
  const neutral_material materials[] = {{"steel", &iron, 1, .mixes = true}, {"graphite", &carbon, 1, .mixes = true}};
  neutral_problem* problem = neutral_problem_create();
  const char* why = neutral_problem_message(problem);
  check(neutral_set_mesh(problem, &mesh), why);
  check(neutral_add_material(problem, &materials[0]), why);
  check(neutral_add_material(problem, &materials[1]), why);
  check(neutral_add_source(problem, &(neutral_source){.by_cell = true, .energy = 14.1e6}), why);
  check(neutral_set_option(problem, "particles", "2000"), why);
  neutral_solver* solver = neutral_solver_create();
  why = neutral_solver_message(solver);
  check(neutral_solver_init(solver, problem), why);
  double dt = 4e-9;

  /* A source by cell: a plasma in the first column. */
  double reactions[cells] = {0}; /* in each m^3, each second */
  for (int cell = 0; cell < cells; cell += nx) reactions[cell] = 1e20 + 1e18 * cell;
  check(neutral_set_source(solver, 0, reactions, NULL, NEUTRAL_PER_VOLUME), why);

  /* One material in each cell: a steel wall behind the plasma. */
  int32_t material[cells];
  double steel_density[cells];
  for (int cell = 0; cell < cells; ++cell) {
    material[cell] = cell % nx == 0 ? -1 : 0;
    steel_density[cell] = 7800.0;
  }
  check(neutral_set_materials(solver, &(neutral_cell_materials){.material = material, .density = steel_density}), why);
  show("wall", deposit(advance(solver, dt)));

  /* Mixed cells: more steel, and less graphite, with each column. */
  double steel[cells], graphite[cells], graphite_density[cells];
  for (int cell = 0; cell < cells; ++cell) {
    steel[cell] = 0.125 * (cell % nx);
    graphite[cell] = 0.875 - steel[cell];
    graphite_density[cell] = 1700.0;
  }
  const neutral_part parts[] = {{.material = "steel", .fraction = steel, .density = steel_density},
                                {.material = "graphite", .fraction = graphite, .density = graphite_density}};
  check(neutral_set_mixture(solver, parts, 2), why);
  advance(solver, dt);
  double steel_heat[cells] = {0};
  check(neutral_add_material_deposition(solver, "steel", steel_heat, NULL, 1.0, NEUTRAL_PER_MASS), why);
  show("steel", steel_heat[nx + 2]);

  /* Particles of the host's own. */
  neutral_birth births[64];
  for (int n = 0; n < 64; ++n) {
    births[n] = (neutral_birth){.position = {0.2, 0.1}, .direction = {1, 0, 0}, .energy_ev = 2.45e6, .weight = 1e8};
  }
  check(neutral_add_particles(solver, births, 64), why);
  show("born", advance(solver, dt).weight.born);

  /* A step that deposits more than the host can take is taken again, at half the length. */
  while (deposit(advance(solver, dt)) > 2e15) {
    check(neutral_undo_step(solver), why);
    dt /= 2;
  }
  neutral_state state;
  check(neutral_get_state(solver, &state), why);
  show("time", state.time);

  /* A checkpoint, to a file and to memory. */
  void* saved;
  size_t size;
  check(neutral_write_checkpoint(solver, "tour.checkpoint"), why);
  check(neutral_checkpoint(solver, &saved, &size), why);
  show("unbroken", deposit(advance(solver, dt)));
  check(neutral_restart(solver, saved, size), why);
  neutral_free(saved);
  show("restarted", deposit(advance(solver, dt)));

  check(neutral_solver_init(solver, problem), why);
  check(neutral_read_checkpoint(solver, "tour.checkpoint"), why);
  show("from the file", deposit(advance(solver, dt)));

  neutral_solver_destroy(solver);
  neutral_problem_destroy(problem);
  return EXIT_SUCCESS;
}
