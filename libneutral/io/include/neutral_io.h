/* Decks and evaluated data, in C99. These calls are in the library neutral::io. */

#ifndef NEUTRAL_IO_H
#define NEUTRAL_IO_H

#include "neutral.h"

/* NOLINTBEGIN(modernize-*): this is C */
#ifdef __cplusplus
extern "C" {
#endif

/* Replaces the problem with that of a TOML or .params deck, whose [run] table is read over the options so far.
 * Each of the `count` overrides is a KEY=VALUE, as --set takes it. Other calls may then add to the problem.
 * A new mesh must have the extents of any datasets that the deck names.
 * Under MPI, set the communicator and the block first, and read the deck on every rank. */
neutral_status neutral_read_deck(neutral_problem* problem, const char* file, const char* const* overrides,
                                 int64_t count);
/* The deck's steps + 1 times, which belong to the handle, and last until it reads another deck. Without a [time] table
 * they are 0 and INFINITY. */
neutral_status neutral_get_time_edges(neutral_problem* problem, const double** edges, int64_t* steps);
/* Allocates what is doubtful in the deck, though not wrong, a line for each. */
neutral_status neutral_get_deck_warnings(neutral_problem* problem, char** warnings);

typedef struct neutral_amount {
  const char* name;
  double amount;
} neutral_amount;

/* Amounts are in proportion to each other, over nuclides and elements. */
typedef struct neutral_evaluated_material {
  const char* name;
  const neutral_amount* nuclides;
  int64_t nuclide_count;
  const neutral_amount* elements;
  int64_t element_count;
  const neutral_amount* enrichment; /* an isotope's share of its element's atoms */
  int64_t enrichment_count;
  bool by_mass;               /* amounts are of mass, not of atoms */
  double temperature;         /* in kelvin; by default 293.6 */
  const char* cross_sections; /* the library's cross_sections.xml; by default the deck's, or OPENMC_CROSS_SECTIONS */
  bool mixes;                 /* it may share a cell, and has a deposit of its own */
} neutral_evaluated_material;

neutral_status neutral_add_evaluated_material(neutral_problem* problem, const neutral_evaluated_material* material);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
