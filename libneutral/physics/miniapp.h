#pragma once

// What the model of Martineau's mini-app does otherwise than standard physics. It is a workload, and conserves no
// energy.

#include <cstdint>

#include "physics/kinematics.h"
#include "random/stream.h"

NEUTRAL_TARGET_BEGIN

namespace miniapp {

inline constexpr double atoms_per_kg = 6.02214085774e23 / 0.01;
inline constexpr double lowest_energy_ev = 1.0;

constexpr double mean_loss(double mass_ratio) { return 0.5 * mean_elastic_loss(mass_ratio); }

template <class Real>
NEUTRAL_INLINE Real speed(Real energy_ev) {
  return square_root<Real>(energy_ev * (2.0 * 1.60217646e-19 / 1.674927471213e-27));
}

/// Each step has a new stream, keyed by the particle's number and the step, which is 0 at birth.
template <class Real>
NEUTRAL_INLINE Stream<Real> stream(Rng rng, std::uint64_t seed, std::uint64_t step, WordOf<Real> particle) {
  return open_stream<Real>(rng, {particle, WordOf<Real>(step + seed * 0x9E3779B97F4A7C15)});
}

/// The exit in the centre of mass: always anticlockwise in the plane, by the angle whose cosine is 1 - 2 u.
template <class Real>
NEUTRAL_INLINE Triple<Real> exit_cm(const Triple<Real>& direction, Real u) {
  const Real cosine = mul_add(u, -2.0, 1.0);
  const Real sine = polar_sine(u);
  return {mul_add(direction[0], cosine, -(direction[1] * sine)), mul_add(direction[0], sine, direction[1] * cosine),
          Real(0.0)};
}

}  // namespace miniapp

NEUTRAL_TARGET_END
