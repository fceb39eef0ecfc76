#pragma once

#include <cstring>
#include <utility>

#include "checkpoint/hash.h"
#include "checkpoint/pieces.h"

namespace neutral::core::checkpoint {

/// From bytes that need not be aligned.
template <class T>
T value_at(const std::byte* values, std::int64_t index) {
  T value;
  std::memcpy(&value, values + index * sizeof(T), sizeof value);
  return value;
}

/// Reads through one piece's body, for a rank that holds the block `own`.
class Reader {
 public:
  Reader(const Piece& piece, const Block& own)
      : rest_(piece.body), theirs_(piece.header.block), own_(own), both_(overlap(theirs_, own)) {
    if (Hash().add(rest_).value() != piece.hash) refuse_as_damaged("a piece fails its checksum");
  }

  /// Passes `count` values of `size` bytes each, and returns where they are.
  const std::byte* skip(std::int64_t count, std::size_t size) {
    if (count < 0 || (size > 0 && static_cast<std::size_t>(count) > rest_.size() / size)) {
      refuse_as_damaged("a piece is too short for its problem");
    }
    return std::exchange(rest_, rest_.subspan(count * size)).data();
  }
  const std::byte* skip_cells(std::size_t size) { return skip(cell_count(theirs_.shape()), size); }

  template <class T>
  void read(std::span<T> values) {
    const std::byte* from = skip(std::ssize(values), sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), from, values.size_bytes());
  }

  /// Copies the cells that both blocks have, of an array with `width` values for each.
  template <class T>
  void read_cells(T* to, std::int64_t width = 1) {
    const std::size_t size = width * sizeof(T);
    const std::byte* from = skip_cells(size);
    for_each_shared_row([&](std::int64_t theirs, std::int64_t own, std::int64_t count) {
      std::memcpy(to + own * width, from + theirs * size, count * size);
    });
  }

  /// Calls visit(their index, own index) for each cell that both blocks have.
  template <class Visit>
  void for_each_shared_cell(const Visit& visit) const {
    for_each_shared_row([&](std::int64_t theirs, std::int64_t own, std::int64_t count) {
      for (std::int64_t n = 0; n < count; ++n) visit(theirs + n, own + n);
    });
  }

 private:
  template <class Visit>
  void for_each_shared_row(const Visit& visit) const {
    const auto index_in = [](const Block& block, const Index3& cell) {
      const Index3 size = block.shape();
      return cell[0] - block.lower[0] + size[0] * (cell[1] - block.lower[1] + size[1] * (cell[2] - block.lower[2]));
    };
    if (both_.size[0] == 0) return;
    for_each_row(both_,
                 [&](const Index3& first) { visit(index_in(theirs_, first), index_in(own_, first), both_.size[0]); });
  }

  std::span<const std::byte> rest_;
  Block theirs_;
  Block own_;
  Tile both_;
};

}  // namespace neutral::core::checkpoint
