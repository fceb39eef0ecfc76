#include "parallel/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "neutral/error.h"

namespace neutral::core {
namespace {

std::int64_t cells_of(const Block& block) { return cell_count(block.shape()); }

std::vector<Block> blocks_of(std::span<const double> all) {
  std::vector<Block> blocks(all.size() / 6);
  for (std::size_t n = 0; n < all.size(); ++n) {
    (n % 6 < 3 ? blocks[n / 6].lower : blocks[n / 6].upper)[n % 3] = static_cast<std::int64_t>(all[n]);
  }
  return blocks;
}

void require_cover(const Index3& shape, const std::vector<Block>& blocks, int rank) {
  constexpr const char* rule = "Together the blocks must hold each cell of the mesh once.";
  std::int64_t cells = 0;
  for (int other = 0; other < std::ssize(blocks); ++other) {
    cells += cells_of(blocks[other]);
    if (const Tile both = overlap(blocks[rank], blocks[other]); other != rank && cell_count(both.size) > 0) {
      throw InputError("run.block", fmt::format("ranks {} and {} both have the cell ({}). {}", rank, other,
                                                fmt::join(both.first, ", "), rule));
    }
  }
  if (cells < cell_count(shape)) {
    throw InputError("run.block",
                     fmt::format("the blocks have {} of the {} cells. {}", cells, cell_count(shape), rule));
  }
}

}  // namespace

Tile overlap(const Block& one, const Block& other) {
  Tile both;
  for (int axis = 0; axis < 3; ++axis) {
    both.first[axis] = std::max(one.lower[axis], other.lower[axis]);
    both.size[axis] = std::max<std::int64_t>(std::min(one.upper[axis], other.upper[axis]) - both.first[axis], 0);
  }
  return both;
}

Block even_block(const Index3& shape, int rank, int ranks) {
  if (ranks > cell_count(shape)) {
    throw InputError("run.parallel", fmt::format("is 'decomposed', but {} ranks cannot each have one of {} cells.",
                                                 ranks, cell_count(shape)));
  }
  Block block{{}, shape};
  while (ranks > 1) {
    const Index3 size = block.shape();
    // Of equal sides the last is cut, which keeps rows along x long.
    const auto axis = 2 - (std::max_element(size.rbegin(), size.rend()) - size.rbegin());
    const std::int64_t layer = cell_count(size) / size[axis];
    const std::int64_t cut =
        std::clamp<std::int64_t>((size[axis] * (ranks / 2) + ranks / 2) / ranks, 1, size[axis] - 1);
    const auto below =
        static_cast<int>(std::clamp<std::int64_t>(ranks / 2, ranks - (size[axis] - cut) * layer, cut * layer));
    if (rank < below) {
      block.upper[axis] = block.lower[axis] + cut;
      ranks = below;
    } else {
      block.lower[axis] += cut;
      rank -= below;
      ranks -= below;
    }
  }
  return block;
}

std::vector<double> gather_corners(const Block& own, const Ranks& ranks) {
  std::array<double, 6> corners{};
  for (int axis = 0; axis < 3; ++axis) {
    corners[axis] = static_cast<double>(own.lower[axis]);
    corners[3 + axis] = static_cast<double>(own.upper[axis]);
  }
  return ranks.gather(corners);
}

Owners::Owners(const Index3& shape, std::span<const double> corners, int own_rank) {
  const std::vector<Block> blocks = blocks_of(corners);
  require_cover(shape, blocks, own_rank);
  words_ = (blocks.size() + 63) / 64;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::int32_t>& slabs = slab_of_cell_[axis];
    slabs.resize(shape[axis] + 1);
    for (const Block& block : blocks) slabs[block.lower[axis]] = slabs[block.upper[axis]] = 1;
    slabs[0] = 0;
    std::partial_sum(slabs.begin(), slabs.end(), slabs.begin());
    ranks_in_slab_[axis].resize(slabs.back() * words_);
    for (std::size_t rank = 0; rank < blocks.size(); ++rank) {
      for (auto slab = slabs[blocks[rank].lower[axis]]; slab < slabs[blocks[rank].upper[axis]]; ++slab) {
        ranks_in_slab_[axis][slab * words_ + rank / 64] |= std::uint64_t{1} << (rank % 64);
      }
    }
  }
}

int Owners::of(const std::array<std::int32_t, 3>& cell) const {
  for (std::size_t word = 0;; ++word) {
    std::uint64_t set = ~std::uint64_t{0};
    for (int axis = 0; axis < 3; ++axis) set &= ranks_in_slab_[axis][slab_of_cell_[axis][cell[axis]] * words_ + word];
    if (set != 0) return static_cast<int>(64 * word) + std::countr_zero(set);
  }
}

}  // namespace neutral::core
