/* The C interface, in C99. Units are metres, seconds, kg/m^3 and eV. Numbering starts at 0.
 *
 * Start each struct from zeros, as designated initialisers do: a member that is 0 or NULL is not given. Calls copy what
 * they are given. A call that fails changes nothing, and leaves a message in its handle. */

#ifndef NEUTRAL_H
#define NEUTRAL_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int neutral_status;
enum {
  NEUTRAL_OK,
  NEUTRAL_BAD_INPUT, /* a value breaks a rule */
  NEUTRAL_FAILED,    /* a step could not be finished, or a file could not be written */
  NEUTRAL_CANCELLED, /* the monitor stopped the step */
  NEUTRAL_OUT_OF_MEMORY,
  NEUTRAL_BUSY /* another call on this handle is under way; the message is left to that call */
};

/* Releases a result that a call has allocated. */
void neutral_free(void* result);

/* ---- A problem, with the options for solving it. Most of its rules are checked by neutral_solver_init(). */

typedef struct neutral_problem neutral_problem;

/* Gives NULL if there is no memory. */
neutral_problem* neutral_problem_create(void);
void neutral_problem_destroy(neutral_problem* problem);
/* Why the last call that failed did so. The address is the same for the handle's whole life. */
const char* neutral_problem_message(const neutral_problem* problem);

/* Equal cells between `from` and `to`, or cells + 1 rising `edges`. */
typedef struct neutral_axis {
  double from, to;
  int64_t cells;
  const double* edges;
} neutral_axis;

/* Without z it is a prism infinite in z, and volumes are per metre of depth. */
typedef struct neutral_mesh {
  neutral_axis x, y, z;
} neutral_mesh;

neutral_status neutral_set_mesh(neutral_problem* problem, const neutral_mesh* mesh);
/* `faces` is a list such as "x_min y_max", and `boundary` is "vacuum" (the default) or "reflective". */
neutral_status neutral_set_boundary(neutral_problem* problem, const char* faces, const char* boundary);

/* A function of energy, linear between its points. */
typedef struct neutral_table {
  int64_t points;
  const double* energy_ev;
  const double* values;
} neutral_table;

/* A nucleus at rest that scatters elastically. Each cross section, in barns, is a constant or a table. */
typedef struct neutral_component {
  double atoms;      /* in proportion to the other components; a lone one needs none */
  double mass_ratio; /* in neutron masses */
  double scatter, capture;
  neutral_table scatter_table, capture_table;
} neutral_component;

/* Has components or, without any, scatters isotropically with no change of energy. See also neutral_io.h. */
typedef struct neutral_material {
  const char* name;
  const neutral_component* components;
  int64_t component_count;
  struct {
    double scatter, absorb; /* m^2/kg */
  } one_speed;
  bool mixes; /* it may share a cell, and has a deposit of its own */
} neutral_material;

neutral_status neutral_add_material(neutral_problem* problem, const neutral_material* material);

/* Fills the cells whose centres lie in a box, a sphere or a cylinder. Later regions overwrite earlier ones. */
typedef struct neutral_region {
  const char* material; /* a name, or "void" */
  double density;
  double lower[3], upper[3];
  struct {
    double centre[3], radius;
  } sphere;
  struct {
    double centre[3], radius, axis[3], length; /* by default along z, and endless */
  } cylinder;
} neutral_region;

neutral_status neutral_add_region(neutral_problem* problem, const neutral_region* region);

typedef struct neutral_source {
  /* Where: a box, which may be flat or a point. A coordinate that is left out is 0, so with none it is the origin. */
  double lower[3], upper[3];
  bool by_cell; /* in place of a box: it emits what neutral_set_source() gives it, as a rate unless it has `neutrons` */

  /* One of four spectra. */
  double energy;
  struct {
    double a, b;
  } watt;
  struct {
    double mean, sigma;
  } gaussian;
  struct {
    int64_t bins;
    const double* edges;
    const double* probabilities;
  } histogram;

  /* It is isotropic without one of these. */
  double beam[3];
  double cosine[3];

  /* A pulse of `neutrons` at `time`, or `rate` neutrons a second from `start` until `stop` (by default, for ever). */
  double neutrons, time;
  double rate, start, stop;
} neutral_source;

