#include "mesh/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace neutral::core {
namespace {

Tile whole(const Mesh& mesh) { return {{0, 0, 0}, mesh.shape()}; }

}  // namespace

void for_each_row(const Team& team, const Tile& box, const std::function<void(const Index3&, std::int64_t)>& visit) {
  constexpr std::int64_t grain = 1 << 17;
  const auto [nx, ny, nz] = box.size;
  const std::int64_t cells = nx * ny * nz;
  team.for_each((cells + grain - 1) / grain, [&, nx = nx, ny = ny](std::int64_t piece, int /*thread*/) {
    const std::int64_t end = std::min(cells, (piece + 1) * grain);
    for (std::int64_t at = piece * grain; at < end;) {
      const std::int64_t count = std::min(nx - at % nx, end - at);
      visit({box.first[0] + at % nx, box.first[1] + at / nx % ny, box.first[2] + at / nx / ny}, count);
      at += count;
    }
  });
}

Cells paint_regions(const Problem& problem, const std::function<std::uint16_t(const std::string&)>& number,
                    const Team& team) {
  const Mesh& mesh = problem.mesh;
  Cells cells{Buffer<double>(mesh.cell_count()), Buffer<std::uint16_t>(mesh.cell_count()), number("void")};
  const auto density = cell_array(cells.density.data(), mesh);
  const auto material = cell_array(cells.material.data(), mesh);
  const auto paint = [&](const Tile& box, const auto& holds, std::uint16_t filling, CellArray<const double> from) {
    for_each_row(team, box, [&](const Index3& first, std::int64_t count) {
      const auto [i0, j, k] = first;
      for (std::int64_t i = i0; i < i0 + count; ++i) {
        if (!holds(Index3{i, j, k})) continue;
        material(i, j, k) = filling;
        density(i, j, k) = held_density(filling == cells.void_material, from(i, j, k));
      }
    });
  };
  const double nothing = 0.0;
  paint(whole(mesh), test_for(Box{}, mesh), cells.void_material, {&nothing, {}});
  for (const Region& region : problem.regions) {
    const auto* values = std::get_if<CellValues>(&region.density);
    const auto from = values != nullptr ? cell_array((*values)->data(), mesh)
                                        : CellArray<const double>{&std::get<double>(region.density), {}};
    std::visit(
        [&](const auto& shape) {
          paint(cells_in(mesh, bounds_of(shape)), test_for(shape, mesh), number(region.material), from);
        },
        region.shape);
  }
  return cells;
}

void refuse_density(const std::string& key, const Index3& cell, double density, std::int64_t bad_cells,
                    const std::string& outcome) {
  const auto [i, j, k] = cell;
  throw InputError(key,
                   fmt::format("cell ({}, {}, {}) has density {} kg/m^3, the first of {} bad cell{}. Density must be "
                               "finite, >= 0 (use 0 for void) and at most {}.{}",
                               i, j, k, density, bad_cells, bad_cells == 1 ? "" : "s", limits::magnitude, outcome));
}

void require_densities(const std::string& key, CellArray<const double> density, const Mesh& mesh, const Team& team,
                       const std::string& outcome) {
  std::mutex mutex;
  std::int64_t bad_cells = 0;
  Index3 first_bad{};  // as (k, j, i), to compare in the order of memory
  for_each_row(team, whole(mesh), [&](const Index3& first, std::int64_t count) {
    std::int64_t bad = 0;
    for (std::int64_t i = first[0]; i < first[0] + count; ++i)
      bad += allowed_density(density(i, first[1], first[2])) ? 0 : 1;
    if (bad == 0) return;
    Index3 cell{first[2], first[1], first[0]};
    while (allowed_density(density(cell[2], cell[1], cell[0]))) ++cell[2];
    const std::scoped_lock lock(mutex);
    if (bad_cells == 0 || cell < first_bad) first_bad = cell;
    bad_cells += bad;
  });
  if (bad_cells == 0) return;
  const auto [k, j, i] = first_bad;
  refuse_density(key, {i, j, k}, density(i, j, k), bad_cells, outcome);
}

void copy_densities(CellArray<const double> density, const Mesh& mesh, const Team& team, Cells& cells) {
  const auto to = cell_array(cells.density.data(), mesh);
  const auto material = cell_array(cells.material.data(), mesh);
  for_each_row(team, whole(mesh), [&](const Index3& first, std::int64_t count) {
    const auto [i0, j, k] = first;
    for (std::int64_t i = i0; i < i0 + count; ++i) {
      to(i, j, k) = held_density(material(i, j, k) == cells.void_material, density(i, j, k));
    }
  });
}

}  // namespace neutral::core
