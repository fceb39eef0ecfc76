#pragma once

// The outgoing energies that ENDF gives by formulas (ENDF-6 manual, sections 5.1 and 6.2.7).

#include <cstdint>

#include "physics/kinematics.h"
#include "random/stream.h"

NEUTRAL_TARGET_BEGIN

/// Hands out a stream's numbers one at a time.
class Uniforms {
 public:
  NEUTRAL_INLINE Uniforms(Rng rng, Stream<double>& stream) : stream_(stream), rng_(rng) {}

  NEUTRAL_INLINE double next() {
    has_spare_ = !has_spare_;
    return has_spare_ ? refill() : spare_;
  }

 private:
  NEUTRAL_SHARED double refill() {
    const Draw<double> numbers = draw(rng_, stream_);
    spare_ = numbers.b;
    return numbers.a;
  }

  Stream<double>& stream_;
  Rng rng_;
  double spare_ = 0.0;
  bool has_spare_ = false;
};

/// Loops that reject stop after this many trials, which only data far from any nucleus's can use up.
inline constexpr int most_rejections = 1000;

/// Normal, with variance 1/2 (Box and Muller).
NEUTRAL_SHARED double sample_normal(Uniforms& uniforms) {
  const double radius = sqrt(minus_log(uniforms.next()));
  return radius * turn(uniforms.next()).cosine;
}

/// Density x^(halves / 2 - 1) exp(-x).
NEUTRAL_SHARED double sample_gamma(std::int32_t halves, Uniforms& uniforms) {
  double sum = 0.0;
  for (; halves >= 2; halves -= 2) sum += minus_log(uniforms.next());
  const double normal = halves == 1 ? sample_normal(uniforms) : 0.0;
  return mul_add(normal, normal, sum);
}

/// Density x exp(-x), up to `limit`.
NEUTRAL_INLINE double sample_evaporation(double limit, Uniforms& uniforms) {
  for (int trial = 0; trial < most_rejections; ++trial) {
    if (limit > 1.5) {
      const double x = sample_gamma(4, uniforms);
      if (x <= limit) return x;
    } else {  // near the threshold, few of those would be low enough
      const double x = limit * sqrt(uniforms.next());
      if (minus_log(uniforms.next()) >= x) return x;
    }
  }
  return limit;
}

NEUTRAL_INLINE double sinh_over_argument(double z) {
  if (z < 1e-3) return mul_add(z, z / 6.0, 1.0);
  const double rising = exponential(z);
  return (rising - 1.0 / rising) / (2.0 * z);
}

/// Density exp(-x) sinh(2 `drift` sqrt(x)), up to `limit`: a Maxwellian that moves. With no drift it is Maxwell's own.
NEUTRAL_INLINE double sample_watt(double drift, double limit, Uniforms& uniforms) {
  for (int trial = 0; trial < most_rejections; ++trial) {
    if (limit > mul_add(drift, drift, 1.0)) {
      const double normal = sample_normal(uniforms);
      const double x = moving_maxwellian(normal, drift, uniforms.next());
      if (x <= limit) return x;
    } else {  // near the threshold, from the envelope sqrt(x)
      const double x = limit * exponential(minus_log(uniforms.next()) * (-2.0 / 3.0));
      const double chance = exponential(-x) * sinh_over_argument(2.0 * drift * sqrt(x));
      if (uniforms.next() * sinh_over_argument(2.0 * drift * sqrt(limit)) <= chance) return x;
    }
  }
  return limit;
}

/// The model behind the formula (Madland and Nix, Nucl. Sci. Eng. 81, 1982, 213): a fragment whose temperature has a
/// triangular distribution evaporates a neutron isotropically while it moves.
NEUTRAL_INLINE double sample_madland_nix(double fragment_ev, double highest_temperature_ev, Uniforms& uniforms) {
  const double temperature_ev = highest_temperature_ev * sqrt(uniforms.next());
  const double own_ev = temperature_ev * sample_gamma(4, uniforms);
  return mul_add(mul_add(uniforms.next(), 4.0, -2.0), sqrt(own_ev * fragment_ev), own_ev + fragment_ev);
}

/// One body's share x of its greatest energy, with density sqrt(x) (1 - x)^(3 bodies / 2 - 4).
NEUTRAL_INLINE double sample_phase_space(std::int32_t bodies, Uniforms& uniforms) {
  const double own = sample_gamma(3, uniforms);
  return own / (own + sample_gamma(3 * bodies - 6, uniforms));
}

NEUTRAL_TARGET_END