neutral_status neutral_add_source(neutral_problem* problem, const neutral_source* source);

/* What each cell scores, as a list such as "energy_deposition fluence mt105". By default it is the first alone, with
 * error bars. Without them, all batches share one mesh. */
neutral_status neutral_set_tallies(neutral_problem* problem, const char* scores, bool cell_errors);

/* A sum over cells or faces, with its own error bars. With no box and no material it is the whole mesh. */
typedef struct neutral_zone {
  const char* name;
  const char* scores; /* a list */
  double lower[3], upper[3];
  const char* material;
  const char* faces; /* a list, for the score "leakage" */
  int64_t groups;
  const double* group_edges; /* groups + 1 energies */
  bool by_nuclide;
  neutral_table response; /* multiplies every score */
} neutral_zone;

neutral_status neutral_add_zone(neutral_problem* problem, const neutral_zone* zone);

/* Sets an option by the name and the text that a deck's [run] table would have: "tracker" and "tiled". */
neutral_status neutral_set_option(neutral_problem* problem, const char* name, const char* value);
neutral_status neutral_set_option_number(neutral_problem* problem, const char* name, double value);
/* On a GPU: the host's cudaStream_t, which must outlive the solver. */
neutral_status neutral_set_stream(neutral_problem* problem, void* stream);

/* The cells [lower, upper) of the whole mesh; z is [0, 1) in 2D. */
typedef struct neutral_block {
  int64_t lower[3], upper[3];
} neutral_block;

/* This rank's cells, where the option "parallel" is "decomposed". By default the mesh is split evenly. */
neutral_status neutral_set_block(neutral_problem* problem, const neutral_block* block);

typedef struct neutral_particle {
  double position[3], direction[3];
  double energy_ev;
  double weight; /* neutrons. Each batch stands for the whole source: divide a sum by the number of batches. */
  int64_t cell[3];
  int64_t batch;
  double wait;          /* seconds until a delayed neutron sets out */
  uint64_t identity[2]; /* the key of its random numbers */
} neutral_particle;

enum { NEUTRAL_EVENT_START, NEUTRAL_EVENT_FACET, NEUTRAL_EVENT_COLLISION, NEUTRAL_EVENT_CENSUS };

/* A particle at its start, or just after an event. */
typedef struct neutral_observation {
  neutral_particle particle;
  int event;
  double elapsed; /* seconds since its first observation in this step */
  bool last;      /* it leaked, died or reached census */
} neutral_observation;

/* Sees every event, one history after another. It implies the tracker "histories", on one CPU thread. */
typedef void (*neutral_observer)(const neutral_observation* observation, void* context);
neutral_status neutral_set_observer(neutral_problem* problem, neutral_observer observer, void* context);

/* The whole mesh. Its edges belong to the handle, and last until the mesh is changed. */
neutral_status neutral_get_problem_mesh(neutral_problem* problem, neutral_mesh* mesh);
/* The number by which neutral_set_materials() knows a material. They count up in the order of adding. */
neutral_status neutral_get_material_number(neutral_problem* problem, const char* name, int32_t* number);
/* Allocates the list of what this build and machine offer for "tracker", "lookup", "simd" or "device". */
neutral_status neutral_get_choices(neutral_problem* problem, const char* option, char** choices);

/* Estimates of a solver's peak. Those of the device are 0 on a CPU. */
typedef struct neutral_plan {
  double memory_bytes, device_memory_bytes, device_memory_limit_bytes;
} neutral_plan;

