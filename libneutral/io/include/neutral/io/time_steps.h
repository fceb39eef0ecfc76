#pragma once

#include <cstddef>
#include <vector>

#include "neutral/io/node.h"
#include "neutral/mesh.h"

namespace neutral::io {

inline constexpr std::int64_t max_steps = 1'000'000;

struct TimeSteps {
  std::vector<double> edges{0.0, infinity};
  double step = 0.0;  ///< of equal steps, or 0

  [[nodiscard]] std::size_t count() const { return edges.size() - 1; }
  /// Of the step that counts from 1 and starts at `now`. Measured from the clock, uneven steps gather no rounding
  /// errors.
  [[nodiscard]] double length(std::size_t number, double now) const { return step > 0.0 ? step : edges[number] - now; }
  /// The share of the run that is done, when `share` of that step is.
  [[nodiscard]] double done(std::size_t number, double share) const {
    return (static_cast<double>(number - 1) + share) / static_cast<double>(count());
  }
};

/// A [time] table. Throws BadInput.
TimeSteps read_time(const Node& node);

}  // namespace neutral::io
