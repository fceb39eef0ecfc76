/* MPI, in C99. These calls are in the library neutral::mpi. */

#ifndef NEUTRAL_MPI_H
#define NEUTRAL_MPI_H

#include <mpi.h>

#include "neutral.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Solvers of this problem share their work among the ranks of `comm`, as the option "parallel" says. The call is
 * collective, and duplicates `comm`. Solvers that run at the same time each need a call of their own before init. */
neutral_status neutral_set_communicator(neutral_problem* problem, MPI_Comm comm);
/* The same for a communicator as Fortran numbers it. */
neutral_status neutral_set_fortran_communicator(neutral_problem* problem, MPI_Fint comm);

#ifdef __cplusplus
}
#endif

#endif
