#pragma once

// The equation of state, for one cell or a pack of adjacent cells.

#include "hydro/state.h"
#include "simd/pack.h"

NEUTRAL_TARGET_BEGIN
namespace euler {

using hydro::Fluid;
using hydro::Gas;
using hydro::Index;
using hydro::Shape;

/// A cell's variables, in the state or in scratch.
template <class Real>
struct Slot {
  double* first;
  Index pitch;

  NEUTRAL_INLINE Real operator[](int variable) const { return Lanes<Real>::load(first + variable * pitch); }
  NEUTRAL_INLINE void put(int variable, Real value) const { store(value, first + variable * pitch); }
};

template <class Real>
NEUTRAL_INLINE Slot<Real> slot_of(const hydro::StateView& state, const Shape& cell) {
  return {state.at(cell), state.pitch};
}

// `Mixed` is false where there is known to be one material, which spares the loops.

template <bool Mixed>
NEUTRAL_INLINE int count_materials(const Fluid& fluid) {
  return Mixed ? fluid.materials : 1;
}

template <bool Mixed, class Real>
NEUTRAL_INLINE Real density_of(const Fluid& fluid, const Slot<Real>& cell) {
  Real density = cell[fluid.mass(0)];
  for (int m = 1; m < count_materials<Mixed>(fluid); ++m) density = density + cell[fluid.mass(m)];
  return density;
}

template <bool Mixed, class Real>
NEUTRAL_INLINE Gas<Real> gas_of(const Fluid& fluid, const Slot<Real>& cell) {
  if (!Mixed || !fluid.mixed()) return {fluid.first.heat, fluid.first.offset, fluid.first.inverse_heat};
  Real heat = 0.0;
  Real offset = 0.0;
  for (int m = 0; m < fluid.materials; ++m) {
    const Real fraction = cell[fluid.fraction(m)];
    heat = heat + fraction * fluid.gases[m].heat;
    offset = offset + fraction * fluid.gases[m].offset;
  }
  return {heat, offset, 1.0 / heat};
}

template <class Real>
NEUTRAL_INLINE Real pressure_of(const Gas<Real>& gas, Real energy_density) {
  return (energy_density - gas.offset) * gas.inverse_heat;
}

template <class Real>
NEUTRAL_INLINE Real energy_density_of(const Gas<Real>& gas, Real pressure) {
  return gas.heat * pressure + gas.offset;
}

/// rho e + p, which is also heat rho c^2. It is positive just where p > -p_infinity.
template <class Real>
NEUTRAL_INLINE Real enthalpy_of(const Gas<Real>& gas, Real pressure) {
  return energy_density_of(gas, pressure) + pressure;
}

/// The square of a cell's momentum.
template <class Real>
NEUTRAL_INLINE Real momentum_squared(const Fluid& fluid, const Slot<Real>& cell) {
  const Real in_plane = cell[0] * cell[0] + cell[1] * cell[1];
  return fluid.dimensions == 3 ? in_plane + cell[2] * cell[2] : in_plane;
}

/// Whether density and enthalpy are positive, and no material has less than nothing. NaN is not physical.
template <bool Mixed, class Real>
NEUTRAL_INLINE MaskOf<Real> is_physical(const Fluid& fluid, const Slot<Real>& cell) {
  const Real density = density_of<Mixed>(fluid, cell);
  const Gas<Real> gas = gas_of<Mixed>(fluid, cell);
  const Real internal = density * cell[fluid.energy()] - 0.5 * momentum_squared(fluid, cell);  // times density
  MaskOf<Real> physical = density > 0.0 && (gas.heat + 1.0) * internal > density * gas.offset;
  for (int v = fluid.mass(0); Mixed && v < fluid.variables(); ++v) physical = physical && cell[v] >= 0.0;
  return physical;
}

}  // namespace euler
NEUTRAL_TARGET_END
