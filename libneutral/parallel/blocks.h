#pragma once

// How a decomposed mesh is shared among ranks.

#include <array>
#include <cstdint>
#include <vector>

#include "mesh/tiling.h"
#include "parallel/ranks.h"

namespace neutral::core {

/// A rank's block when the mesh is halved, again and again, across its longest side.
Block even_block(const Index3& shape, int rank, int ranks);

/// The cells that two blocks share. There are none if a size is 0.
Tile overlap(const Block& one, const Block& other);

/// Collective. The corners of every rank's block.
std::vector<double> gather_corners(const Block& own, const Ranks& ranks);

/// Finds the rank that holds a cell.
class Owners {
 public:
  /// `corners` are gather_corners()'s. Throws InputError if this rank can tell that the blocks do not cover the mesh,
  /// each cell once.
  Owners(const Index3& shape, std::span<const double> corners, int own_rank);

  [[nodiscard]] int of(const std::array<std::int32_t, 3>& cell) const;

 private:
  // The blocks' faces cut each axis into slabs. A cell's rank is the one bit that its three slabs all have.
  std::size_t words_;
  std::array<std::vector<std::int32_t>, 3> slab_of_cell_;
  std::array<std::vector<std::uint64_t>, 3> ranks_in_slab_;
};

}  // namespace neutral::core
