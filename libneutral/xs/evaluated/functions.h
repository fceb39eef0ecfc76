#pragma once

#include <cstdint>

#include "neutral/nuclide.h"
#include "simd/elementary.h"
#include "xs/evaluated/view.h"

NEUTRAL_TARGET_BEGIN

/// Between (x0, y0) and (x1, y1), where x0 < x1 and the logarithms that the law takes exist.
NEUTRAL_INLINE double interpolate_by(nuclear::Interpolation law, double x0, double x1, double y0, double y1, double x) {
  using nuclear::Interpolation;
  if (law == Interpolation::histogram) return y0;
  const bool log_x = law == Interpolation::linear_log || law == Interpolation::log_log;
  const double share = log_x ? minus_log(x0 / x) / minus_log(x0 / x1) : (x - x0) / (x1 - x0);
  if (law == Interpolation::linear || law == Interpolation::linear_log) return mul_add(share, y1 - y0, y0);
  return y0 * exponential(share * minus_log(y0 / y1));
}

/// Yields, probabilities and temperatures are never negative, whatever a polynomial gives. With no points it is 0.
NEUTRAL_SHARED double evaluate(const evaluated::View& data, const evaluated::FunctionRecord& function, double x) {
  const double* points = data.numbers + function.points.first;
  const std::int32_t count = function.points.count;
  if (function.polynomial) {
    double value = 0.0;
    for (std::int32_t n = count; n > 0; --n) value = mul_add(value, x, points[n - 1]);
    return clamp(value, 0.0, 1e30);
  }
  const double* values = points + count;
  const std::int32_t at = binary_search(points, 0, count, x);
  if (at + 1 == count || !(x > points[at])) return values[at];
  const auto law = static_cast<nuclear::Interpolation>(static_cast<std::int32_t>(values[count + at]));
  return interpolate_by(law, points[at], points[at + 1], values[at], values[at + 1], x);
}

NEUTRAL_TARGET_END
