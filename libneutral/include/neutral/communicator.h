#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace neutral {

/// All that a solver asks of the ranks that it runs on. neutral/mpi.h makes one from an MPI communicator.
/// Only the thread that called the solver calls it. A failure throws RunError, and the solver is then of no more use.
class Communicator {
 public:
  enum class Reduction { sum, max };

  template <class Byte>
  struct Message {
    int rank;  ///< at the other end
    std::span<Byte> bytes;
  };
  using Send = Message<const std::byte>;
  using Receive = Message<std::byte>;

  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// This rank's place among those on its machine, and how many those are.
  [[nodiscard]] virtual int rank_on_node() const = 0;
  [[nodiscard]] virtual int size_on_node() const = 0;

  /// Collective. Leaves the same bits on every rank.
  virtual void all_reduce(std::span<double> values, Reduction reduction) = 0;
  /// Collective. Both have a number for each rank.
  virtual void all_to_all(std::span<const std::int64_t> sent, std::span<std::int64_t> received) = 0;
  /// Starts all the messages, and then waits for them. Those between two ranks meet in their order, and sizes match.
  virtual void transfer(std::span<const Send> sends, std::span<const Receive> receives) = 0;
};

}  // namespace neutral
