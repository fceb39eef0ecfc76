#pragma once

// What fills each cell.

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "mesh/grid_view.h"
#include "mesh/shapes.h"
#include "neutral/cell_array.h"
#include "neutral/limits.h"
#include "support/buffer.h"
#include "support/team.h"

namespace neutral::core {

/// The numbers that cells hold for their materials.
struct Numbering {
  static constexpr std::uint16_t unused = 0xFFFF;

  std::vector<std::uint16_t> listed;  ///< for each of Problem::materials
  std::vector<std::uint16_t> mixing;  ///< for each of those that mix
  std::uint16_t void_material = 0;
};

/// Cells in the memory of the host or of a device. Arrays are in the order [z][y][x].
struct CellsView {
  Index3 shape;
  double* density;  ///< 0 in void
  std::uint16_t* material;
  Share* shares;  ///< see MixingView
  const std::uint16_t* listed;
  const std::uint16_t* mixing;
  std::int32_t listed_count;
  std::int32_t parts;
  std::uint16_t void_material;

  [[nodiscard]] constexpr std::uint16_t mixed_material() const { return void_material + 1; }
  [[nodiscard]] constexpr std::int64_t index_of(const Index3& cell) const {
    return cell[0] + shape[0] * (cell[1] + shape[1] * cell[2]);
  }
  /// The kg/m^3 that one of the materials that mix gives a cell; for a `part` of -1, that all do.
  [[nodiscard]] constexpr double density_of(std::int64_t index, int part) const {
    if (part < 0 || material[index] == mixing[part]) return density[index];
    return material[index] == mixed_material() ? density[index] * shares[index * parts + part].mass : 0.0;
  }
  /// Lets flights see these cells, among so many tables of materials.
  void fill(GridView& grid, std::int32_t tables) const {
    grid.density = density;
    grid.material = tables > 1 ? material : nullptr;
    grid.mixing = {parts, mixed_material(), mixing, shares};
  }
};

/// Cells in the memory of the host.
struct Cells {
  Cells(const Mesh& mesh, const Numbering& numbering);

  Buffer<double> density;
  Buffer<std::uint16_t> material;
  Buffer<Share> shares;
  CellsView view;  ///< which also points into the numbering
};

/// The memory that Cells take.
double cells_bytes(const Problem& problem);

/// Calls visit(first cell, cells) from the team's threads, for pieces of rows along x that cover the box.
void for_each_row(const Team& team, const Tile& box, FunctionRef<void(const Index3&, std::int64_t)> visit);

/// Calls visit(cell) from the team's threads.
template <class Visit>
void for_each_cell(const Team& team, const Index3& shape, const Visit& visit) {
  for_each_row(team, {{}, shape}, [&](const Index3& first, std::int64_t count) {
    for (std::int64_t i = first[0]; i < first[0] + count; ++i) visit(Index3{i, first[1], first[2]});
  });
}

template <class T>
constexpr T& at(const CellArray<T>& array, const Index3& cell) {
  return array(cell[0], cell[1], cell[2]);
}

struct BadCells {
  std::int64_t count = 0;
  Index3 first{};  ///< in the order [z][y][x]
};

template <class Allowed>
BadCells find_bad_cells(const Team& team, const Index3& shape, const Allowed& allowed) {
  std::mutex mutex;
  BadCells all;
  for_each_row(team, {{}, shape}, [&](Index3 cell, std::int64_t count) {
    std::int64_t bad = 0;
    for (std::int64_t i = cell[0]; i < cell[0] + count; ++i) bad += allowed(Index3{i, cell[1], cell[2]}) ? 0 : 1;
    if (bad == 0) return;
    while (allowed(cell)) ++cell[0];
    const std::scoped_lock lock(mutex);
    if (all.count == 0 || Index3{cell[2], cell[1], cell[0]} < Index3{all.first[2], all.first[1], all.first[0]}) {
      all.first = cell;
    }
    all.count += bad;
  });
  return all;
}

/// Throws InputError: the first bad cell has `what`, against `rule`.
[[noreturn]] void refuse_cells(const std::string& key, const BadCells& bad, const std::string& what,
                               const std::string& rule);

/// Fills the cells from the problem's regions. It throws InputError for bad densities by cell.
Cells paint_regions(const Problem& problem, const Numbering& numbering, const Team& team);

/// Throws InputError unless there is a value for each cell.
void require_cells(const std::string& key, std::size_t size, const Mesh& mesh);
void require_array(const std::string& key, const void* data);

}  // namespace neutral::core
