/* everything.toml, by calls in C99. */

#include <neutral_io.h>

bool describe_everything(neutral_problem* problem) {
  const neutral_mesh mesh = {.x = {.from = 0.0, .to = 0.3, .cells = 6},
                             .y = {.cells = 5, .edges = (const double[]){0.0, 0.04, 0.1, 0.15, 0.2, 0.3}},
                             .z = {.from = -0.1, .to = 0.1, .cells = 4}};
  const neutral_table hydrogen = {3, (const double[]){1e-5, 1e4, 2e7}, (const double[]){20, 18, 0.5}};
  const neutral_table oxygen = {2, (const double[]){1e-5, 2e7}, (const double[]){0.01, 0.1}};
  const neutral_component water[] = {{.atoms = 2, .mass_ratio = 1, .scatter_table = hydrogen, .capture = 0.03},
                                     {.atoms = 1, .mass_ratio = 15.9, .scatter = 3.8, .capture_table = oxygen}};
  const neutral_component iron = {.mass_ratio = 55.4, .scatter = 3.0, .capture = 0.2};
  const neutral_material materials[] = {{.name = "water", .components = water, .component_count = 2},
                                        {.name = "iron", .components = &iron, .component_count = 1},
                                        {.name = "grey", .one_speed = {.scatter = 0.02, .absorb = 0.01}}};
  const neutral_region regions[] = {
      {.material = "water", .density = 1000.0, .lower = {0.0, 0.0, -0.1}, .upper = {0.3, 0.2, 0.1}},
      {.material = "iron", .density = 7800.0, .sphere = {{0.1, 0.12, 0.02}, 0.07}},
      {.material = "grey", .density = 500.0, .cylinder = {{0.22, 0.1, 0.03}, 0.04, {0, 1, 0}, 0.12}},
      {.material = "void", .cylinder = {.centre = {0.02, 0.02, 0.0}, .radius = 0.03}}};
  const neutral_source sources[] = {
      {.lower = {0.11, 0.07, 0.01}, .upper = {0.11, 0.07, 0.01}, .energy = 14.1e6, .neutrons = 3.0, .time = 1e-9},
      {.lower = {0, 0, -0.05}, .upper = {0, 0.2, 0.05}, .watt = {0.988e6, 2.249e-6}, .cosine = {1, 0, 0}, .rate = 2e8},
      {.lower = {0.2, 0.25, -0.02},
       .upper = {0.2, 0.25, -0.02},
       .gaussian = {2.45e6, 1e5},
       .beam = {0.1, -1, 0.2},
       .rate = 1e8,
       .start = 2e-9,
       .stop = 1.5e-8},
      {.lower = {0.25, 0.05, 0.06},
       .upper = {0.25, 0.05, 0.06},
       .histogram = {2, (const double[]){1e3, 1e5, 1e6}, (const double[]){1, 3}},
       .neutrons = 2.0}};
  const neutral_zone zones[] = {{.name = "wet",
                                 .scores = "energy_deposition, absorption",
                                 .lower = {0.05, 0.0, -0.1},
                                 .upper = {0.3, 0.15, 0.05},
                                 .material = "water",
                                 .groups = 3,
                                 .group_edges = (const double[]){0.0, 1e4, 1e6, 2e7},
                                 .by_nuclide = true},
                                {.name = "dose",
                                 .scores = "leakage",
                                 .faces = "x_max y_max",
                                 .response = {2, (const double[]){1.0, 2e7}, (const double[]){1.0, 5.0}}}};

  neutral_status failed = neutral_set_boundary(problem, "x_min z_max", "reflective") | neutral_set_mesh(problem, &mesh);
  for (int n = 0; n < 3; ++n) failed |= neutral_add_material(problem, &materials[n]);
  for (int n = 0; n < 4; ++n) failed |= neutral_add_region(problem, &regions[n]);
  for (int n = 0; n < 4; ++n) failed |= neutral_add_source(problem, &sources[n]);
  for (int n = 0; n < 2; ++n) failed |= neutral_add_zone(problem, &zones[n]);
  failed |= neutral_set_tallies(problem, "energy_deposition fluence", true);
  failed |= neutral_set_option_number(problem, "particles", 600);
  failed |= neutral_set_option(problem, "batches", "4");
  failed |= neutral_set_option(problem, "seed", "9007199254740993");
  failed |= neutral_set_option(problem, "rng", "threefry");
  failed |= neutral_set_option_number(problem, "energy_floor", 0.5);
  return !failed;
}
