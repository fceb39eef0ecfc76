#pragma once

// Tracks that wait to be scored.

#include <cstdint>

#include "bank/bank.h"
#include "support/columns.h"

namespace neutral::core {

/// The numbers that make up a segment: a straight track through one material.
struct SegmentLayout {
  int dimensions = 2;
  int scores = 1;

  /// Its ends, in cells from the start of the axis. The whole part of each is the cell that holds it.
  [[nodiscard]] static constexpr int from(int axis) { return 2 * axis; }
  [[nodiscard]] static constexpr int to(int axis) { return 2 * axis + 1; }
  /// What is to be spread along it, and what is to be added to its first cell. Deposition is per unit density.
  [[nodiscard]] constexpr int spread(int score) const { return 2 * (dimensions + score); }
  [[nodiscard]] constexpr int lump(int score) const { return spread(score) + 1; }
  [[nodiscard]] constexpr int width() const { return spread(scores); }
};

/// A list of segments is handed on once it has this many, and has room for `segment_room`.
inline constexpr std::int64_t segments_at_once = 256;
inline constexpr std::int64_t segment_room = segments_at_once + 2 * pool_places;

}  // namespace neutral::core
