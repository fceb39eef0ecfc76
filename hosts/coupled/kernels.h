#pragma once

// What the coupling does to each cell, on a CPU or a GPU.

#include <array>
#include <cmath>

#include "fields/grid.h"
#include "neutral/hydro.h"

namespace neutral::coupled {

using fields::Index;
using fields::View;

/// A stiffened gas of constant heat capacity. Its internal energy is heat, rho c T, on top of that of an isentrope at
/// absolute zero. Any isentrope agrees with the pressure law, and a known state of the fluid picks one.
struct Fluid {
  double gamma = 1.4;
  double p_infinity = 0.0;
  double heat_capacity = 1.0;  ///< J/kg/K, at constant volume
  double conductivity = 0.0;   ///< W/m/K
  double reference_density = 1.0;
  double stored = 0.0;  ///< J/m^3 above p_infinity, at absolute zero and the reference density

  /// J/m^3 at absolute zero, above p_infinity.
  [[nodiscard]] NEUTRAL_INLINE double stored_at(double density) const {
    return stored == 0.0 ? 0.0 : stored * std::pow(density / reference_density, gamma);
  }
  /// rho c T, in J/m^3.
  [[nodiscard]] NEUTRAL_INLINE double heat(double density, double pressure) const {
    return (pressure + p_infinity) / (gamma - 1.0) - stored_at(density);
  }
};

/// A cell's heat capacity, conductivity and temperature. Each fluid has its own temperature at the shared pressure, and
/// the cell's is their mean by heat capacity.
///
/// Hydro strains the fluids of a cell alike. That leaves a trace of liquid in a gas at a density far from its true one,
/// and so far too hot if stretched, or below 0 K if squeezed. Such a trace counts for little. And a gas has none of the
/// tension that the liquid bears.
struct FindTemperature {
  struct Part {
    Fluid fluid;
    View<const double> fraction;
    View<const double> density;
  };
  /// The share of a cell at which a liquid, at some 1e10 Pa, is a few hundred times as stiff as a gas at 1e5 Pa.
  static constexpr double trace = 3e-3;

  std::array<Part, hydro::most_materials> parts{};
  int count = 0;
  View<double> capacity;
  View<double> conductivity;
  View<double> temperature;  ///< comes in as the pressure

  struct Phase {
    double volume = 0.0;
    double capacity = 0.0;
    double heat = 0.0;

    NEUTRAL_INLINE void add(const Fluid& fluid, double share, double density, double pressure) {
      volume += share;
      capacity += share * density * fluid.heat_capacity;
      heat += share * fluid.heat(density, pressure);
    }
  };

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const double pressure = temperature(i, j, k);
    Phase liquid;
    Phase gas;
    double conducts = 0.0;
    for (int n = 0; n < count; ++n) {
      const Part& part = parts[n];
      const double share = part.fraction(i, j, k);
      if (share == 0.0) continue;
      conducts += share * part.fluid.conductivity;
      if (part.fluid.p_infinity > 0.0) {
        liquid.add(part.fluid, share, part.density(i, j, k), pressure);
      } else {
        gas.add(part.fluid, share, part.density(i, j, k), pressure > 0.0 ? pressure : 0.0);
      }
    }
    if (liquid.volume > 0.0 && gas.volume > 0.0) {
      const double doubt = trace * gas.volume / liquid.volume;
      const double trust = 1.0 / (1.0 + doubt * doubt);
      const bool hotter = liquid.heat * gas.capacity > gas.heat * liquid.capacity;
      if (hotter) liquid.capacity *= trust;
      if (hotter || liquid.heat < 0.0) liquid.heat *= trust;
    }
    const double held = liquid.capacity + gas.capacity;
    capacity(i, j, k) = held;
    conductivity(i, j, k) = conducts;
    temperature(i, j, k) = (liquid.heat + gas.heat) / held;
  }
};

struct Warm {
  double dt;
  View<const double> power;
  View<const double> capacity;
  View<double> temperature;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    if (capacity(i, j, k) > 0.0) temperature(i, j, k) += dt * power(i, j, k) / capacity(i, j, k);
  }
};

/// Sums to the integral of a product over the mesh.
struct Integrand {
  fields::GridView grid;
  View<const double> one;
  View<const double> other;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    return {grid.volume(i, j, k) * one(i, j, k) * other(i, j, k)};
  }
};

}  // namespace neutral::coupled
