#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "neutral/communicator.h"

namespace neutral::core {

/// Thrown to have all ranks begin a step again, after one has made room for it.
struct StartAgain : std::exception {};

/// The ranks that a solver runs on: a communicator's, or one process. All calls from together() on are collective.
class Ranks {
 public:
  explicit Ranks(std::shared_ptr<Communicator> communicator);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Adds words to this rank's errors, after its number.
  void describe(std::string place) { place_ = std::move(place); }

  /// Runs `work`, which must not communicate. If it throws on any rank, this throws on all.
  /// Between two collective calls, all that takes memory must be done in here.
  template <class Work>
  void together(const Work& work) const {
    if (size_ == 1) return work();
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    agree(failure);
  }

  void sum(std::span<double> values) const { reduce(values, Communicator::Reduction::sum); }
  void max(std::span<double> values) const { reduce(values, Communicator::Reduction::max); }
  [[nodiscard]] double sum(double value) const;
  /// Each rank's values, rank after rank.
  [[nodiscard]] std::vector<double> gather(std::span<const double> values) const;
  /// The sum of the lower ranks' counts.
  [[nodiscard]] std::int64_t sum_before(std::int64_t count) const;
  /// Whether all have the same value.
  [[nodiscard]] bool same(double value) const;

  /// Only where there are several.
  [[nodiscard]] Communicator& communicator() const { return *communicator_; }

 private:
  void reduce(std::span<double> values, Communicator::Reduction reduction) const;
  void agree(const std::exception_ptr& failure) const;

  std::shared_ptr<Communicator> communicator_;
  std::string place_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace neutral::core
