#pragma once

// The thermal motion of a target whose cross section is constant: the free gas.
//
// Scattering that is isotropic in the centre of mass is that of hard spheres, which trade momentum only along their
// line of centres. So one component of the target's velocity is all that matters. In units of the neutron's speed, let
// s be that component, and m the cosine between the line and the neutron's direction. The rate of collisions goes as
//
//   |m - s| exp(-y^2 s^2),  m in [-1, 1],  y^2 = A E / kT,
//
// and turning the line about shows that s >= 0 will do. Summed over m, the first factor is 1 + s^2 for s < 1, and 2 s
// beyond. Two envelopes then accept 97.8% of trials at y = 1, and more on either side. (Sampling the target's speed
// and angle, as is usual, accepts as few as 69%, which keeps a whole pack waiting.)

#include "physics/kinematics.h"
#include "random/stream.h"

NEUTRAL_TARGET_BEGIN

/// A second number on (0, 1) from the lower 26 of a number's 52 bits. It fixes the first only within 1.5e-8.
template <class Real>
NEUTRAL_INLINE Real lower_half(Real u) {
  const Real scaled = u * 0x1p26;
  return scaled - floor(scaled);
}

template <class Real>
struct TargetTrial {
  Real speed;
  MaskOf<Real> accepted;
};

/// One trial for s. `warmth` is 1 / y^2.
template <class Real>
NEUTRAL_INLINE TargetTrial<Real> try_target_speed(Real warmth, const Draw<Real>& numbers) {
  const Real choice = lower_half(numbers.a);
  const Real phase = lower_half(numbers.b);
  const Real decay = minus_log(numbers.a) * warmth;  // the square of s with density s exp(-y^2 s^2)

  // y >= 1: the envelope (1 + s^2) exp(-y^2 s^2) is a normal and a Maxwellian, in the ratio 1 : warmth / 2.
  const Real half = 0.5 * warmth;
  const Real level = mul_add(choice, half, choice);
  const auto normal = level < 1.0;
  const Real cosine = turn(phase).cosine;
  const Real fast_square = mul_add(decay, cosine * cosine, or_zero(!normal, minus_log(numbers.b) * warmth));

  // y < 1: the density is 2 s exp(-y^2 s^2) + (1 - s)^2 exp(-y^2 s^2), the second term for s < 1 only. Without its
  // exponential that term is the least of three even numbers, and the two are in the ratio 3 warmth : 1.
  const Real excess = mul_add(3.0 * warmth, choice - 1.0, choice);
  const Real least = min(excess, min(phase, numbers.b));
  const Real slow_square = select(excess < 0.0, decay, least * least);

  const auto slow = warmth > 1.0;
  const Real square = select(slow, slow_square, fast_square);
  const Real speed = sqrt(square);
  // `level` is even within each part of the first envelope, so it can also decide on acceptance.
  const auto under =
      select(normal, level, level - 1.0) * (1.0 + square) < 2.0 * speed * select(normal, Real(1.0), half);
  return {speed, (slow && square <= decay) || (!slow && (square <= 1.0 || under))};
}

/// s for the lanes of `moving`, and 0 for the others. more(mask) draws again for some lanes.
template <class Real, class More>
NEUTRAL_INLINE Real sample_target_speed(Real warmth, MaskOf<Real> moving, Draw<Real> numbers, const More& more) {
  constexpr int most_trials = 32;  // all fail with probability 1e-53
  Real speed = 0.0;
  for (int trials = 1;; ++trials) {
    const TargetTrial<Real> trial = try_target_speed(warmth, numbers);
    speed = select(moving, trial.speed, speed);
    moving = moving && !trial.accepted;
    if (!any(moving) || trials == most_trials) return speed;
    numbers = more(moving);
  }
}

/// m - s, for a number `u` even on (0, 1). Its density goes as its size, so it times its size is even.
template <class Real>
NEUTRAL_INLINE Real sample_closing_speed(Real speed, Real u) {
  const Real lowest = -(1.0 + speed) * (1.0 + speed);
  const Real signed_square = mul_add(u, mul_add(1.0 - speed, abs(1.0 - speed), -lowest), lowest);
  const Real size = sqrt(abs(signed_square));
  return select(signed_square < 0.0, -size, size);
}

NEUTRAL_TARGET_END
