// The host's communicator from C.

#include "neutral/mpi.h"

#include "c/handles.h"
#include "neutral_mpi.h"

neutral_status neutral_set_communicator(neutral_problem* problem, MPI_Comm comm) {
  return neutral::c::guarded(problem, [&] { problem->options.communicator = neutral::mpi_communicator(comm); });
}

neutral_status neutral_set_fortran_communicator(neutral_problem* problem, MPI_Fint comm) {
  // Outside these times MPI_Comm_f2c ends the process. The call below then says what is wrong.
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return neutral_set_communicator(problem, started != 0 && finished == 0 ? MPI_Comm_f2c(comm) : MPI_COMM_NULL);
}
