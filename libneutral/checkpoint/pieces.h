#pragma once

#include <string>
#include <vector>

#include "checkpoint/format.h"

namespace neutral::core::checkpoint {

struct Piece {
  Header header;
  std::span<const std::byte> body;
  std::uint64_t hash;
};

/// Says why a checkpoint is refused, in words that follow its name.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};
[[noreturn]] void refuse_as_damaged(const std::string& how);

/// The pieces that a solver needs, by rank: its own if it is as it was, and otherwise all. Their headers are sound, and
/// are of its problem. Their bodies have not been looked at.
std::vector<Piece> find_pieces(const SolverState& state, std::span<const std::byte> bytes);

/// Whether a piece was written by a rank in the same place as this one.
bool is_own(const SolverState& state, const Header& header);

}  // namespace neutral::core::checkpoint
