/* The host of ../c, with its mesh cut into a strip of rows for each rank. */

#include <neutral_mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void check(neutral_status status, const char* message) {
  if (status == NEUTRAL_OK) return;
  fprintf(stderr, "%s\n", message);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

int main(int argc, char** argv) {
  int level, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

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

  const neutral_block strip = {.lower = {0, 20 * rank / ranks, 0}, .upper = {40, 20 * (rank + 1) / ranks, 1}};
  check(neutral_set_communicator(problem, MPI_COMM_WORLD), why);
  check(neutral_set_option(problem, "parallel", "decomposed"), why);
  check(neutral_set_block(problem, &strip), why);

  neutral_solver* solver = neutral_solver_create();
  why = neutral_solver_message(solver);
  check(neutral_solver_init(solver, problem), why);
  neutral_problem_destroy(problem);

  /* The arrays hold this rank's strip alone, and its ghost cells. */
  const size_t size = (size_t)(strip.upper[1] - strip.lower[1] + 4) * 44;
  const neutral_layout layout = {.ghosts = 2};
  double* density = malloc(size * sizeof(double));
  double* heat = calloc(size, sizeof(double));
  for (int step = 0; step < 5; ++step) {
    for (size_t cell = 0; cell < size; ++cell) density[cell] = 1700.0 / (1.0 + heat[cell] / 7e7);
    check(neutral_set_density(solver, density, &layout), why);
    check(neutral_advance(solver, 2e-8, NULL), why);
    check(neutral_add_energy_deposition(solver, heat, &layout, 1.602176634e-19, NEUTRAL_PER_MASS), why);
  }

  neutral_totals totals;
  check(neutral_get_totals(solver, NEUTRAL_RUN, &totals), why);
  if (rank == 0) printf("deposited %.8E eV\n", totals.energy_deposition.mean);
  free(density);
  free(heat);
  neutral_solver_destroy(solver);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
