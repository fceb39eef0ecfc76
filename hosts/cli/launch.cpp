#include "launch.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "neutral/io/origin.h"
#include "neutral/io/program.h"
#ifdef NEUTRAL_WITH_MPI
#include "neutral/mpi.h"
#endif

namespace neutral::cli {
namespace {

/// Open MPI sets the first of each list; MPICH, its relatives and Slurm's PMI the second; then come PMIx and Cray's
/// PALS.
constexpr std::array rank_variables{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID"};
constexpr std::array size_variables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};

/// The value of the first that is set, or -1.
long number_in(std::span<const char* const> variables) {
  for (const char* variable : variables) {
    if (const char* text = std::getenv(variable)) return std::strtol(text, nullptr, 10);
  }
  return -1;
}

bool is_launched() {
  const char* const wish = std::getenv("NEUTRAL_USE_MPI");
  if (wish == nullptr || *wish == '\0') return number_in(rank_variables) >= 0;
  if (std::string_view(wish) != "0" && std::string_view(wish) != "1") {
    throw io::BadInput(fmt::format(R"(NEUTRAL_USE_MPI is "{}", but must be 0 or 1.)", wish));
  }
  return *wish == '1';
}

/// Each would otherwise run the whole problem, and write the same files.
void refuse_unconnected_ranks(std::string_view cause) {
  if (number_in(size_variables) <= 1 && number_in(rank_variables) <= 0) return;
  // The launcher may kill the others when the first of them exits, so each says why.
  throw io::BadInput(
      fmt::format("was started on several ranks, but {}. For separate runs, set NEUTRAL_USE_MPI=0.", cause));
}

}  // namespace

#ifdef NEUTRAL_WITH_MPI

namespace {

/// Whether all other ranks come here too, or have finished. The solver's messages are on a duplicate of this
/// communicator, so the barrier cannot meet one of them.
bool others_arrive() {
  constexpr double patience_seconds = 60.0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  int arrived = 0;
  for (const io::Stopwatch clock; arrived == 0 && clock.seconds() < patience_seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
  }
  return arrived != 0;
}

}  // namespace

Launch::~Launch() {
  if (state_ == State::no_mpi) return;
  if (state_ == State::alone) MPI_Abort(MPI_COMM_WORLD, io::exit_failed);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

void Launch::run(const std::function<void(const std::shared_ptr<Communicator>&)>& body) {
  if (!is_launched()) return body(nullptr);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  state_ = State::together;
  const std::shared_ptr<Communicator> world = mpi_communicator(MPI_COMM_WORLD);
  if (world->size() == 1) refuse_unconnected_ranks("not by the launcher of the MPI that it was built with");
  io::keep_quiet(world->rank() != 0);
  const auto meet = [this] {
    if (others_arrive()) return;
    state_ = State::alone;
    io::keep_quiet(false);
  };
  try {
    body(world);
  } catch (...) {
    meet();
    throw;
  }
  meet();
}

#else

Launch::~Launch() = default;

void Launch::run(const std::function<void(const std::shared_ptr<Communicator>&)>& body) {
  if (is_launched())
    refuse_unconnected_ranks("was built without MPI. Install MPI's headers, and build with -DNEUTRAL_MPI=ON");
  body(nullptr);
}

#endif

}  // namespace neutral::cli
