#pragma once

// Running a problem, and comparing two runs.

#include <gtest/gtest.h>

#include <vector>

#include "neutral/neutral.hpp"

namespace neutral::test {

/// All that can be read from a solver.
struct Outcome {
  std::vector<StepReport> steps;
  double time = 0.0;
  std::int64_t steps_taken = 0;
  Totals totals;  ///< of the run, as the next two are
  CellTally deposition;
  CellTally fluence;
  CellTally last_deposition;
  std::vector<Particle> census;  ///< sorted by identity
};

/// It closes, and has this start and end, to 1e-10 of its largest entry.
void check_ledger(const char* what, const Ledger& ledger, double start, double end);

/// Solver::advance, and a check of promise 1: the ledgers close, they start and end with what the census holds, and
/// every particle of the census is in its cell and has a unit direction. Collective.
StepReport checked_advance(Solver& solver, double dt);

Outcome read_outcome(const Solver& solver, std::vector<StepReport> steps = {});
/// Takes checked steps.
Outcome run(Solver& solver, double dt, int steps = 1);
Outcome run(const Problem& problem, const Options& options, double dt = infinity, int steps = 1);

/// What promise 2 allows a tally, as a share of its largest cell.
inline constexpr double promised_tolerance = 1e-6;

/// Promise 2. Counts and the census are equal. Sums differ only by rounding, which on ordinary problems is far less
/// than is promised.
testing::AssertionResult same_histories(const Outcome& found, const Outcome& expected, double tolerance = 1e-9);
/// Promise 3. It is made only for the CPU, so on another device this is same_histories.
testing::AssertionResult same_bits(const Outcome& found, const Outcome& expected);

/// No value is further from its fellow than `tolerance` times the largest one expected.
testing::AssertionResult all_close(const std::vector<double>& found, const std::vector<double>& expected,
                                   double tolerance);

const Estimate& leakage_through(const Totals& totals, Face face);

}  // namespace neutral::test
