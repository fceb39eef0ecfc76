#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "random/stream.h"
#include "simd/elementary.h"

NEUTRAL_TARGET_BEGIN

/// The logarithm of the chance of `count`. Stirling's series is good to 1e-12 from 10 on.
inline double log_poisson(double count, double mean) {
  double raised = count + 1.0;
  double product = 1.0;
  while (raised < 10.0) product *= raised++;
  const double square = 1.0 / (raised * raised);
  const double series = (1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260 - square / 1680))) / raised;
  // The large terms are grouped so that they cancel before they are rounded.
  return (raised - mean) + count * minus_log(raised / mean) + (raised - 0.5 - count) * minus_log(raised) - series +
         minus_log(std::sqrt(2.0 * std::numbers::pi) / product);
}

/// A count from Poisson's distribution, in a time that does not grow with the mean. For a large one it is Hoermann's
/// transformed rejection with a squeeze (PTRS).
inline std::int64_t sample_poisson(double mean, Stream<double>& stream) {
  if (mean < 10.0) {
    double left = draw(Rng::philox, stream).a;
    if (1.0 - left >= mean) return 0;  // which spares a small mean the exponential
    double chance = exponential(-mean);
    std::int64_t count = 0;
    while ((left -= chance) > 0.0 && chance > 0.0) chance *= mean / static_cast<double>(++count);
    return count;
  }
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = 0.02483 * b - 0.059;
  for (;;) {
    const auto [along, height] = draw(Rng::philox, stream);
    const double to_end = 0.5 - std::abs(along - 0.5);
    const double count = std::floor((2.0 * a / to_end + b) * (along - 0.5) + mean + 0.43);
    if (to_end >= 0.07 && height <= 0.9277 - 3.6224 / (b - 2.0)) return static_cast<std::int64_t>(count);
    if (count < 0.0 || (to_end < 0.013 && height > to_end)) continue;
    const double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (to_end * to_end) + b);
    if (-minus_log(height * hat) <= log_poisson(count, mean)) return static_cast<std::int64_t>(count);
  }
}

NEUTRAL_TARGET_END
