#include "parallel/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>
#include <numeric>

#include "neutral/error.h"

namespace neutral::core {
namespace {

/// Where ranks fail in different ways, the last of these is reported.
enum class Failure { none, start_again, cancelled, other, run, memory, input };

/// What an exception says, as numbers that a reduction can carry. It takes no memory, which may be what ran out.
class Report {
 public:
  Failure read(const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const StartAgain&) {
      return Failure::start_again;
    } catch (const Cancelled&) {
      return Failure::cancelled;
    } catch (const InputError& error) {
      write(0, error.key());
      write(1, error.reason());
      return Failure::input;
    } catch (const std::bad_alloc&) {
      return Failure::memory;
    } catch (const RunError& error) {
      write(1, error.what());
      return Failure::run;
    } catch (const std::exception& error) {
      write(1, error.what());
    } catch (...) {
      write(1, "an exception of the host's stopped the call.");
    }
    return Failure::other;
  }

  void write(std::size_t part, std::string_view text) {
    std::ranges::transform(text.substr(0, length), &numbers_[part * length],
                           [](char letter) { return static_cast<unsigned char>(letter); });
  }
  [[nodiscard]] std::span<double> numbers() { return numbers_; }
  [[nodiscard]] std::string text(std::size_t part) const {
    std::string text;
    for (std::size_t n = part * length; n < (part + 1) * length && numbers_[n] != 0.0; ++n) {
      text += static_cast<char>(static_cast<unsigned char>(numbers_[n]));
    }
    return text;
  }

 private:
  static constexpr std::size_t length = 1024;

  std::array<double, 3 * length> numbers_{};
};

}  // namespace

Ranks::Ranks(std::shared_ptr<Communicator> communicator) : communicator_(std::move(communicator)) {
  if (!communicator_) return;
  rank_ = communicator_->rank();
  size_ = communicator_->size();
}

void Ranks::reduce(std::span<double> values, Communicator::Reduction reduction) const {
  if (size_ > 1 && !values.empty()) communicator_->all_reduce(values, reduction);
}

double Ranks::sum(double value) const {
  sum({&value, 1});
  return value;
}

std::vector<double> Ranks::gather(std::span<const double> values) const {
  std::vector<double> all;
  together([&] { all.resize(values.size() * size_); });
  std::ranges::copy(values, all.begin() + rank_ * std::ssize(values));
  sum(all);
  return all;
}

std::int64_t Ranks::sum_before(std::int64_t count) const {
  const std::vector<double> counts = gather(std::array{static_cast<double>(count)});
  return static_cast<std::int64_t>(std::reduce(counts.begin(), counts.begin() + rank_));
}

bool Ranks::same(double value) const {
  std::array bounds{value, -value};
  max(bounds);
  return bounds[0] == -bounds[1];
}

void Ranks::agree(const std::exception_ptr& failure) const {
  // The gravest kind wins, and of those the lowest rank.
  double code =
      failure ? static_cast<int>(Report().read(failure)) * static_cast<double>(size_) + (size_ - 1 - rank_) : 0.0;
  max({&code, 1});
  const auto kind = static_cast<Failure>(static_cast<std::int64_t>(code) / size_);
  const auto teller = size_ - 1 - static_cast<int>(static_cast<std::int64_t>(code) % size_);
  if (kind == Failure::none) return;
  if (kind == Failure::start_again) throw StartAgain();
  if (kind == Failure::cancelled) throw Cancelled();
  if (kind == Failure::memory) throw std::bad_alloc();

  Report report;
  if (teller == rank_) {
    report.read(failure);
    report.write(2, place_);
  }
  max(report.numbers());
  const std::string message = fmt::format("{} (Found on rank {}{}.)", report.text(1), teller, report.text(2));
  if (kind == Failure::input) throw InputError(report.text(0), message);
  if (kind == Failure::other && teller == rank_) std::rethrow_exception(failure);  // such as a monitor's own
  throw RunError(message);
}

}  // namespace neutral::core
