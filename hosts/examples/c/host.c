/* A beam of neutrons heats a block of graphite, which expands. */

#include <neutral.h>
#include <stdio.h>
#include <stdlib.h>

static void check(neutral_status status, const char* message) {
  if (status == NEUTRAL_OK) return;
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

int main(void) {
  const neutral_mesh mesh = {.x = {.from = 0.0, .to = 0.4, .cells = 40}, .y = {.from = 0.0, .to = 0.2, .cells = 20}};
  const neutral_component carbon = {.mass_ratio = 11.9, .scatter = 4.7, .capture = 0.003};
  const neutral_material graphite = {.name = "graphite", .components = &carbon, .component_count = 1};
  const neutral_region block = {.material = "graphite", .density = 1700.0, .lower = {0.0, 0.0}, .upper = {0.4, 0.2}};
  const neutral_source beam = {.lower = {0, 0.05}, .upper = {0, 0.15}, .energy = 2e6, .beam = {1, 0, 0}, .rate = 1e26};

  neutral_problem* problem = neutral_problem_create();
  const char* why = neutral_problem_message(problem);
  check(neutral_set_mesh(problem, &mesh), why);
  check(neutral_add_material(problem, &graphite), why);
  check(neutral_add_region(problem, &block), why);
  check(neutral_add_source(problem, &beam), why);
  check(neutral_set_option(problem, "particles", "10000"), why);

  neutral_solver* solver = neutral_solver_create();
  why = neutral_solver_message(solver);
  check(neutral_solver_init(solver, problem), why);
  neutral_problem_destroy(problem);

  /* The host's own arrays, [y][x], with two layers of ghost cells. */
  enum { size = 24 * 44 };
  const neutral_layout layout = {.ghosts = 2};
  const double joules_per_ev = 1.602176634e-19;
  double density[size];    /* kg/m^3 */
  double heat[size] = {0}; /* J/kg */
  for (int cell = 0; cell < size; ++cell) density[cell] = 1700.0;

  for (int step = 0; step < 5; ++step) {
    check(neutral_set_density(solver, density, &layout), why);
    check(neutral_advance(solver, 2e-8, NULL), why);
    check(neutral_add_energy_deposition(solver, heat, &layout, joules_per_ev, NEUTRAL_PER_MASS), why);
    for (int cell = 0; cell < size; ++cell) density[cell] = 1700.0 / (1.0 + heat[cell] / 7e7);
  }

  neutral_totals totals;
  check(neutral_get_totals(solver, NEUTRAL_RUN, &totals), why);
  neutral_solver_destroy(solver);
  double hottest = 0.0;
  for (int cell = 0; cell < size; ++cell) hottest = heat[cell] > hottest ? heat[cell] : hottest;
  printf("deposited %.16E +- %.2E eV\n", totals.energy_deposition.mean, totals.energy_deposition.std_err);
  printf("hottest cell %.16E J/kg\n", hottest);
  return EXIT_SUCCESS;
}
