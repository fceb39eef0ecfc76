#pragma once

// The loops over cells, other than the sweeps.

#include <array>

#include "fields/grid.h"
#include "hydro/gas.h"
#include "hydro/sweep.h"
#include "neutral/hydro.h"

namespace neutral::hydro {

/// What follows from one cell's variables.
struct Cell {
  NEUTRAL_INLINE Cell(const Fluid& fluid, const StateView& state, const Shape& at, double added_energy = 0.0)
      : held(core::euler::slot_of<double>(state, at)),
        gas(core::euler::gas_of<true>(fluid, held)),
        density(core::euler::density_of<true>(fluid, held)),
        kinetic(0.5 * core::euler::momentum_squared(fluid, held) / density),
        internal(held[fluid.energy()] + added_energy - kinetic) {}

  [[nodiscard]] NEUTRAL_INLINE double pressure() const { return core::euler::pressure_of(gas, internal); }
  [[nodiscard]] NEUTRAL_INLINE double enthalpy() const { return core::euler::enthalpy_of(gas, pressure()); }
  /// p + p_infinity.
  [[nodiscard]] NEUTRAL_INLINE double margin() const { return enthalpy() / (gas.heat + 1.0); }
  [[nodiscard]] NEUTRAL_INLINE double sound_speed() const {
    return core::sqrt(enthalpy() * gas.inverse_heat / density);
  }

  core::euler::Slot<double> held;
  Gas<double> gas;
  double density;
  double kinetic;
  double internal;
};

NEUTRAL_INLINE double value_or(const CellArray<const double>& array, Index i, Index j, Index k, double otherwise) {
  return array.data == nullptr ? otherwise : array(i, j, k);
}

NEUTRAL_INLINE double sum_of_fractions(const Fluid& fluid, const core::euler::Slot<double>& cell) {
  if (!fluid.mixed()) return 1.0;
  double sum = 0.0;
  for (int m = 0; m < fluid.materials; ++m) sum += cell[fluid.fraction(m)];
  return sum;
}

struct PlaceMaterial {
  Fluid fluid;
  StateView state;
  int material;
  CellArray<const double> fraction;
  CellArray<const double> density;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const auto cell = core::euler::slot_of<double>(state, {i, j, k});
    const double share = value_or(fraction, i, j, k, 1.0);
    cell.put(fluid.mass(material), fluid.mixed() ? share * density(i, j, k) : density(i, j, k));
    if (fluid.mixed()) cell.put(fluid.fraction(material), share);
  }
};

/// Gives cells that hold their materials the rest of their state. It leaves in `checks` what must then be in range.
struct CompleteState {
  enum Check { fractions, least_density };

  Fluid fluid;
  StateView state;
  StateView checks;
  std::array<CellArray<const double>, 3> velocity;
  CellArray<const double> thermal;
  bool is_pressure;  ///< or else specific energy

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const auto cell = core::euler::slot_of<double>(state, {i, j, k});
    const double sum = sum_of_fractions(fluid, cell);
    for (int v = fluid.mass(0); v < fluid.variables(); ++v) cell.put(v, cell[v] / sum);
    const double rho = core::euler::density_of<true>(fluid, cell);
    for (int axis = 0; axis < fluid.dimensions; ++axis) cell.put(axis, rho * value_or(velocity[axis], i, j, k, 0.0));
    const double given = thermal(i, j, k);
    const double internal =
        is_pressure ? core::euler::energy_density_of(core::euler::gas_of<true>(fluid, cell), given) : rho * given;
    cell.put(fluid.energy(), internal + 0.5 * core::euler::momentum_squared(fluid, cell) / rho);

    const auto found = core::euler::slot_of<double>(checks, {i, j, k});
    found.put(fractions, sum);
    double least = rho;
    for (int m = 0; fluid.mixed() && m < fluid.materials; ++m) {
      const double fraction = cell[fluid.fraction(m)];
      if (fraction > 1e-100) least = core::min(least, cell[fluid.mass(m)] / fraction);
    }
    found.put(least_density, least);
  }
};