/* Checks the problem, for finite steps or for a steady solve, and allocates nothing for its cells. */
neutral_status neutral_get_plan(neutral_problem* problem, bool steady, neutral_plan* plan);

/* ---- A solver. Solvers share nothing, and each serves one call at a time. */

typedef struct neutral_solver neutral_solver;

neutral_solver* neutral_solver_create(void);
void neutral_solver_destroy(neutral_solver* solver);
const char* neutral_solver_message(const neutral_solver* solver);
/* Starts on a problem, at time 0. The problem may then be changed or destroyed. Several threads may read it at once. */
neutral_status neutral_solver_init(neutral_solver* solver, const neutral_problem* problem);

/* How a host's array holds the cells. NULL in its place means [z][y][x] in host memory, with no ghost cells. Cell
 * (i, j, k) is array[(i + ghosts) * stride[0] + (j + ghosts) * stride[1] + (k + ghosts) * stride[2]], with no z in 2D.
 */
typedef struct neutral_layout {
  int64_t ghosts;    /* layers on each side of the mesh */
  int64_t stride[3]; /* in elements, and of either sign; by default those of [z][y][x] */
  int64_t extent[3]; /* if given, the array's own size along x, y and z, with ghosts, which is then checked */
  bool on_device;    /* it is in the memory of the solver's GPU */
} neutral_layout;

/* What a value is for: a whole cell, each m^3 of it, or each kg in it. */
typedef int neutral_per;
enum { NEUTRAL_PER_CELL, NEUTRAL_PER_VOLUME, NEUTRAL_PER_MASS };

/* Void cells stay void, whatever they are given. */
neutral_status neutral_set_density(neutral_solver* solver, const double* density, const neutral_layout* layout);

/* Each cell's material, by number, and its density. */
typedef struct neutral_cell_materials {
  const int32_t* material;
  const double* density;
  const neutral_layout* material_layout;
  const neutral_layout* density_layout;
  int32_t first; /* the number that the array gives the first material; one less is void */
} neutral_cell_materials;

neutral_status neutral_set_materials(neutral_solver* solver, const neutral_cell_materials* cells);

/* One material of mixed cells: its share of each cell's volume, and its own density there. */
typedef struct neutral_part {
  const char* material;
  const double* fraction;
  const double* density;
  const neutral_layout* fraction_layout;
  const neutral_layout* density_layout;
} neutral_part;

/* A cell's fractions add up to at most 1, and the rest of it is void. */
neutral_status neutral_set_mixture(neutral_solver* solver, const neutral_part* parts, int64_t count);

/* The strength of a source that is `by_cell`, in neutrons a second, or in neutrons for a pulse. */
neutral_status neutral_set_source(neutral_solver* solver, int64_t source, const double* strength,
                                  const neutral_layout* layout, neutral_per per);

typedef struct neutral_birth {
  double position[3], direction[3];
  double energy_ev;
  double weight; /* neutrons */
  double wait;   /* seconds after the step's start */
} neutral_birth;

/* The host's own particles, which set out in the next step. If that step is undone they wait for the next,
 * unless this is called again: the new ones, which may be none, then replace them. */
neutral_status neutral_add_particles(neutral_solver* solver, const neutral_birth* births, int64_t count);

/* A mean over batches. With one batch its standard error is NaN. */
typedef struct neutral_estimate {
  double mean, std_err;
} neutral_estimate;

typedef struct neutral_totals {
  neutral_estimate energy_deposition;  /* eV */
  neutral_estimate track_length;       /* m */
  neutral_estimate absorption;         /* neutrons */
  neutral_estimate leakage;            /* neutrons */
  neutral_estimate leakage_by_face[6]; /* x_min, x_max, y_min, ... */
} neutral_totals;

/* end = start + born + collisions + games - leaked - cutoff, to rounding. */
typedef struct neutral_ledger {
  double start, born, collisions, leaked, cutoff, games, end;
} neutral_ledger;

