#pragma once

// Where a straight flight goes, found in another way than the trackers find it: the crossings of each axis are listed
// on their own, in extended precision, and then merged.

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "neutral/neutral.hpp"
#include "support/outcome.h"

namespace neutral::test {

struct Ray {
  Vector from{};
  Vector along{};  ///< of any length
  double length = infinity;
};

struct Path {
  struct Segment {
    std::int64_t cell = 0;  ///< in the order [z][y][x]
    double length = 0.0;
  };
  std::vector<Segment> segments;  ///< in the order flown
  std::int64_t facets = 0;
  std::optional<Face> exit;
  Vector end{};
};

Path trace(const Mesh& mesh, const Ray& ray);

/// Whether a beam through the mesh, too thin to collide in, meets the path's facets, leaves its length and the deposit
/// that belongs to it in each cell, and ends where it ends. Lengths agree to `tolerance` times the longest in a cell.
testing::AssertionResult flies_true(const Mesh& mesh, const Ray& ray, const Options& options, double tolerance = 1e-9);

double dot(const Vector& a, const Vector& b);
Vector unit(const Vector& vector);
/// The angle of `direction` around `axis`, in [-pi, pi].
double azimuth(const Vector& direction, const Vector& axis);

}  // namespace neutral::test
