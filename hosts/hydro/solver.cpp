#include <fmt/core.h>

#include "fields/exchange.h"
#include "fields/loops.h"
#include "hydro/implementation.h"
#include "hydro/kernels.h"
#include "mesh/shapes.h"
#include "solver/require.h"

namespace neutral::hydro {
namespace {

const Problem& checked(const Problem& problem) {
  core::validate_mesh(problem.mesh);
  if (problem.materials.empty() || std::ssize(problem.materials) > most_materials) {
    throw InputError("materials", fmt::format("has {} entries. It must have from 1 to {}.", problem.materials.size(),
                                              most_materials));
  }
  for (std::size_t m = 0; m < problem.materials.size(); ++m) {
    const Material& material = problem.materials[m];
    if (!(material.gamma > 1.0 && material.gamma <= 1e6)) {
      throw InputError(fmt::format("materials.{}.gamma", m),
                       fmt::format("is {}. It must be > 1, and at most 1e6.", material.gamma));
    }
    core::require_not_negative(fmt::format("materials.{}.p_infinity", m), material.p_infinity);
  }
  if (!(problem.courant > 0.0 && problem.courant < 1.0)) {
    throw InputError("hydro.courant", fmt::format("is {}. It must be > 0 and < 1.", problem.courant));
  }
  return problem;
}

Gas<double> as_gas(const Material& material) {
  const double heat = 1.0 / (material.gamma - 1.0);
  return {heat, heat * material.gamma * material.p_infinity, material.gamma - 1.0};
}

std::vector<Gas<double>> gases_of(const Problem& problem) {
  std::vector<Gas<double>> gases(problem.materials.size());
  std::ranges::transform(problem.materials, gases.begin(), as_gas);
  return gases;
}

Fluid fluid_of(const Problem& problem, const Gas<double>* gases) {
  return {problem.mesh.dimensions(), static_cast<int>(problem.materials.size()), as_gas(problem.materials[0]), gases};
}

}  // namespace

double memory_bytes(const Problem& problem) {
  const Fluid fluid = fluid_of(checked(problem), nullptr);
  const Shape shape = problem.mesh.shape();
  const Index cells = fields::cell_count(shape);
  const Index states = Store::copies * fluid.variables() * Store::pitch_for(shape[0]) * shape[1] * shape[2];
  const Index thinnest = *std::min_element(shape.begin(), shape.begin() + fluid.dimensions);
  const Index faces = 2 * face_values * (cells / thinnest);
  // With a source, and the marks of the cells that have lost their slopes.
  return static_cast<double>(sizeof(double) * (states + 2 * cells + faces));
}

Solver::Implementation::Implementation(const Problem& problem, const Options& options)
    : executor(options),
      grid(executor, problem.mesh),
      gases(executor, gases_of(problem)),
      fluid(fluid_of(problem, gases.data())),
      store(executor, grid.shape(), fluid.variables()),
      sweeper(executor, grid, problem, fluid),
      courant(problem.courant) {}

void Solver::Implementation::require_state(const std::string& call) const {
  if (!has_state) throw InputError(call, "was called before set_state. The fluid needs a state first.");
}

double Solver::Implementation::integral(fields::View<const double> values) const {
  return fields::reduce<fields::Sum>(executor, grid.shape(), Integrate{values, grid.view()})[0];
}

Solver::Solver(const Problem& problem, const Options& options)
    : self_(std::make_unique<Implementation>(checked(problem), options)) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

void Solver::get(Quantity quantity, CellArray<double> into) const {
  const Implementation& self = *self_;
  self.require_state("get");
  const fields::Output output(self.executor, "get", self.grid.shape(), into);
  fields::for_each(self.executor, self.grid.shape(),
                   GetQuantity{self.fluid, self.store.now(), quantity, output.cells()});
  output.finish();
}

void Solver::get(MaterialQuantity quantity, std::int64_t material, CellArray<double> into) const {
  const Implementation& self = *self_;
  self.require_state("get");
  core::require_count("get.material", material, 0, self.fluid.materials - 1);
  const fields::Output output(self.executor, "get", self.grid.shape(), into);
  fields::for_each(
      self.executor, self.grid.shape(),
      GetMaterialQuantity{self.fluid, self.store.now(), quantity, static_cast<int>(material), output.cells()});
  output.finish();
}

Totals Solver::totals() const {
  const Implementation& self = *self_;
  self.require_state("totals");
  const auto total = [&](int variable) { return self.integral(Store::view(self.store.now(), variable)); };
  const auto [internal, kinetic] = fields::reduce<fields::Sum>(
      self.executor, self.grid.shape(), SumEnergies{self.fluid, self.store.now(), self.grid.view()});
  Totals totals{.internal_energy = internal, .kinetic_energy = kinetic};
  for (int axis = 0; axis < self.fluid.dimensions; ++axis) totals.momentum[axis] = total(axis);
  for (int m = 0; m < self.fluid.materials; ++m)
    totals.mass += totals.material_mass.emplace_back(total(self.fluid.mass(m)));
  return totals;
}

double Solver::stable_step() const {
  self_->require_state("stable_step");
  return self_->courant / self_->rate;
}

double Solver::time() const { return self_->time; }
const Options& Solver::options() const { return self_->executor.options(); }

}  // namespace neutral::hydro
