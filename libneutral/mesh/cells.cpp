#include "mesh/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "mesh/refills.h"

namespace neutral::core {

Cells::Cells(const Mesh& mesh, const Numbering& numbering)
    : density(mesh.cell_count()),
      material(mesh.cell_count()),
      shares(mesh.cell_count() * std::ssize(numbering.mixing)),
      view{mesh.shape(),
           density.data(),
           material.data(),
           shares.data(),
           numbering.listed.data(),
           numbering.mixing.data(),
           static_cast<std::int32_t>(numbering.listed.size()),
           static_cast<std::int32_t>(numbering.mixing.size()),
           numbering.void_material} {}

double cells_bytes(const Problem& problem) {
  const auto parts = std::ranges::count(problem.materials, true, &Material::mixes);
  return static_cast<double>(problem.mesh.cell_count()) * static_cast<double>(10 + parts * std::int64_t{sizeof(Share)});
}

void for_each_row(const Team& team, const Tile& box, FunctionRef<void(const Index3&, std::int64_t)> visit) {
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

void refuse_cells(const std::string& key, const BadCells& bad, const std::string& what, const std::string& rule) {
  const auto [i, j, k] = bad.first;
  throw InputError(key, fmt::format("cell ({}, {}, {}) has {}, the first of {} bad cell{}. {}", i, j, k, what,
                                    bad.count, bad.count == 1 ? "" : "s", rule));
}

void require_cells(const std::string& key, std::size_t size, const Mesh& mesh) {
  if (static_cast<std::int64_t>(size) != mesh.cell_count()) {
    throw InputError(key, fmt::format("the array has {} values, but the mesh has {} cells.", size, mesh.cell_count()));
  }
}

void require_array(const std::string& key, const void* data) {
  if (data == nullptr) throw InputError(key, "the array is null. It needs a value for each cell.");
}

namespace {

/// Many regions may share an array, so `checked` has those that have passed.
CellArray<const double> density_of(const Problem& problem, std::size_t region, const Team& team,
                                   std::set<const void*>& checked) {
  const auto* values = std::get_if<CellValues>(&problem.regions[region].density);
  if (values == nullptr) return {&std::get<double>(problem.regions[region].density), {}};
  const std::string key = fmt::format("regions.{}.density", region);
  require_array(key, values->get());
  require_cells(key, (*values)->size(), problem.mesh);
  const auto density = cell_array((*values)->data(), problem.mesh);
  if (!checked.insert(density.data).second) return density;
  const BadCells bad = find_bad_cells(team, problem.mesh.shape(),
                                      [&](const Index3& cell) { return allowed_density(at(density, cell)); });
  if (bad.count > 0) refuse_density(key, bad, at(density, bad.first), "");
  return density;
}

}  // namespace

Cells paint_regions(const Problem& problem, const Numbering& numbering, const Team& team) {
  const Mesh& mesh = problem.mesh;
  Cells cells(mesh, numbering);
  const auto density = cell_array(cells.density.data(), mesh);
  const auto material = cell_array(cells.material.data(), mesh);
  const auto paint = [&](const Tile& box, const auto& holds, std::uint16_t filling, CellArray<const double> from) {
    for_each_row(team, box, [&](const Index3& first, std::int64_t count) {
      const auto [i0, j, k] = first;
      for (std::int64_t i = i0; i < i0 + count; ++i) {
        if (!holds(Index3{i, j, k})) continue;
        material(i, j, k) = filling;
        density(i, j, k) = held_density(filling == numbering.void_material, from(i, j, k));
      }
    });
  };
  const double nothing = 0.0;
  paint({{}, mesh.shape()}, test_for(Box{}, mesh), numbering.void_material, {&nothing, {}});
  std::map<std::string_view, std::uint16_t> numbers{{"void", numbering.void_material}};
  for (std::size_t n = 0; n < problem.materials.size(); ++n) numbers[problem.materials[n].name] = numbering.listed[n];
  std::set<const void*> checked;
  for (std::size_t n = 0; n < problem.regions.size(); ++n) {
    const auto from = density_of(problem, n, team, checked);
    const std::uint16_t filling = numbers.at(problem.regions[n].material);
    std::visit(
        [&](const auto& shape) { paint(cells_in(mesh, bounds_of(shape)), test_for(shape, mesh), filling, from); },
        problem.regions[n].shape);
  }
  return cells;
}

}  // namespace neutral::core
