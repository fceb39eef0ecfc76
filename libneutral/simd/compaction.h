#pragma once

// Packs of rows in a Columns list, and passes that keep only some of them.

#include <cstdint>

#include "simd/lanes.h"
#include "support/columns.h"

NEUTRAL_TARGET_BEGIN

struct PackRows {
  double* first;
  std::int64_t pitch;

  NEUTRAL_INLINE Pack operator[](int column) const { return Lanes<Pack>::load(first + column * pitch); }
  NEUTRAL_INLINE void set(int column, Pack value) const { store(value, first + column * pitch); }
  /// Writes the chosen lanes as adjacent rows. That may overwrite the rest of the pack, so read a column first.
  NEUTRAL_INLINE void put(int column, MaskOf<Pack> chosen, Pack value) const {
    store_chosen(value, chosen, first + column * pitch);
  }
};

NEUTRAL_INLINE PackRows rows_at(Columns& list, std::int64_t row) { return {list.row(row), list.pitch()}; }

/// The lanes of the pack at `row` that come before `end`.
NEUTRAL_INLINE MaskOf<Pack> lanes_before(std::int64_t row, std::int64_t end) {
  return Lanes<Pack>::iota() < static_cast<double>(end - row);
}

NEUTRAL_TARGET_END
