// What the host gives. It is built and checked in the spare states, so bad input changes nothing.

#include <fmt/core.h>

#include <limits>

#include "fields/exchange.h"
#include "fields/loops.h"
#include "hydro/implementation.h"
#include "hydro/kernels.h"
#include "neutral/limits.h"
#include "solver/require.h"

namespace neutral::hydro {
namespace {

using fields::Rule;

constexpr double most = limits::magnitude;
constexpr double slack = 1e-6;  // which lets fractions come in single precision

constexpr Rule density_rule{"density", "kg/m^3", 1.0 / most, most, "Density must be finite and > 0: there is no void."};
constexpr Rule own_density_rule{"density", "kg/m^3", 0.0, most, "A material's density must be finite and >= 0."};
constexpr Rule fraction_rule{"fraction", "", 0.0, 1.0 + slack, "A fraction must be from 0 to 1."};
constexpr Rule sum_rule{"fractions that add up to", "", 1.0 - slack, 1.0 + slack, "They must add up to 1."};
constexpr Rule velocity_rule{"velocity", "m/s", -1e30, 1e30, "Velocity must be finite, and at most 1e30 in size."};
constexpr Rule source_rule{"power density", "W/m^3", -most, most, "It must be finite."};
constexpr Rule margin_rule{"pressure + p_infinity =", "Pa", std::numeric_limits<double>::min(), most,
                           "That must be finite and > 0, and not lost in rounding beside the kinetic energy."};

bool given(const CellArray<const double>& array) { return array.data != nullptr; }

void require_complete(const State& state, const Fluid& fluid) {
  const auto require_one = [](const char* key, bool first, bool second, const char* other) {
    if (first != second) return;
    throw InputError(
        key, fmt::format("is {} {}. Give one of the two.", first ? "given, and so is" : "missing, and so is", other));
  };
  require_one("state.density", given(state.density), !state.material_densities.empty(), "state.material_densities");
  require_one("state.pressure", given(state.pressure), given(state.specific_energy), "state.specific_energy");
  const auto require_each = [&](const char* key, std::size_t count) {
    if (std::cmp_equal(count, fluid.materials)) return;
    throw InputError(key, fmt::format("has {} arrays. It needs one for each material: {}.", count, fluid.materials));
  };
  if (fluid.mixed() || !state.fractions.empty()) require_each("state.fractions", state.fractions.size());
  if (!state.material_densities.empty()) require_each("state.material_densities", state.material_densities.size());
  if (fluid.dimensions == 2 && given(state.velocity[2])) {
    throw InputError("state.velocity.2", "is given, but the mesh is 2D. Its fluid moves only along x and y.");
  }
}

}  // namespace

double Solver::Implementation::survey(const std::string& key, const StateView& state, CellArray<const double> energy,
                                      double scale) const {
  const Survey survey{fluid, state, sweeper.axes(), energy, scale, Store::view(store.spare(1), 0)};
  const double found = fields::reduce<fields::Greatest>(executor, grid.shape(), survey)[0];
  fields::require_cells(executor, key, grid.shape(), store.cells(store.spare(1), 0), margin_rule);
  return found;
}

void Solver::set_state(const State& state) {
  Implementation& self = *self_;
  const Fluid& fluid = self.fluid;
  const Shape& shape = self.grid.shape();
  require_complete(state, fluid);

  std::vector<fields::Input> inputs;
  const auto take = [&](const std::string& key, const CellArray<const double>& array, const Rule& rule) {
    const CellArray<const double> cells = inputs.emplace_back(self.executor, key, shape, array).cells();
    fields::require_cells(self.executor, key, shape, cells, rule);
    return cells;
  };
  const StateView& next = self.store.spare(0);
  PlaceMaterial place{fluid, next, 0, {}, {}};
  if (given(state.density)) place.density = take("state.density", state.density, density_rule);
  for (int& m = place.material; m < fluid.materials; ++m) {
    if (!state.fractions.empty()) {
      place.fraction =
          take(fmt::format("state.fractions.{}", m), state.fractions[m], fluid.mixed() ? fraction_rule : sum_rule);
    }
    if (!given(state.density)) {
      place.density =
          take(fmt::format("state.material_densities.{}", m), state.material_densities[m], own_density_rule);
    }
    fields::for_each(self.executor, shape, place);
  }

  const bool is_pressure = given(state.pressure);
  const std::string thermal_key = is_pressure ? "state.pressure" : "state.specific_energy";
  const fields::Input thermal(self.executor, thermal_key, shape, is_pressure ? state.pressure : state.specific_energy);
  CompleteState complete{fluid, next, self.store.spare(1), {}, thermal.cells(), is_pressure};
  for (int axis = 0; axis < fluid.dimensions; ++axis) {
    if (!given(state.velocity[axis])) continue;
    complete.velocity[axis] = take(fmt::format("state.velocity.{}", axis), state.velocity[axis], velocity_rule);
  }
  fields::for_each(self.executor, shape, complete);
  const auto check = [&](const std::string& key, CompleteState::Check which, const Rule& rule) {
    fields::require_cells(self.executor, key, shape, self.store.cells(complete.checks, which), rule);
  };
  check("state.fractions", CompleteState::fractions, sum_rule);
  check("state.material_densities", CompleteState::least_density, density_rule);

  self.rate = self.survey(thermal_key, next, {}, 0.0);
  self.store.keep(0);
  self.has_state = true;
}

void Solver::set_energy_source(CellArray<const double> power_density) {
  Implementation& self = *self_;
  const Shape& shape = self.grid.shape();
  if (!given(power_density)) {
    self.source.reset();
    self.power = 0.0;
    return;
  }
  const std::string key = "set_energy_source";
  const fields::Input input(self.executor, key, shape, power_density);
  fields::require_cells(self.executor, key, shape, input.cells(), source_rule);
  if (!self.source) self.source.emplace(self.executor, shape);
  fields::copy(self.executor, key, shape, input.cells(), self.source->cells());
  self.power = self.integral(self.source->view());
}

void Solver::add_energy(CellArray<const double> energy_density, double scale) {
  Implementation& self = *self_;
  self.require_state("add_energy");
  core::require_finite("add_energy.scale", scale);
  const fields::Input input(self.executor, "add_energy", self.grid.shape(), energy_density);
  const StateView& now = self.store.now();
  self.rate = self.survey("add_energy", now, input.cells(), scale);
  fields::for_each(self.executor, self.grid.shape(),
                   AddEnergy{Store::view(now, self.fluid.energy()), input.cells(), scale});
  self.executor.wait();
}

}  // namespace neutral::hydro
