#pragma once

#include <functional>
#include <memory>

#include "neutral/communicator.h"

namespace neutral::cli {

/// The program's life under a launcher such as mpirun. Without one, MPI is never started, since that takes far longer
/// than a small job does.
class Launch {
 public:
  Launch() = default;
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  /// Waits for all ranks, since a launcher kills the others when one exits with a failure.
  ~Launch();

  /// Calls `body` with all ranks' communicator, or with none. Only the first rank prints. The body should throw on all
  /// ranks or on none: a rank that finds itself alone with a failure reports it, and ends the others.
  void run(const std::function<void(const std::shared_ptr<Communicator>&)>& body);

 private:
  enum class State { no_mpi, together, alone };
  State state_ = State::no_mpi;
};

}  // namespace neutral::cli
