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

/// Finds the rank that holds a cell.
class Owners {
 public:
  /// Collective. Throws InputError unless the ranks' blocks cover the mesh, each cell once.
  Owners(const Index3& shape, const Block& own, const Ranks& ranks);

  [[nodiscard]] int of(const std::array<std::int32_t, 3>& cell) const;

 private:
  // The blocks' faces cut each axis into slabs. A cell's rank is the one bit that its three slabs all have.
  std::size_t words_;
  std::array<std::vector<std::int32_t>, 3> slab_of_cell_;
  std::array<std::vector<std::uint64_t>, 3> ranks_in_slab_;
};

}  // namespace neutral::core
