#pragma once

// Our own logarithm, exponential, sine and cosine: those of libm, Highway and CUDA differ in their last bits, and
// histories must not.

#include <array>
#include <cstdint>
#include <numbers>

#include "simd/ordinary.h"

NEUTRAL_TARGET_BEGIN

/// terms[0] + terms[1] x + terms[2] x^2 + ..., as two interleaved chains to halve the latency. N is even.
template <class Real, std::size_t N>
NEUTRAL_INLINE Real polynomial(Real x, const std::array<double, N>& terms) {
  const Real square = x * x;
  Real even = terms[N - 2];
  Real odd = terms[N - 1];
  NEUTRAL_UNROLL
  for (std::size_t n = N - 2; n > 0; n -= 2) {
    even = mul_add(even, square, terms[n - 2]);
    odd = mul_add(odd, square, terms[n - 1]);
  }
  return mul_add(odd, x, even);
}

/// -ln x for a positive normal x, to 4 units in the last place.
template <class Real>
NEUTRAL_INLINE Real minus_log(Real x) {
  // x = m 2^e with m in [sqrt(1/2), sqrt 2), and ln m = 2 atanh s with s = (m - 1) / (m + 1).
  constexpr std::uint64_t root_half = 0x3FE6A09E667F3BCD;
  constexpr std::uint64_t one = 0x3FF0000000000000;
  constexpr std::uint64_t mantissa = 0x000FFFFFFFFFFFFF;
  const WordOf<Real> shifted = to_bits(x) + (one - root_half);
  const Real minus_e = (0x1p52 + 1023.0) - from_bits(shift_right<52>(shifted) | to_bits(0x1p52));
  const Real m = from_bits((shifted & mantissa) + root_half);
  const Real minus_s = quotient<Real>(1.0 - m, 1.0 + m);
  constexpr std::array<double, 10> series{2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                          2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
  return mul_add(minus_e, std::numbers::ln2, minus_s * polynomial(minus_s * minus_s, series));
}

/// e^x, to 2 units in the last place. An x beyond 700 in size counts as 700.
template <class Real>
NEUTRAL_INLINE Real exponential(Real x) {
  constexpr double ln2_remainder = 2.3190468138462996e-17;
  x = clamp(x, Real(-700.0), Real(700.0));
  const Real twos = floor(mul_add(x, std::numbers::log2e, 0.5));
  const Real rest = mul_add(twos, -ln2_remainder, mul_add(twos, -std::numbers::ln2, x));
  constexpr std::array<double, 12> series{1.0 / 2,       1.0 / 6,        1.0 / 24,        1.0 / 120,
                                          1.0 / 720,     1.0 / 5040,     1.0 / 40320,     1.0 / 362880,
                                          1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
  const Real near_one = 1.0 + mul_add(rest * rest, polynomial(rest, series), rest);
  return near_one * from_bits(to_word(twos + 1023.0) * (std::uint64_t{1} << 52));
}

template <class Real>
struct Turn {
  Real cosine;
  Real sine;
};

/// The cosine and sine of 2 pi `fraction`, for a fraction in [0, 1], each to 4e-16.
template <class Real>
NEUTRAL_INLINE Turn<Real> turn(Real fraction) {
  const Real quarters = floor(mul_add(fraction, 4.0, 0.5));
  const Real angle = mul_add(quarters, -0.25, fraction) * (2.0 * std::numbers::pi);  // within pi / 4 of zero
  constexpr std::array<double, 8> series{1.0,          -1.0 / 6,        1.0 / 120,        -1.0 / 5040,
                                         1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000};
  const Real sine = angle * polynomial(angle * angle, series);
  const Real cosine = square_root<Real>(mul_add(-sine, sine, 1.0));  // at least sqrt(1/2), so nothing cancels
  const auto swapped = abs(quarters - 2.0) == 1.0;
  const Real along = select(swapped, sine, cosine);
  const Real across = select(swapped, cosine, sine);
  return {select(abs(quarters - 1.5) < 1.0, -along, along), select(abs(quarters - 2.5) < 1.0, -across, across)};
}

NEUTRAL_TARGET_END
