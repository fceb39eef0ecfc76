#pragma once

// A host that uses all that a solver offers between steps, on any number of ranks.

#include "support/problems.h"
#include "support/ranks.h"

namespace neutral::test {

class BusyHost {
 public:
  /// All that it has read.
  struct Findings {
    Outcome outcome;
    std::vector<std::vector<double>> further;  ///< each material's heat in the last step, and the zones
  };

  explicit BusyHost(const Shape& shape, Spacing spacing = Spacing::even);

  /// Gives the solver what its next step needs. What it gives for the second step lasts into the third.
  void feed(Solver& solver) const;
  /// Feeds and takes steps until `steps` have been taken in all.
  std::vector<StepReport> step_to(Solver& solver, std::int64_t steps) const;
  [[nodiscard]] Findings read(const Solver& solver, std::vector<StepReport> steps = {}) const;
  /// Three steps.
  [[nodiscard]] Findings run(const Options& options) const;

  Problem problem;
};

/// To `tolerance`, which is 0 for the same bits.
testing::AssertionResult same_findings(const BusyHost::Findings& found, const BusyHost::Findings& expected,
                                       double tolerance);

/// What ranks promise. A standard error is good only to 1e-8 of its mean where replicated ranks share it.
inline constexpr double rank_tolerance = 1e-7;

}  // namespace neutral::test
