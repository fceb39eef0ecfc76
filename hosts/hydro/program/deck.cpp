#include "hydro/program/deck.h"

#include <fmt/format.h>

#include <algorithm>

#include "neutral/io/hdf5.h"

namespace neutral::hydro {
namespace {

/// A result's density and energy in a mixed cell would be taken for those of the region's one material.
void refuse_mixed_results(const Mesh& mesh, const io::Regions& regions, const io::Node& value) {
  const std::string dataset = value.at("dataset").text();
  for (const io::Node& material : regions.materials()) {
    const std::string fraction = dataset.substr(0, dataset.rfind('/') + 1) + "fraction_" + material.name();
    io::Value beside = value.value();
    *beside.find("dataset") = fraction;
    try {
      io::InputFiles files;
      const io::CellDataset found(io::Node(beside), io::extents_of(mesh), files);
    } catch (const io::BadInput&) {
      continue;
    }
    value.fail(fmt::format(
        "is from a run of several materials, as {} shows. A run cannot start from that: its cells start unmixed.",
        fraction));
  }
}

}  // namespace

Material read_material(const io::Node& table) {
  const io::Node gamma = table.at("gamma");
  if (io::read_in(gamma, io::Range::finite) <= 1.0) gamma.must_be("above 1");
  const auto stiffness = table.find("p_infinity");
  return {gamma.number(), stiffness ? io::read_in(*stiffness, io::Range::not_negative) : 0.0};
}

Problem read_problem(const Mesh& mesh, const io::Regions& regions, const std::optional<io::Node>& boundary,
                     const io::Node& options) {
  Problem problem{mesh, {}};
  for (const io::Node& table : regions.materials()) {
    if (std::ssize(problem.materials) == most_materials) {
      table.fail(fmt::format("is one material too many. The fluid can have {}.", most_materials));
    }
    // The name becomes that of a dataset, and of a field in XDMF.
    if (std::any_of(table.name().begin(), table.name().end(),
                    [](unsigned char c) { return c < ' ' || c == '/' || c == ':'; })) {
      table.fail("a fluid's name cannot have a slash, a colon or a control character in it.");
    }
    problem.materials.push_back(read_material(table));
  }
  for (const io::Node& region : regions.nodes()) {
    for (const char* key : {"density", "energy", "pressure", "temperature"}) {
      if (const auto value = region.find(key); value && value->is_table()) refuse_mixed_results(mesh, regions, *value);
    }
  }
  for (const auto& [face, kind] : io::read_faces(boundary, mesh)) {
    problem.boundary.at(static_cast<std::size_t>(face)) = static_cast<Boundary>(kind.choice({"reflective", "outflow"}));
  }
  if (const auto courant = options.find("courant")) {
    problem.courant = courant->positive();
    if (problem.courant >= 1.0) courant->must_be("below 1");
  }
  return problem;
}

double read_max_step(const io::Node& options) {
  const auto step = options.find("max_step");
  return step ? io::read_in(*step, io::Range::positive) : infinity;
}

double start_bytes(const Problem& problem) {
  const auto arrays = static_cast<double>(3 + problem.mesh.dimensions() + problem.materials.size());
  return static_cast<double>(problem.mesh.cell_count()) * (arrays * sizeof(double) + 2 * io::Regions::bytes_per_cell);
}

void set_state(Solver& solver, const Problem& problem, const io::Regions& regions, const std::vector<double>& density,
               const std::vector<double>& energy) {
  const Mesh& mesh = problem.mesh;
  const std::vector<std::int32_t> materials = regions.cell_materials();
  for (std::int64_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const auto [gamma, p_infinity] = problem.materials[materials[cell]];
    if (density[cell] * energy[cell] > p_infinity) continue;
    regions.refuse(cell,
                   fmt::format("starts at a pressure of {:g} Pa. Its material needs more than {:g}.",
                               (gamma - 1.0) * density[cell] * energy[cell] - gamma * p_infinity, 0.0 - p_infinity));
  }

  State state{.density = cell_array(density.data(), mesh), .specific_energy = cell_array(energy.data(), mesh)};
  std::array<std::vector<double>, 3> velocity;
  for (int axis = 0; axis < mesh.dimensions() && regions.any_has("velocity"); ++axis) {
    velocity.at(axis) = regions.component("velocity", axis);
    state.velocity.at(axis) = cell_array(velocity.at(axis).data(), mesh);
  }
  std::vector<std::vector<double>> fractions(problem.materials.size() > 1 ? problem.materials.size() : 0);
  for (std::int32_t material = 0; material < std::ssize(fractions); ++material) {
    for (const std::int32_t held : materials) fractions[material].push_back(held == material ? 1.0 : 0.0);
    state.fractions.push_back(cell_array(fractions[material].data(), mesh));
  }
  solver.set_state(state);
}

std::vector<io::CellField> fields_of(const Solver& solver, const Mesh& mesh, const io::Regions& regions) {
  std::vector<io::CellField> fields;
  const auto add = [&](const char* name, const char* units, Quantity quantity) {
    fields.push_back({name, units, [&solver, quantity](CellArray<double> into) { solver.get(quantity, into); }});
  };
  add("density", "kg/m^3", Quantity::density);
  add("velocity_x", "m/s", Quantity::velocity_x);
  add("velocity_y", "m/s", Quantity::velocity_y);
  if (mesh.dimensions() == 3) add("velocity_z", "m/s", Quantity::velocity_z);
  add("pressure", "Pa", Quantity::pressure);
  add("energy", "J/kg", Quantity::specific_energy);
  const std::vector<io::Node>& materials = regions.materials();
  for (std::int64_t n = 0; n < std::ssize(materials) && materials.size() > 1; ++n) {
    fields.push_back({"fraction_" + materials[n].name(), "1",
                      [&solver, n](CellArray<double> into) { solver.get(MaterialQuantity::fraction, n, into); }});
  }
  return fields;
}

}  // namespace neutral::hydro
