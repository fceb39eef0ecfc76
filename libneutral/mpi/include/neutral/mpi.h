#pragma once

// Link neutral::mpi for this. The rest of the library knows nothing of MPI.

#include <mpi.h>

#include <memory>

#include "neutral/communicator.h"

namespace neutral {

/// For Options::communicator. Collective. It works on a duplicate of `comm`, so its messages never meet the host's.
/// Solvers that run at the same time need one each.
std::shared_ptr<Communicator> mpi_communicator(MPI_Comm comm);

}  // namespace neutral
