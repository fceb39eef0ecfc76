#include "diffusion/program/deck.h"

#include <fmt/format.h>

#include <algorithm>

#include "fields/array.h"

namespace neutral::diffusion {
namespace {

/// 0 in void.
std::vector<double> by_material(const io::Regions& regions, double (*read)(const io::Node&)) {
  std::vector<double> values;
  for (const io::Node& material : regions.materials()) values.push_back(read(material));
  const std::vector<std::int32_t> materials = regions.cell_materials();
  std::vector<double> cells(materials.size());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (materials[cell] != io::Regions::none) cells[cell] = values[materials[cell]];
  }
  return cells;
}

std::optional<double> zero_if(bool steady) { return steady ? std::optional(0.0) : std::nullopt; }

double heat_capacity_if_given(const io::Node& material) {
  return material.find("heat_capacity") ? read_heat_capacity(material) : 0.0;
}

}  // namespace

Problem read_problem(const Mesh& mesh, const std::optional<io::Node>& boundary) {
  Problem problem{mesh};
  for (const auto& [face, kind] : io::read_faces(boundary, mesh)) {
    if (kind.is("insulated")) continue;
    if (!kind.is_table()) kind.must_be("\"insulated\", or { temperature = ... }");
    kind.allow({"temperature"});
    problem.face_temperature.at(static_cast<std::size_t>(face)) =
        io::read_in(kind.at("temperature"), io::Range::not_negative);
  }
  return problem;
}

Options read_options(const io::Node& options, const io::SimulationDeck& deck) {
  Options result{.device = deck.device, .simd = deck.simd, .threads = deck.threads};
  if (const auto tolerance = options.find("tolerance")) result.tolerance = tolerance->number();
  if (const auto most = options.find("max_iterations")) result.max_iterations = most->count();
  return result;
}

double read_heat_capacity(const io::Node& material) {
  return io::read_in(material.at("heat_capacity"), io::Range::positive);
}

double read_conductivity(const io::Node& material) {
  return io::read_in(material.at("conductivity"), io::Range::not_negative);
}

std::vector<double> cell_capacities(const io::Regions& regions, bool steady) {
  std::vector<double> capacity = by_material(regions, steady ? heat_capacity_if_given : read_heat_capacity);
  const std::vector<double> density = regions.field("density", io::Range::positive, zero_if(steady));
  for (std::size_t cell = 0; cell < capacity.size(); ++cell) capacity[cell] *= density[cell];
  return capacity;
}

std::vector<double> cell_conductivities(const io::Regions& regions) { return by_material(regions, read_conductivity); }

std::vector<double> cell_temperatures(const io::Regions& regions, bool steady) {
  return regions.field("temperature", io::Range::not_negative, zero_if(steady));
}

SinkWatch::SinkWatch(const io::Regions& regions, const Mesh& mesh) {
  if (regions.any_has("heating") && std::ranges::min(regions.field("heating", io::Range::finite, 0.0)) < 0.0) {
    mesh_ = &mesh;
  }
}

void SinkWatch::check(const std::function<void(CellArray<double>)>& get_temperature) const {
  if (mesh_ == nullptr) return;
  constexpr double slack = 1e-6;  // K, for a solver's error in cells that are at 0 K
  std::vector<double> temperature(mesh_->cell_count());
  get_temperature(cell_array(temperature.data(), *mesh_));
  const auto coldest = std::ranges::min_element(temperature);
  if (*coldest >= -slack) return;
  const auto [i, j, k] = fields::cell_numbered(mesh_->shape(), coldest - temperature.begin());
  throw RunError(
      fmt::format("cell ({}, {}, {}) has fallen to {:g} K, below absolute zero. A negative `heating` takes more heat "
                  "than there is.",
                  i, j, k, *coldest));
}

io::Figures face_figures(const Problem& problem, const std::array<double, face_count>& heat, const std::string& units) {
  io::Figures figures{"conducted_in_by_face", "Conducted in, by face", units, {}};
  for (std::size_t face = 0; face < face_count; ++face) {
    if (problem.face_temperature.at(face)) figures.values.emplace_back(name(static_cast<Face>(face)), heat.at(face));
  }
  return figures;
}

}  // namespace neutral::diffusion