typedef struct neutral_report {
  int64_t facets, collisions, alive;
  double seconds;        /* wall time */
  neutral_ledger weight; /* neutrons */
  neutral_ledger energy; /* eV */
  neutral_totals totals;
} neutral_report;

/* Takes a step. With a `dt` of INFINITY it is a steady solve. `report` may be NULL. */
neutral_status neutral_advance(neutral_solver* solver, double dt, neutral_report* report);
/* Takes back the last step, once. The next step then draws the same random numbers. */
neutral_status neutral_undo_step(neutral_solver* solver);

/* Is told the share of each step that is done, on the thread that called. It cancels the step by returning false. */
typedef bool (*neutral_monitor)(double done, void* context);
neutral_status neutral_set_monitor(neutral_solver* solver, neutral_monitor monitor, void* context);

/* Adds the last step's deposit in eV, times `scale`, to the host's array. */
neutral_status neutral_add_energy_deposition(neutral_solver* solver, double* heat, const neutral_layout* layout,
                                             double scale, neutral_per per);
/* The same for the share of one material that mixes, or of all if it is NULL. Per mass is per kg of that material. */
neutral_status neutral_add_material_deposition(neutral_solver* solver, const char* material, double* heat,
                                               const neutral_layout* layout, double scale, neutral_per per);

typedef int neutral_period;
enum { NEUTRAL_LAST_STEP, NEUTRAL_RUN };

/* Arrays in host memory, for a score in each cell. Errors that were not kept are NaN. */
typedef struct neutral_cell_tally {
  double* mean;
  double* std_err; /* may be NULL, with its layout */
  const neutral_layout* mean_layout;
  const neutral_layout* std_err_layout;
} neutral_cell_tally;

neutral_status neutral_get_tally(neutral_solver* solver, const char* score, neutral_period period,
                                 const neutral_cell_tally* tally);
/* The share of the deposit, in eV, of one material that mixes. */
neutral_status neutral_get_material_tally(neutral_solver* solver, const char* material, neutral_period period,
                                          const neutral_cell_tally* tally);

typedef struct neutral_zone_tally {
  neutral_estimate total;
  int64_t nuclides, groups;     /* each 1 unless the zone is split that way */
  const neutral_estimate* bins; /* [nuclide][group] */
  const char* const* names;     /* of the nuclides, or NULL */
} neutral_zone_tally;

/* Allocates one score of a zone, as a single block. */
neutral_status neutral_get_zone_tally(neutral_solver* solver, const char* zone, const char* score,
                                      neutral_period period, neutral_zone_tally** tally);
neutral_status neutral_get_totals(neutral_solver* solver, neutral_period period, neutral_totals* totals);
/* Allocates the particles in flight, and the delayed neutrons that wait. */
neutral_status neutral_get_census(neutral_solver* solver, neutral_particle** particles, int64_t* count);

typedef struct neutral_state {
  double time;
  int64_t steps_taken;
  neutral_mesh mesh;   /* the cells that arrays cover; its edges last until the solver's next init, or its end */
  neutral_block block; /* where they lie in the problem's mesh */
} neutral_state;

/* Any number of threads may ask at once, and so may a monitor. It fails, with no message, before the solver's init. */
neutral_status neutral_get_state(const neutral_solver* solver, neutral_state* state);
/* Allocates an option's text, with "auto" settled. */
neutral_status neutral_get_option(neutral_solver* solver, const char* name, char** value);

/* Allocates a checkpoint: under MPI, this rank's piece. */
neutral_status neutral_checkpoint(neutral_solver* solver, void** bytes, size_t* size);
neutral_status neutral_restart(neutral_solver* solver, const void* bytes, size_t size);
/* One file, also under MPI. A failed write leaves the old file as it was. */
neutral_status neutral_write_checkpoint(neutral_solver* solver, const char* file);
neutral_status neutral_read_checkpoint(neutral_solver* solver, const char* file);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