/// The cells that sound would cross in a second if energy were added, and the margin p + p_infinity.
struct Survey {
  Fluid fluid;
  StateView state;
  std::array<AxisView, 3> axes;
  CellArray<const double> energy;
  double scale;
  fields::View<double> margins;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const Shape at{i, j, k};
    const Cell cell(fluid, state, at, scale * value_or(energy, i, j, k, 0.0));
    margins(i, j, k) = cell.margin();
    const double sound = cell.sound_speed();
    const double volume = 1.0 / cell.density;
    const auto rate = [&](int axis) NEUTRAL_LAMBDA {
      const double* const own = axes[axis].inverse_width + at[axis];
      return (core::abs(cell.held[axis]) * volume + sound) * core::max(own[0], core::max(own[-1], own[1]));
    };
    return {core::max(core::max(rate(0), rate(1)), fluid.dimensions == 3 ? rate(2) : 0.0)};
  }
};

struct AddEnergy {
  fields::View<double> total_energy;
  CellArray<const double> energy;
  double scale;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const { total_energy(i, j, k) += scale * energy(i, j, k); }
};

struct GetQuantity {
  Fluid fluid;
  StateView state;
  Quantity quantity;
  CellArray<double> into;

  [[nodiscard]] NEUTRAL_INLINE double of(const Cell& cell) const {
    switch (quantity) {
      case Quantity::density:
        return cell.density;
      case Quantity::velocity_x:
        return cell.held[0] / cell.density;
      case Quantity::velocity_y:
        return cell.held[1] / cell.density;
      case Quantity::velocity_z:
        return fluid.dimensions == 3 ? cell.held[2] / cell.density : 0.0;
      case Quantity::pressure:
        return cell.pressure();
      case Quantity::specific_energy:
        return cell.internal / cell.density;
      case Quantity::energy_density:
        return cell.internal;
      default:
        return cell.sound_speed();
    }
  }
  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const { into(i, j, k) = of(Cell(fluid, state, {i, j, k})); }
};

struct GetMaterialQuantity {
  Fluid fluid;
  StateView state;
  MaterialQuantity quantity;
  int material;
  CellArray<double> into;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const auto cell = core::euler::slot_of<double>(state, {i, j, k});
    double value = cell[fluid.mass(material)];
    if (quantity != MaterialQuantity::partial_density) {
      const double fraction = fluid.mixed() ? cell[fluid.fraction(material)] / sum_of_fractions(fluid, cell) : 1.0;
      value = quantity == MaterialQuantity::fraction ? fraction : core::or_zero(fraction >= 1e-12, value / fraction);
    }
    into(i, j, k) = value;
  }
};

/// Internal and kinetic energy.
struct SumEnergies {
  Fluid fluid;
  StateView state;
  fields::GridView grid;

  NEUTRAL_INLINE std::array<double, 2> operator()(Index i, Index j, Index k) const {
    const Cell cell(fluid, state, {i, j, k});
    return {cell.internal * grid.volume(i, j, k), cell.kinetic * grid.volume(i, j, k)};
  }
};

struct Integrate {
  fields::View<const double> values;
  fields::GridView grid;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    return {values(i, j, k) * grid.volume(i, j, k)};
  }
};

/// What leaves the mesh in a second.
struct SumOutflow {
  FaceFluxes faces;
  std::array<const double*, 2> widths;

  NEUTRAL_INLINE std::array<double, face_values> operator()(Index first, Index second, Index side) const {
    const double area = (side == 0 ? -1.0 : 1.0) * widths[0][first] * widths[1][second];
    const double* const flux = faces.at(first, second, side);
    return {area * flux[0], area * flux[1], area * flux[2], area * flux[3], area * flux[4]};
  }
};

/// Takes the slopes from each cell whose new state, or a neighbour's along the axis, is not physical. It runs over the
/// cells and a ghost at each end. It returns 1 if it took any, and the number of such a cell, or else -1.
struct Flatten {
  Fluid fluid;
  StateView state;
  Shape shape;
  int axis;
  fields::View<double> sloped;

  NEUTRAL_INLINE std::array<double, 2> operator()(Index i, Index j, Index k) const {
    Shape at{i, j, k};
    const Index place = --at[axis];
    double& own = sloped(at[0], at[1], at[2]);
    const auto inside = [&](Index n) NEUTRAL_LAMBDA { return n < 0 ? 0 : (n < shape[axis] ? n : shape[axis] - 1); };
    double number = -1.0;
    for (Index step = -1; step <= 1; ++step) {
      at[axis] = inside(inside(place) + step);
      if (core::euler::is_physical<true>(fluid, core::euler::slot_of<double>(state, at))) continue;
      number = static_cast<double>(at[0] + shape[0] * (at[1] + shape[1] * at[2]));
    }
    const double changed = number < 0.0 ? 0.0 : own;
    own -= changed;
    return {changed, number};
  }
};

}  // namespace neutral::hydro
