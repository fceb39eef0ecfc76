#pragma once

// The four stages of a sweep, for one cell or a pack of cells adjacent along x: MUSCL-Hancock with the HLLC flux.
//
// Scratch holds primitive variables in the state's order: velocity for momentum, and pressure for energy. No stage
// writes what it reads from another, so a cell may be done twice.

#include "hydro/places.h"

NEUTRAL_TARGET_BEGIN
namespace euler {

/// Stage 1: the primitive variables at a centre, where each material has its own density in place of its mass. A ghost
/// is the mirror image of a cell.
template <bool Mixed, class Real>
NEUTRAL_INLINE void find_centre(const Sweep& sweep, const Shape& cell_or_ghost, const Slot<Real>& centre) {
  const Fluid& fluid = sweep.fluid;
  const Index place = place_of(sweep, cell_or_ghost);
  const Index last = place_of(sweep, sweep.shape) - 1;
  const double sign = place < 0 ? sweep.lower_sign : (place > last ? sweep.upper_sign : 1.0);
  const Index image = place < 0 ? -1 - place : (place > last ? 2 * last + 1 - place : place);
  const Shape cell = moved_to(sweep, cell_or_ghost, last == 0 ? 0 : image);

  const Slot<Real> held = slot_of<Real>(sweep.from, cell);
  const Real volume = 1.0 / density_of<Mixed>(fluid, held);
  const Real energy = heated(sweep, cell, held[fluid.energy()], sweep.source_before);
  const Real internal = energy - 0.5 * volume * momentum_squared(fluid, held);
  centre.put(fluid.energy(), pressure_of(gas_of<Mixed>(fluid, held), internal));
  centre.put(sweep.axis, sign * (held[sweep.axis] * volume));
  for (int n = 1; n < fluid.dimensions; ++n) centre.put(across(sweep, n), held[across(sweep, n)] * volume);
  if constexpr (Mixed) {
    for (int m = 0; m < fluid.materials; ++m) {
      const Real fraction = held[fluid.fraction(m)];
      centre.put(fluid.fraction(m), fraction);
      centre.put(fluid.mass(m), or_zero(fraction > 0.0, held[fluid.mass(m)] / fraction));
    }
  } else {
    centre.put(fluid.mass(0), held[fluid.mass(0)]);
  }
  centre.put(extra(fluid), volume);
}

template <class Real>
struct Stencil {
  Slot<Real> before;
  Slot<Real> centre;
  Slot<Real> after;
};

/// A cell's values at its two faces, half a step on.
template <class Real>
struct Edges {
  Slot<Real> lower;
  Slot<Real> upper;
};

/// The change from centre to face, limited so that neither face passes a neighbour (the monotonised central slope).
template <class Real>
NEUTRAL_INLINE Real limited_rise(const Stencil<Real>& cells, int variable, Real weight) {
  const Real behind = cells.centre[variable] - cells.before[variable];
  const Real ahead = cells.after[variable] - cells.centre[variable];
  const Real least = min(max(behind, ahead), Real(0.0));
  const Real most = max(min(behind, ahead), Real(0.0));
  return min(max(weight * (behind + ahead), least), most);
}

/// Takes what the fluid carries to the faces. Only a face that the fluid leaves by needs to be half a step on, so the
/// values stay between those of the neighbours.
template <class Real>
struct Carrier {
  Edges<Real> edges;
  Real lower_share;
  Real upper_share;

