/* A deck through an installed neutral::io, with no C++ compiler. */

#include <math.h>
#include <neutral_io.h>
#include <stdio.h>

int main(void) {
  FILE* file = fopen("deck.toml", "w");
  fputs("mesh = { x = [0, 1], y = [0, 1] }\nsources = [{ point = [0.5, 0.5], energy = 1e6, neutrons = 3 }]\n", file);
  fclose(file);

  neutral_problem* problem = neutral_problem_create();
  neutral_solver* solver = neutral_solver_create();
  neutral_report report;
  if (neutral_read_deck(problem, "deck.toml", NULL, 0) || neutral_solver_init(solver, problem) ||
      neutral_advance(solver, INFINITY, &report)) {
    printf("%s%s\n", neutral_problem_message(problem), neutral_solver_message(solver));
    return 1;
  }
  /* In a void, all leak. */
  printf("%.16E\n", report.totals.leakage.mean);
  return fabs(report.totals.leakage.mean - 3.0) > 1e-9;
}
