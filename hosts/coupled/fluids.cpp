#include "coupled/fluids.h"

#include <fmt/format.h>

#include <cmath>

#include "diffusion/program/deck.h"
#include "hydro/program/deck.h"

namespace neutral::coupled {
namespace {

using io::Node;
using io::Range;

double read_pressure(const Node& node, const Fluid& fluid) {
  const double pressure = io::read_in(node, Range::finite);
  if (pressure <= -fluid.p_infinity) node.must_be(fmt::format("above {:g}", 0.0 - fluid.p_infinity));
  return pressure;
}

/// By Newton's method from a density of 0. The pressure is convex or concave in the density, so after one step it
/// closes in from one side. Returns 0 if there is no such density.
double density_at(const Fluid& fluid, double temperature, double pressure) {
  const double heat_per_mass = fluid.heat_capacity * temperature;
  double density = fluid.heat(0.0, pressure) / heat_per_mass;
  for (int n = 0; n < 200 && density > 0.0; ++n) {
    const double slope = heat_per_mass + fluid.gamma * fluid.stored_at(density) / density;
    if (slope <= 0.0) break;
    const double step = (fluid.heat(density, pressure) - density * heat_per_mass) / slope;
    density += step;
    if (std::abs(step) < 1e-12 * density) return density;
  }
  return 0.0;
}

void replace_pressure(const Node& region, const Fluid& fluid) {
  const Node given = region.at("pressure");
  const auto density = region.find("density");
  const auto temperature = region.find("temperature");
  if (density.has_value() == temperature.has_value()) {
    given.fail(R"(needs one of "density" and "temperature" beside it: any two of the three fix the state.)");
  }
  const double pressure = read_pressure(given, fluid);
  const double known = io::read_in(density ? *density : *temperature, Range::positive);
  const double found =
      density ? fluid.heat(known, pressure) / (known * fluid.heat_capacity) : density_at(fluid, known, pressure);
  const char* const key = density ? "temperature" : "density";
  if (found <= 0.0) given.fail(fmt::format("is {:g}, which the material has at no {} above 0.", pressure, key));
  io::Value value = io::placed(found, given.origin());
  region.value().erase("pressure");
  region.value().put(key, std::move(value));
}

}  // namespace

Fluid read_fluid(const Node& table, bool conducts) {
  const hydro::Material material = hydro::read_material(table);
  Fluid fluid{material.gamma, material.p_infinity, diffusion::read_heat_capacity(table),
              conducts ? diffusion::read_conductivity(table) : 0.0};
  const auto reference = table.find("reference");
  if (!reference) {
    if (fluid.p_infinity == 0.0) return fluid;
    table.fail(
        "is a liquid, so it needs a known state: reference = { density = ..., temperature = ..., pressure = ... }.");
  }
  reference->allow({"density", "temperature", "pressure"});
  fluid.reference_density = io::read_in(reference->at("density"), Range::positive);
  const double heat =
      fluid.reference_density * fluid.heat_capacity * io::read_in(reference->at("temperature"), Range::not_negative);
  fluid.stored = fluid.heat(fluid.reference_density, read_pressure(reference->at("pressure"), fluid)) - heat;
  return fluid;
}

void replace_pressures(const Node& root) {
  for (const Node& region : root.at("regions").items()) {
    if (!region.find("pressure")) continue;
    const Node name = region.at("material");
    const auto material = root.at("materials").find(name.text());
    if (!material) name.must_be("one of [materials], since the region has a pressure");
    replace_pressure(region, read_fluid(*material, false));
  }
}

}  // namespace neutral::coupled
