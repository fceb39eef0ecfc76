#pragma once

// What fills each cell.

#include <cstdint>
#include <functional>
#include <string>

#include "mesh/shapes.h"
#include "neutral/cell_array.h"
#include "neutral/limits.h"
#include "support/buffer.h"
#include "support/team.h"

namespace neutral::core {

/// Arrays in the order [z][y][x].
struct Cells {
  Buffer<double> density;  ///< 0 in void
  Buffer<std::uint16_t> material;
  std::uint16_t void_material = 0;
};

/// Calls visit(first cell, cells) from the team's threads, for pieces of rows along x that cover the box.
void for_each_row(const Team& team, const Tile& box, const std::function<void(const Index3&, std::int64_t)>& visit);

/// Fills the cells from the problem's regions. `number` gives a material's number, and void's.
Cells paint_regions(const Problem& problem, const std::function<std::uint16_t(const std::string&)>& number,
                    const Team& team);

constexpr bool allowed_density(double value) { return value >= 0.0 && value <= limits::magnitude; }

/// What a cell holds when it is given a density. Adding 0 turns -0 into 0.
constexpr double held_density(bool is_void, double given) { return is_void ? 0.0 : given + 0.0; }

inline constexpr const char* previous_field_kept = " The previous field is still in use.";

/// Throws InputError for `key`, about the first of `bad_cells` cells. `outcome` ends its message.
[[noreturn]] void refuse_density(const std::string& key, const Index3& cell, double density, std::int64_t bad_cells,
                                 const std::string& outcome);

/// Throws InputError for `key` if any density is not allowed. `outcome` ends its message.
void require_densities(const std::string& key, CellArray<const double> density, const Mesh& mesh, const Team& team,
                       const std::string& outcome);

void copy_densities(CellArray<const double> density, const Mesh& mesh, const Team& team, Cells& cells);

}  // namespace neutral::core
