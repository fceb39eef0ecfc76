#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "neutral/io/hdf5.h"
#include "neutral/solver.h"

namespace neutral::io {

/// Where a block's cells lie in an array of the whole mesh.
Slab slab_of(const Block& block, const Mesh& mesh);

/// The ranks that read and run a deck: a communicator's, or one process. All calls but the first three are collective.
class Ranks {
 public:
  explicit Ranks(const Options& options) : communicator_(options.communicator) {}

  [[nodiscard]] bool is_first() const { return !communicator_ || communicator_->rank() == 0; }
  [[nodiscard]] int size() const { return communicator_ ? communicator_->size() : 1; }
  [[nodiscard]] int size_on_node() const { return communicator_ ? communicator_->size_on_node() : 1; }

  /// Runs `work`, which must not communicate. If it throws on any rank, this throws on all, and BadInput stays that.
  void together(const std::function<void()>& work) const;
  /// The same for work that only the first rank does.
  void on_first(const std::function<void()>& work) const;

  [[nodiscard]] double max(double value) const;
  /// Modulo 2^64.
  [[nodiscard]] std::uint64_t sum(std::uint64_t value) const;
  [[nodiscard]] std::int64_t sum_before(std::int64_t count) const;
  [[nodiscard]] std::string text_of_first(const std::string& text) const;
  /// Throws BadInput, which says that the ranks differ in `what`, unless all give the same `text`.
  void require_same(const std::string& text, std::string_view what) const;

  /// Shows the first rank all the values by cell that the ranks of a solver hold, one block at a time.
  void collect(const Solver& solver, std::span<const double> own,
               const std::function<void(const Block& block, std::span<const double> values)>& take) const;

 private:
  std::shared_ptr<Communicator> communicator_;
};

}  // namespace neutral::io
