#pragma once

// Division and square root for operands that are known to be ordinary: finite, normal, and far from overflow.
//
// They give the bits that `/` and sqrt() give. A GPU makes those from an estimate and Newton's method, and then
// branches in case the operands were extreme. Without the branch, the compiler can overlap them with the work around
// them.

#include "simd/lanes.h"

NEUTRAL_TARGET_BEGIN

/// `a` may also be 0.
template <class Real>
NEUTRAL_INLINE Real quotient(Real a, Real b) {
#ifdef __CUDA_ARCH__
  double inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
  inverse = __hiloint2double(__double2hiint(inverse), 1);  // a divisor whose bits are all ones needs it not to be round
  const double error = mul_add(-b, inverse, 1.0);
  inverse = mul_add(inverse, mul_add(error, error, error), inverse);
  inverse = mul_add(inverse, mul_add(-b, inverse, 1.0), inverse);
  const double near = a * inverse;
  return mul_add(inverse, mul_add(-b, near, a), near);
#else
  return a / b;
#endif
}

template <class Real>
NEUTRAL_INLINE Real square_root(Real a) {
#ifdef __CUDA_ARCH__
  double inverse;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(a));
  const double error = mul_add(a, -(inverse * inverse), 1.0);
  inverse = mul_add(mul_add(error, 0.375, 0.5), inverse * error, inverse);
  const double near = a * inverse;
  return mul_add(mul_add(near, -near, a), 0.5 * inverse, near);
#else
  return sqrt(a);
#endif
}

NEUTRAL_TARGET_END
