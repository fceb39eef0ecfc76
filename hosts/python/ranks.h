#pragma once

// Keeps MPI ranks together where the package, and not the library, finds a fault.

#include "conversions.h"
#include "neutral/io/origin.h"
#include "neutral/io/ranks.h"
#ifdef NEUTRAL_WITH_MPI
#include "neutral/mpi.h"
#endif

namespace neutral::python {

inline std::shared_ptr<Communicator> communicator_of(nb::handle fortran_handle) {
  if (fortran_handle.is_none()) return {};
#ifdef NEUTRAL_WITH_MPI
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0)
    throw InputError("comm", "MPI has not been started, or mpi4py uses another MPI than neutral was built with.");
  const auto handle = nb::cast<MPI_Fint>(fortran_handle);
  const nb::gil_scoped_release released;
  return mpi_communicator(MPI_Comm_f2c(handle));
#else
  throw InputError("comm", "neutral was built without MPI. Install MPI's headers, and then neutral again.");
#endif
}

/// What the other ranks are told of an exception of Python's.
inline std::exception_ptr failure_of(const nb::python_error& error) {
  if (!error.matches(PyExc_Exception)) return std::make_exception_ptr(Cancelled());  // such as Ctrl-C
  return std::make_exception_ptr(io::BadInput(text_of(nb::str(error.value()).attr("encode")("utf-8", "replace"))));
}

/// Holds the duplicate of the host's communicator, which the solver shares.
struct Ranks {
  explicit Ranks(nb::handle fortran_handle) : options{.communicator = communicator_of(fortran_handle)} {}

  /// Gives `function` the arguments that `check` returns. If that raises on one rank, this raises on all. No Python
  /// code runs between the two, so Ctrl-C cannot keep a rank from a collective call that the others go on to.
  [[nodiscard]] nb::object call(nb::handle function, nb::handle check) const {
    const io::Ranks ranks(options);
    if (ranks.size() == 1) return function(*check());
    nb::object arguments;
    std::exception_ptr raised;
    std::exception_ptr failure;
    try {
      arguments = check();
    } catch (const nb::python_error& error) {
      raised = std::current_exception();
      failure = failure_of(error);
    }
    try {
      const nb::gil_scoped_release released;
      ranks.together([&] {
        if (failure) std::rethrow_exception(failure);
      });
    } catch (...) {
      if (raised) std::rethrow_exception(raised);
      throw;
    }
    return function(*arguments);
  }

  Options options;
};

}  // namespace neutral::python
