#pragma once

// What the coupling does to each cell, on a CPU or a GPU.

#include <array>
#include <cmath>

#include "fields/grid.h"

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

  /// J/m^3 at absolute zero.
  [[nodiscard]] NEUTRAL_INLINE double cold_energy(double density) const {
    return stored == 0.0 ? p_infinity : p_infinity + stored * std::pow(density / reference_density, gamma);
  }
};

/// Adds one fluid's share to the cell's heat capacity and conductivity, and takes its cold energy out of the cell's.
/// With the last, what is left of that becomes the temperature.
struct AddFluid {
  Fluid fluid;
  bool first;
  bool last;
  View<const double> fraction;
  View<const double> density;
  View<double> capacity;
  View<double> conductivity;
  View<double> energy;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const double share = fraction(i, j, k);
    const double own = density(i, j, k);
    const double held = (first ? 0.0 : capacity(i, j, k)) + share * own * fluid.heat_capacity;
    const double heat = energy(i, j, k) - share * fluid.cold_energy(own);
    capacity(i, j, k) = held;
    conductivity(i, j, k) = (first ? 0.0 : conductivity(i, j, k)) + share * fluid.conductivity;
    energy(i, j, k) = last ? heat / held : heat;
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