  NEUTRAL_INLINE void operator()(int variable, Real value, Real rise) const {
    edges.lower.put(variable, value - lower_share * rise);
    edges.upper.put(variable, value + upper_share * rise);
  }
};

/// Fractions that are limited one by one no longer add up to 1 at a face. So the greater of their rises and their falls
/// is cut to the size of the other. A material's mass at a face is its fraction times its own density there, so no
/// volume moves without its mass.
template <class Real>
NEUTRAL_INLINE void carry_materials(const Fluid& fluid, const Stencil<Real>& cells, Real weight, Real squeeze,
                                    const Carrier<Real>& carry) {
  Real rises = 0.0;
  Real falls = 0.0;
  for (int m = 0; m < fluid.materials; ++m) {
    const Real rise = limited_rise(cells, fluid.fraction(m), weight);
    carry.edges.upper.put(fluid.fraction(m), rise);
    rises = rises + max(rise, Real(0.0));
    falls = falls - min(rise, Real(0.0));
  }
  const Real excess = (rises - falls) / (max(rises, falls) + 1e-300);
  for (int m = 0; m < fluid.materials; ++m) {
    const Real fraction = cells.centre[fluid.fraction(m)];
    const Real rise = carry.edges.upper[fluid.fraction(m)];
    const Real cut = max(rise * excess, Real(0.0)) * select(rise > 0.0, Real(1.0), Real(-1.0));
    carry(fluid.fraction(m), fraction, rise - cut);
    const int v = fluid.mass(m);
    const Real own_rise = or_zero(min(cells.before[v], cells.after[v]) > 0.0, limited_rise(cells, v, weight));
    carry(v, squeeze * cells.centre[v], squeeze * own_rise);
    const auto [lower, upper] = carry.edges;
    lower.put(v, lower[v] * lower[fluid.fraction(m)]);
    upper.put(v, upper[v] * upper[fluid.fraction(m)]);
  }
}

/// Stage 2.
template <bool Mixed, class Real>
NEUTRAL_INLINE void find_edges(const Sweep& sweep, const Shape& cell, const Stencil<Real>& cells,
                               const Edges<Real>& edges) {
  const Fluid& fluid = sweep.fluid;
  const Real ratio = sweep.dt * along_axis<Real>(sweep, sweep.along.inverse_width, cell);
  Real weight = along_axis<Real>(sweep, sweep.along.slope_weight, cell);
  if (sweep.sloped.data != nullptr) weight = weight * value_at<Real>(sweep.sloped, cell);

  const Real u = cells.centre[sweep.axis];
  const Real p = cells.centre[fluid.energy()];
  const Real u_rise = limited_rise(cells, sweep.axis, weight);
  const Real p_rise = limited_rise(cells, fluid.energy(), weight);
  const Real courant = ratio * u;
  const Real dilation = ratio * u_rise;

  const Carrier<Real> carry{edges, 1.0 + min(courant, Real(0.0)), 1.0 - max(courant, Real(0.0))};
  for (int n = 1; n < fluid.dimensions; ++n) {
    const int v = across(sweep, n);
    carry(v, cells.centre[v], limited_rise(cells, v, weight));
  }
  const Real squeeze = 1.0 - dilation;
  if constexpr (Mixed) {
    carry_materials(fluid, cells, weight, squeeze, carry);
  } else {
    const int v = fluid.mass(0);
    carry(v, squeeze * cells.centre[v], squeeze * limited_rise(cells, v, weight));
  }

  const Gas<Real> gas = gas_of<Mixed>(fluid, cells.centre);
  const Real u_half = u - (courant * u_rise + ratio * p_rise * cells.centre[extra(fluid)]);
  const Real bulk_modulus = enthalpy_of(gas, p) * gas.inverse_heat;
  const Real p_half = p - (courant * p_rise + dilation * bulk_modulus);
  if constexpr (Mixed) {
    const Real impedance = sqrt(max(bulk_modulus / cells.centre[extra(fluid)], Real(0.0)));
    edges.lower.put(extra(fluid), impedance);
    edges.upper.put(extra(fluid), impedance);
  }
  const auto finish = [&](const Slot<Real>& edge, Real u_edge, Real p_edge) NEUTRAL_LAMBDA {
    edge.put(sweep.axis, u_edge);
    edge.put(fluid.energy(), select(enthalpy_of(gas_of<Mixed>(fluid, edge), p_edge) > 0.0, p_edge, p));
  };
  finish(edges.lower, u_half - u_rise, p_half - p_rise);
  finish(edges.upper, u_half + u_rise, p_half + p_rise);
}

/// Stage 3: the flux through a cell's lower face. Returns the cells that the fastest wave from it crosses in a second.
///
/// The outer waves run at the greater sound speed from the lesser and the greater velocity, which bounds the speeds
/// that HLLC needs to stay positive, for one square root.
template <bool Mixed, class Real>
NEUTRAL_INLINE Real find_flux(const Sweep& sweep, const Shape& cell, const Slot<Real>& left, const Slot<Real>& right,
                              const Slot<Real>& flux) {
  const Fluid& fluid = sweep.fluid;
  const Real rho_l = density_of<Mixed>(fluid, left);
  const Real rho_r = density_of<Mixed>(fluid, right);
  const Real u_l = left[sweep.axis];
  const Real u_r = right[sweep.axis];
  const Real p_l = left[fluid.energy()];
  const Real p_r = right[fluid.energy()];
  const Gas<Real> gas_l = gas_of<Mixed>(fluid, left);
  const Gas<Real> gas_r = gas_of<Mixed>(fluid, right);

  const Real inertia_l = gas_l.heat * rho_l;
  const Real inertia_r = gas_r.heat * rho_r;
  const Real scaled_c2 = max(enthalpy_of(gas_l, p_l) * inertia_r, enthalpy_of(gas_r, p_r) * inertia_l);
  const Real c = sqrt(max(scaled_c2 / (inertia_l * inertia_r), Real(1e-200)));
  const Real wave = c + max(u_l - u_r, Real(0.0));  // relative to the fluid that it runs into
  // An edge of a mixed cell can be all gas while the cell is as stiff as its liquid. A face that yielded as the gas
  // does would be unstable, so it resists at least as much as the cell.
  const Real z_l = Mixed ? max(wave * rho_l, left[extra(fluid)]) : wave * rho_l;
  const Real z_r = Mixed ? max(wave * rho_r, right[extra(fluid)]) : wave * rho_r;
  const Real contact = ((p_l - p_r) + (z_l * u_l + z_r * u_r)) / (z_l + z_r);

  const MaskOf<Real> from_left = contact >= 0.0;
  const auto upwind = [&](int v) NEUTRAL_LAMBDA { return select(from_left, left[v], right[v]); };
  const Real rho = select(from_left, rho_l, rho_r);
  const Real u = select(from_left, u_l, u_r);
  const Real p = select(from_left, p_l, p_r);
  const Real internal = select(from_left, energy_density_of(gas_l, p_l), energy_density_of(gas_r, p_r));
  const Real upwind_wave = Mixed ? select(from_left, z_l, z_r) / rho : wave;
  const Real relative = select(from_left, -upwind_wave, upwind_wave);

  // The jump across the upwind wave. Where that is swept downwind too, the face sees no jump.
  const Real u_face = select(select(from_left, u, -u) >= upwind_wave, u, contact);
  const Real jump = u_face - u;
  const Real p_face = p + rho * relative * jump;
  const Real per_speed = u_face / (relative - jump);
  const Real volume_flux = relative * per_speed;
  const Real mass_flux = rho * volume_flux;

  Real speed_squared = u * u;
  for (int n = 1; n < fluid.dimensions; ++n) {
    const Real velocity = upwind(across(sweep, n));
    speed_squared = speed_squared + velocity * velocity;
    flux.put(across(sweep, n), mass_flux * velocity);
  }
  const Real work = p_face * u_face;
  flux.put(sweep.axis, mass_flux * u_face + p_face);
  flux.put(fluid.energy(), volume_flux * (internal + 0.5 * rho * speed_squared) + per_speed * (work - p * u) + work);
  if constexpr (Mixed) {
    for (int m = 0; m < fluid.materials; ++m) {
      flux.put(fluid.mass(m), volume_flux * upwind(fluid.mass(m)));
      flux.put(fluid.fraction(m), contact * upwind(fluid.fraction(m)));
    }
    // Also where the face sees no jump: only then is the new state a mean of the states between the waves.
    flux.put(extra(fluid), contact);
  } else {
    flux.put(fluid.mass(0), mass_flux);
  }

  const double* const inverse_width = sweep.along.inverse_width;
  return (max(abs(u_l), abs(u_r)) + c) *
         max(along_axis<Real>(sweep, inverse_width - 1, cell), along_axis<Real>(sweep, inverse_width, cell));
}

/// Keeps a flux for the ledger, if the cell's lower face is a face of the mesh.
template <bool Mixed>
NEUTRAL_INLINE void record_flux(const Sweep& sweep, const Shape& cell, const Slot<double>& flux) {
  const Index place = place_of(sweep, cell);
  if (place != 0 && place != place_of(sweep, sweep.shape)) return;
  double* const kept =
      sweep.faces.at(sweep.axis == 0 ? cell[1] : cell[0], sweep.axis == 2 ? cell[1] : cell[2], place == 0 ? 0 : 1);
  kept[0] = density_of<Mixed>(sweep.fluid, flux);
  kept[1] = flux[sweep.fluid.energy()];
  for (int axis = 0; axis < sweep.fluid.dimensions; ++axis) kept[2 + axis] = flux[axis];
}

/// Stage 4: the cell's new state. Returns whether it is physical.
template <bool Mixed, class Real>
NEUTRAL_INLINE MaskOf<Real> update(const Sweep& sweep, const Shape& cell, const Edges<Real>& edges,
                                   const Edges<Real>& fluxes) {
  const Fluid& fluid = sweep.fluid;
  const Real ratio = sweep.dt * along_axis<Real>(sweep, sweep.along.inverse_width, cell);
  const Slot<Real> old = slot_of<Real>(sweep.from, cell);
  const Slot<Real> next = slot_of<Real>(sweep.to, cell);
  const auto net = [&](int v) NEUTRAL_LAMBDA { return fluxes.upper[v] - fluxes.lower[v]; };
  const auto moved = [&](int v) NEUTRAL_LAMBDA { return old[v] - ratio * net(v); };

  for (int axis = 0; axis < fluid.dimensions; ++axis) next.put(axis, moved(axis));
  next.put(fluid.energy(), heated(sweep, cell, moved(fluid.energy()), sweep.source_before + sweep.source_after));
  if constexpr (Mixed) {
    const Real density = density_of<Mixed>(fluid, old);
    const Real divergence = net(extra(fluid));
    for (int m = 0; m < fluid.materials; ++m) {
      // A fraction is carried but not compressed. One of the edges has moved as far as the centre does in half a step.
      const int v = fluid.fraction(m);
      const Real half_way = (edges.lower[v] + edges.upper[v]) - old[v];
      const Real fraction = old[v] - ratio * (net(v) - half_way * divergence);
      const Real mass = moved(fluid.mass(m));
      // What rounding leaves of a material that has gone is nothing. Traces go too, before they turn subnormal and
      // slow.
      const MaskOf<Real> gone = min(fraction, mass) < 1e-100 && abs(fraction) < 1e-15 && abs(mass) < 1e-15 * density;
      next.put(v, or_zero(!gone, fraction));
      next.put(fluid.mass(m), or_zero(!gone, mass));
    }
  } else {
    next.put(fluid.mass(0), moved(fluid.mass(0)));
  }
  return is_physical<Mixed>(fluid, next);
}

}  // namespace euler
NEUTRAL_TARGET_END
