#pragma once

#include <functional>
#include <vector>

#include "neutral/neutral.hpp"

namespace neutral::test {

/// One particle's observations in one step, from its birth to its end.
using History = std::vector<Observation>;

/// Shows each history of a steady solve, which runs on the CPU whatever the device under test.
inline void for_each_history(const Problem& problem, Options options, const std::function<void(const History&)>& see) {
  History history;
  options.device = "cpu";
  options.observer = [&](const Observation& observation) {
    history.push_back(observation);
    if (!observation.last) return;
    see(history);
    history.clear();
  };
  Solver(problem, options).advance(infinity);
}

inline Vector displacement(const Observation& from, const Observation& to) {
  const Vector& a = from.particle.position;
  const Vector& b = to.particle.position;
  return {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
}

}  // namespace neutral::test
