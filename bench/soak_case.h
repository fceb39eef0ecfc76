#pragma once

// A random problem, and a random host for it.

#include <cstdint>
#include <string>
#include <vector>

#include "support/ranks.h"

namespace neutral::test {

/// All of it follows from its number.
struct SoakCase {
  SoakCase(std::uint64_t case_number, const std::string& device);

  /// Calls some setters before a step, and makes `sources` what the solver's now are. Returns the neutrons that it
  /// adds.
  double feed(Solver& solver, std::uint64_t step, std::vector<Source>& sources) const;
  /// The most that a cell's distance from the origin is, over its width.
  [[nodiscard]] double remoteness() const;
  [[nodiscard]] std::string text() const;

  std::uint64_t number;
  double length = 1.0;  ///< the mesh's sides are within a factor of three of this
  bool steady = false;  ///< the last step is
  Problem problem;
  Options options;  ///< with few particles
  Sharing sharing;
  std::vector<double> steps;
};

}  // namespace neutral::test
