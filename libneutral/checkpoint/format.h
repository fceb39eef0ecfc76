#pragma once

// A checkpoint is one piece from each rank, end to end. A piece is a Header, a body, and the hash of that body. Numbers
// are little-endian, and arrays of cells are those of the piece's block. The body has, in this order:
//
//   the members of Progress;
//   for each source that has a shape: its strength, the sum of its weights, and those;
//   the cells' density, material and shares;
//   StoredTallies::run and StoredTallies::last;
//   the census, as Banked, with cells that count from the block's start;
//   the particles that were added for the next step, as Birth.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "solver/state.h"

namespace neutral::core::checkpoint {

inline constexpr std::uint64_t version = 1;
inline constexpr std::array<char, 8> magic{'n', 'e', 'u', 't', 'r', 'a', 'l', 'C'};

struct Header {
  std::array<char, 8> start;
  std::uint64_t format_version;
  Fingerprint fingerprint;
  std::uint64_t moment;  ///< a hash that tells one checkpoint of a run from another
  std::int64_t rank;
  std::int64_t ranks;
  std::int64_t replicas;  ///< `ranks` if they were replicated, and otherwise 1
  Block block;
  std::int64_t census;
  std::int64_t added;
  std::int64_t added_tried;
  std::int64_t body_bytes;
  std::uint64_t hash;  ///< of the members above
};

// A change to any of these needs a new version, and a way to read the old one.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Header) == 224 && sizeof(Banked) == 120 && sizeof(Birth) == 72 && sizeof(Share) == 16);
static_assert(sum::count == 25);

std::uint64_t hash_of(const Header& header);

/// Calls visit(span) for each member.
template <class AnyProgress, class Visit>
void for_each_member(AnyProgress& progress, const Visit& visit) {
  visit(std::span(&progress.time, 1));
  visit(std::span(&progress.time_rounding, 1));
  visit(std::span(&progress.steps, 1));
  visit(std::span(&progress.added, 1));
  visit(std::span(progress.last_step));
  visit(std::span(progress.run));
  visit(std::span(progress.last_zones));
  visit(std::span(progress.run_zones));
}

/// This rank's piece.
std::int64_t piece_bytes(const SolverState& state);
void save(const SolverState& state, const std::function<void(std::span<const std::byte>)>& write);

/// Collective. `name` is how errors name the checkpoint.
void load(SolverState& state, std::span<const std::byte> pieces, const std::string& name);

}  // namespace neutral::core::checkpoint
