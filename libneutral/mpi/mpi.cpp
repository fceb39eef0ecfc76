#include "neutral/mpi.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "neutral/error.h"

namespace neutral {
namespace {

/// MPI counts in int, so more than this goes in several calls.
constexpr std::size_t most_at_once = std::size_t{1} << 27;

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw RunError("MPI: " + std::string(text.data(), length));
}

/// Calls visit(data, count) for pieces that cover the values.
template <class T, class Visit>
void for_each_piece(std::span<T> values, const Visit& visit) {
  for (std::size_t at = 0; at < values.size(); at += most_at_once) {
    visit(values.data() + at, static_cast<int>(std::min(most_at_once, values.size() - at)));
  }
}

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

class MpiCommunicator final : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm host) {
    check(MPI_Comm_dup(host, &comm_));
    check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(comm_, &rank_));
    check(MPI_Comm_size(comm_, &size_));
    MPI_Comm node = MPI_COMM_NULL;
    check(MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node));
    check(MPI_Comm_rank(node, &rank_on_node_));
    check(MPI_Comm_size(node, &size_on_node_));
    check(MPI_Comm_free(&node));
    // A rank that ran out of memory in transfer() would leave the others waiting. This is enough for two terabytes.
    requests_.reserve(2 * size_ + (1 << 14));
  }
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;
  /// A host may well end MPI while its solver is still in scope.
  ~MpiCommunicator() override {
    if (mpi_is_running()) MPI_Comm_free(&comm_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int rank_on_node() const override { return rank_on_node_; }
  [[nodiscard]] int size_on_node() const override { return size_on_node_; }

  void all_reduce(std::span<double> values, Reduction reduction) override {
    for_each_piece(values, [&](double* data, int count) {
      check(
          MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_DOUBLE, reduction == Reduction::sum ? MPI_SUM : MPI_MAX, comm_));
    });
  }

  void all_to_all(std::span<const std::int64_t> sent, std::span<std::int64_t> received) override {
    check(MPI_Alltoall(sent.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, comm_));
  }

  void transfer(std::span<const Send> sends, std::span<const Receive> receives) override {
    requests_.clear();
    for (const Receive& message : receives) {
      for_each_piece(message.bytes, [&](std::byte* data, int count) {
        check(MPI_Irecv(data, count, MPI_BYTE, message.rank, 0, comm_, &requests_.emplace_back()));
      });
    }
    for (const Send& message : sends) {
      for_each_piece(message.bytes, [&](const std::byte* data, int count) {
        check(MPI_Isend(data, count, MPI_BYTE, message.rank, 0, comm_, &requests_.emplace_back()));
      });
    }
    check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
  }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_node_ = 0;
  int size_on_node_ = 1;
  std::vector<MPI_Request> requests_;
};

}  // namespace

std::shared_ptr<Communicator> mpi_communicator(MPI_Comm comm) {
  if (!mpi_is_running()) {
    throw InputError("mpi_communicator",
                     "MPI is not running. The host must call MPI_Init first, and MPI_Finalize last.");
  }
  if (comm == MPI_COMM_NULL) {
    throw InputError("mpi_communicator",
                     "the communicator is MPI_COMM_NULL. Only its own ranks may make a solver on it.");
  }
  return std::make_shared<MpiCommunicator>(comm);
}

}  // namespace neutral
