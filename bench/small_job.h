#pragma once

#include "neutral/problem.h"

namespace neutral::bench {

inline constexpr double graphite_density = 1700.0;
inline constexpr double graphite_dt = 1e-8;
inline constexpr int steps_to_fill_census = 20;

/// A steady source in the middle of a square or cube of graphite, with `cells` along each side.
inline Problem graphite_block(int dimensions, std::int64_t cells) {
  Problem problem;
  problem.mesh.x = problem.mesh.y = even_edges(0.0, 1.0, cells);
  if (dimensions == 3) problem.mesh.z = problem.mesh.x;
  problem.materials.push_back({"graphite", Mixture{{1.0, 12.0, 4.7, 0.004}}});
  problem.regions.push_back({Box{{0.0, 0.0, 0.0}, {1.0, 1.0, 1.0}}, "graphite", graphite_density});
  problem.sources.push_back({.box = {{0.4, 0.4, 0.4}, {0.6, 0.6, 0.6}}, .energy = 14.1e6, .emission = Rate{1e12}});
  return problem;
}

}  // namespace neutral::bench
