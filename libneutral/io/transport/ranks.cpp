#include "neutral/io/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>

#include "parallel/ranks.h"

namespace neutral::io {

Slab slab_of(const Block& block, const Mesh& mesh) {
  Slab slab;
  for (int axis = mesh.dimensions() - 1; axis >= 0; --axis) {
    slab.first.push_back(block.lower.at(axis));
    slab.extents.push_back(block.upper.at(axis) - block.lower.at(axis));
  }
  return slab;
}

void Ranks::together(const std::function<void()>& work) const {
  // BadInput travels as an InputError that has no key. A rank that has found its own keeps that.
  std::exception_ptr own;
  try {
    core::Ranks(communicator_).together([&] {
      try {
        work();
      } catch (const BadInput& error) {
        own = std::current_exception();
        throw InputError({}, error.what());
      }
    });
  } catch (const InputError& error) {
    if (!error.key().empty()) throw;
    if (own) std::rethrow_exception(own);
    throw BadInput(error.reason());
  }
}

void Ranks::on_first(const std::function<void()>& work) const {
  together([&] {
    if (is_first()) work();
  });
}

double Ranks::max(double value) const {
  core::Ranks(communicator_).max({&value, 1});
  return value;
}

std::uint64_t Ranks::sum(std::uint64_t value) const {
  std::array halves{static_cast<double>(value >> 32U), static_cast<double>(value & 0xffff'ffffU)};
  core::Ranks(communicator_).sum(halves);
  return (static_cast<std::uint64_t>(halves[0]) << 32U) + static_cast<std::uint64_t>(halves[1]);
}

std::int64_t Ranks::sum_before(std::int64_t count) const { return core::Ranks(communicator_).sum_before(count); }

std::string Ranks::text_of_first(const std::string& text) const {
  std::vector<double> letters(sum(is_first() ? text.size() : 0));
  if (is_first()) std::ranges::copy(text, letters.begin());
  core::Ranks(communicator_).sum(letters);
  return {letters.begin(), letters.end()};
}

void Ranks::require_same(const std::string& text, std::string_view what) const {
  if (max(text == text_of_first(text) ? 0.0 : 1.0) == 0.0) return;
  throw BadInput(fmt::format("the ranks differ in {}. All work on one run, so they must be given the same.", what));
}

void Ranks::collect(const Solver& solver, std::span<const double> own,
                    const std::function<void(const Block& block, std::span<const double> values)>& take) const {
  on_first([&] { take(solver.block(), own); });
  if (size() == 1 || solver.options().parallel == Parallel::replicated) return;

  std::vector<double> values;
  const double most = max(static_cast<double>(own.size()));
  on_first([&] { values.resize(static_cast<std::size_t>(most)); });
  Block block = solver.block();
  const auto corners = std::as_writable_bytes(std::span(&block, 1));
  if (!is_first())
    communicator_->transfer(std::array<Communicator::Send, 2>{{{0, corners}, {0, std::as_bytes(own)}}}, {});

  // A failure must not keep the first rank from the messages that wait for it.
  std::exception_ptr failure;
  for (int rank = 1; is_first() && rank < size(); ++rank) {
    communicator_->transfer({}, std::array{Communicator::Receive{rank, corners}});
    std::size_t count = 1;
    for (int axis = 0; axis < 3; ++axis) count *= block.upper.at(axis) - block.lower.at(axis);
    const std::span<double> theirs(values.data(), count);
    communicator_->transfer({}, std::array{Communicator::Receive{rank, std::as_writable_bytes(theirs)}});
    try {
      if (!failure) take(block, theirs);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace neutral::io
