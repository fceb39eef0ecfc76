#pragma once

#include <array>

#include "physics/constants.h"
#include "simd/elementary.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
using Triple = std::array<Real, 3>;

/// Relativistic, in m/s. Unlike sqrt(1 - 1 / gamma^2), this form loses nothing at low energy.
template <class Real>
NEUTRAL_INLINE Real neutron_speed(Real energy_ev) {
  return quotient<Real>(light_speed * sqrt(energy_ev * (energy_ev + 2.0 * neutron_rest_energy_ev)),
                        energy_ev + neutron_rest_energy_ev);
}

/// The sine that goes with the cosine 1 - 2 u, accurate also near the poles.
template <class Real>
NEUTRAL_INLINE Real polar_sine(Real u) {
  return 2.0 * square_root<Real>(u * (1.0 - u));
}

/// Even on the unit sphere, for two numbers even on (0, 1).
template <class Real>
NEUTRAL_INLINE Triple<Real> isotropic(Real polar, Real azimuth) {
  const Real sine = polar_sine(polar);
  const Turn<Real> around = turn(azimuth);
  return {sine * around.cosine, sine * around.sine, mul_add(polar, -2.0, 1.0)};
}

template <class Real>
struct ElasticExit {
  Triple<Real> direction;
  Real energy_ratio;
};

/// Two-body elastic scatter off a nucleus at rest. In units of the incoming speed, the centre of mass moves at
/// `recoil` = 1 / (mass ratio + 1), and the neutron leaves it at 1 - `recoil` along the unit vector `exit_cm`.
/// Adding velocities needs no frame about the direction, so it has no poles, and rounding errors die away.
template <class Real>
NEUTRAL_INLINE ElasticExit<Real> scatter_elastic(const Triple<Real>& direction, const Triple<Real>& exit_cm,
                                                 Real recoil) {
  Triple<Real> velocity;
  Real square = smallest_normal;  // a head-on hit on an equal mass stops the neutron; this keeps it free of 0/0
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    velocity[axis] = mul_add(recoil, direction[axis] - exit_cm[axis], exit_cm[axis]);
    square = mul_add(velocity[axis], velocity[axis], square);
  }
  const Real scale = quotient<Real>(1.0, square_root(square));
  return {{velocity[0] * scale, velocity[1] * scale, velocity[2] * scale}, square};
}

/// An energy from a Maxwellian that moves, in units of its temperature: Watt's spectrum. It is a shifted normal along
/// the motion, here of variance 1/2, and an exponential for the two directions across it.
template <class Real>
NEUTRAL_INLINE Real moving_maxwellian(Real normal, double drift, Real u) {
  const Real along = normal + drift;
  return mul_add(along, along, minus_log(u));
}

/// The mean share of its energy that a neutron loses, where the exit is isotropic in the centre of mass.
constexpr double mean_elastic_loss(double mass_ratio) {
  return 2.0 * mass_ratio / ((mass_ratio + 1.0) * (mass_ratio + 1.0));
}

NEUTRAL_TARGET_END
