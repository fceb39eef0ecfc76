#include <neutral.h>
#include <stdlib.h>

void step_in_c(neutral_solver* solver, const double* density, double* heat, double dt) {
  const neutral_layout layout = {.ghosts = 2};
  if (neutral_set_density(solver, density, &layout) || neutral_advance(solver, dt, NULL) ||
      neutral_add_energy_deposition(solver, heat, &layout, 1.0, NEUTRAL_PER_CELL)) {
    abort();
  }
}
