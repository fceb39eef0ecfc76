#include "checkpoint/pieces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace neutral::core::checkpoint {
namespace {

/// Takes a piece off the front of `rest`.
Piece next_piece(std::span<const std::byte>& rest, bool is_first) {
  Piece piece{};
  Header& header = piece.header;
  std::copy_n(rest.data(), std::min(rest.size(), sizeof header), reinterpret_cast<std::byte*>(&header));
  if (header.start != magic) {
    if (is_first)
      throw Refusal("is not a checkpoint of the library's. One that the program wrote is for its --restart");
    refuse_as_damaged("other bytes follow a piece");
  }
  if (rest.size() < sizeof header) refuse_as_damaged("it is cut short");
  if (header.format_version != version) {
    throw Refusal(
        fmt::format("has format version {}, and this release reads version {}", header.format_version, version));
  }
  if (header.hash != hash_of(header) || header.body_bytes < 0) refuse_as_damaged("a header fails its checksum");
  rest = rest.subspan(sizeof header);
  if (rest.size() < header.body_bytes + sizeof piece.hash) refuse_as_damaged("it is cut short");
  piece.body = rest.first(header.body_bytes);
  std::memcpy(&piece.hash, &rest[header.body_bytes], sizeof piece.hash);
  rest = rest.subspan(header.body_bytes + sizeof piece.hash);
  return piece;
}

void require_of_problem(const SolverState& state, const Header& header) {
  const auto [theirs, ours] = std::ranges::mismatch(header.fingerprint, state.fingerprint);
  if (theirs != header.fingerprint.end()) {
    throw Refusal(
        fmt::format("is of another problem: it differs in `{}`. Only the number of particles, the steps and "
                    "the options that decide speed may change",
                    fingerprint_parts[theirs - header.fingerprint.begin()]));
  }
  const Tile inside = overlap(header.block, state.setup->whole.block());
  const bool fits =
      cell_count(inside.size) > 0 && inside.first == header.block.lower && inside.size == header.block.shape();
  if (!fits || header.rank < 0 || header.rank >= header.ranks || header.ranks > std::numeric_limits<int>::max() ||
      (header.replicas != 1 && header.replicas != header.ranks)) {
    refuse_as_damaged("a header is not consistent");
  }
}

}  // namespace

void refuse_as_damaged(const std::string& how) { throw Refusal("is damaged: " + how); }

bool is_own(const SolverState& state, const Header& header) {
  return header.rank == state.ranks.rank() && header.ranks == state.ranks.size() &&
         header.replicas == state.setup->shares.ranks && header.block == state.setup->axes.block();
}

std::vector<Piece> find_pieces(const SolverState& state, std::span<const std::byte> bytes) {
  if (bytes.empty()) throw Refusal("is empty");
  std::vector<Piece> pieces;
  while (!bytes.empty()) {
    const Header header = pieces.emplace_back(next_piece(bytes, pieces.empty())).header;
    require_of_problem(state, header);
    if (header.moment != pieces[0].header.moment || header.ranks != pieces[0].header.ranks) {
      throw Refusal("has pieces of different checkpoints");
    }
  }
  for (const Piece& piece : pieces) {
    if (is_own(state, piece.header)) return {piece};
  }
  std::ranges::sort(pieces, {}, [](const Piece& piece) { return piece.header.rank; });
  const std::int64_t ranks = pieces[0].header.ranks;
  const auto is_twice = [](const Piece& one, const Piece& next) { return one.header.rank == next.header.rank; };
  if (std::ssize(pieces) != ranks || std::ranges::adjacent_find(pieces, is_twice) != pieces.end()) {
    throw Refusal(
        fmt::format("was written by {} ranks, and has {} pieces. Unless ranks and blocks are as they were, each "
                    "rank needs every piece, once",
                    ranks, pieces.size()));
  }
  return pieces;
}

}  // namespace neutral::core::checkpoint
