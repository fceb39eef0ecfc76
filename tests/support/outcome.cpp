#include "support/outcome.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "support/options.h"

namespace neutral::test {
namespace {

using Values = std::vector<double>;

Values entries(const Ledger& l) { return {l.start, l.born, l.collisions, l.leaked, l.cutoff, l.games, l.end}; }

double largest(const Values& values) {
  double most = 0.0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

struct Holdings {
  double weight = 0.0;
  double energy = 0.0;
  double count = 0.0;
};

/// Of all ranks.
Holdings holdings(const std::vector<Particle>& census, const Options& options) {
  long double weight = 0.0;
  long double energy = 0.0;
  for (const Particle& particle : census) {
    weight += particle.weight / options.batches;
    energy += particle.weight * particle.energy_ev / options.batches;
  }
  std::array sums{static_cast<double>(weight), static_cast<double>(energy), static_cast<double>(census.size())};
  if (options.communicator) options.communicator->all_reduce(sums, Communicator::Reduction::sum);
  return {sums[0], sums[1], sums[2]};
}

testing::AssertionResult is_sound(const Particle& particle, const Mesh& mesh, const Block& block) {
  const auto [u, v, w] = particle.direction;
  if (!(std::abs(u * u + v * v + w * w - 1.0) < 1e-9)) return testing::AssertionFailure() << "no unit direction";
  if (!(particle.weight > 0.0 && particle.energy_ev > 0.0)) return testing::AssertionFailure() << "no weight or energy";
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const Values& edges = mesh.edges(axis);
    const double rounding = 1e-12 * std::max(std::abs(edges.front()), std::abs(edges.back()));
    const double at = particle.position[axis];
    const std::int64_t cell = particle.cell[axis] - block.lower[axis];
    if (!(at >= edges.at(cell) - rounding && at <= edges.at(cell + 1) + rounding)) {
      return testing::AssertionFailure() << "along axis " << axis << ", " << at << " is not in cell " << cell;
    }
  }
  return testing::AssertionSuccess();
}

/// Numbers that are compared on one scale.
struct Series {
  std::string name;
  Values values;
};

std::vector<Series> exact_parts(const Outcome& outcome) {
  std::vector<Series> parts{{"time, steps", {outcome.time, static_cast<double>(outcome.steps_taken)}}};
  for (const StepReport& step : outcome.steps) {
    const std::array counts{step.facets, step.collisions, step.alive};
    parts.push_back({"facets, collisions, alive", Values(counts.begin(), counts.end())});
  }
  Values census;
  for (const Particle& particle : outcome.census) {
    census.insert(census.end(), particle.position.begin(), particle.position.end());
    census.insert(census.end(), particle.direction.begin(), particle.direction.end());
    census.insert(census.end(), particle.cell.begin(), particle.cell.end());
    census.insert(census.end(), particle.identity.begin(), particle.identity.end());
    census.insert(census.end(), {particle.energy_ev, particle.weight, static_cast<double>(particle.batch)});
  }
  parts.push_back({"census (14 a particle: position, direction, cell, identity, energy, weight, batch)", census});
  return parts;
}

void add_totals(std::vector<Series>& parts, const Totals& totals) {
  const auto add = [&](const char* what, const Estimate& estimate) {
    parts.push_back({what, {estimate.mean, estimate.std_err.value_or(0.0)}});
  };
  add("total deposition", totals.energy_deposition);
  add("track length", totals.track_length);
  add("absorption", totals.absorption);
  add("leakage", totals.leakage);
  for (const Estimate& face : totals.leakage_by_face) add("leakage by face", face);
}

std::vector<Series> summed_parts(const Outcome& outcome) {
  std::vector<Series> parts;
  const auto add_cells = [&](const char* what, const CellTally& tally) {
    parts.push_back({what, tally.mean});
    parts.back().values.insert(parts.back().values.end(), tally.std_err.begin(), tally.std_err.end());
  };
  add_cells("deposition, then its errors", outcome.deposition);
  add_cells("fluence, then its errors", outcome.fluence);
  add_cells("last step's deposition, then its errors", outcome.last_deposition);
  add_totals(parts, outcome.totals);
  for (const StepReport& step : outcome.steps) {
    parts.push_back({"weight ledger", entries(step.weight)});
    parts.push_back({"energy ledger", entries(step.energy)});
    add_totals(parts, step.totals);
  }
  return parts;
}

testing::AssertionResult compare(const std::vector<Series>& found, const std::vector<Series>& expected,
                                 double tolerance) {
  if (found.size() != expected.size()) return testing::AssertionFailure() << "the numbers of steps differ";
  for (std::size_t part = 0; part < found.size(); ++part) {
    testing::AssertionResult result = all_close(found[part].values, expected[part].values, tolerance);
    if (!result) return result << " in part " << part << ": " << found[part].name;
  }
  return testing::AssertionSuccess();
}

}  // namespace

void check_ledger(const char* what, const Ledger& ledger, double start, double end) {
  SCOPED_TRACE(what);
  const double rounding = 1e-10 * largest(entries(ledger));
  EXPECT_NEAR(ledger.imbalance(), 0.0, rounding);
  EXPECT_NEAR(ledger.start, start, rounding);
  EXPECT_NEAR(ledger.end, end, rounding);
}

StepReport checked_advance(Solver& solver, double dt) {
  const Holdings start = holdings(solver.census(), solver.options());
  const StepReport report = solver.advance(dt);
  const std::vector<Particle> census = solver.census();
  const Holdings end = holdings(census, solver.options());
  check_ledger("weight ledger", report.weight, start.weight, end.weight);
  check_ledger("energy ledger", report.energy, start.energy, end.energy);
  EXPECT_EQ(report.alive, end.count);
  const Block block = solver.block();
  const auto unsound = std::find_if_not(census.begin(), census.end(),
                                        [&](const Particle& p) { return is_sound(p, solver.mesh(), block); });
  if (unsound != census.end()) ADD_FAILURE() << is_sound(*unsound, solver.mesh(), block).message();
  return report;
}

Outcome read_outcome(const Solver& solver, std::vector<StepReport> steps) {
  std::vector<Particle> census = solver.census();
  std::sort(census.begin(), census.end(), [](const Particle& a, const Particle& b) { return a.identity < b.identity; });
  return {std::move(steps),
          solver.time(),
          solver.steps_taken(),
          solver.totals(Period::run),
          solver.tally(Score::energy_deposition, Period::run),
          solver.tally(Score::fluence, Period::run),
          solver.tally(Score::energy_deposition, Period::last_step),
          std::move(census)};
}

Outcome run(Solver& solver, double dt, int steps) {
  std::vector<StepReport> reports(steps);
  for (StepReport& report : reports) report = checked_advance(solver, dt);
  return read_outcome(solver, std::move(reports));
}

Outcome run(const Problem& problem, const Options& options, double dt, int steps) {
  Solver solver(problem, options);
  return run(solver, dt, steps);
}

testing::AssertionResult same_histories(const Outcome& found, const Outcome& expected, double tolerance) {
  const testing::AssertionResult exact = compare(exact_parts(found), exact_parts(expected), 0.0);
  return exact ? compare(summed_parts(found), summed_parts(expected), tolerance) : exact;
}

testing::AssertionResult same_bits(const Outcome& found, const Outcome& expected) {
  return testing_cpu() ? same_histories(found, expected, 0.0) : same_histories(found, expected);
}

testing::AssertionResult all_close(const Values& found, const Values& expected, double tolerance) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " values, not " << expected.size();
  }
  const double allowed = tolerance * largest(expected);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!(std::abs(found[i] - expected[i]) <= allowed)) {
      return testing::AssertionFailure() << "value " << i << " is " << found[i] << ", not " << expected[i] << " +- "
                                         << allowed;
    }
  }
  return testing::AssertionSuccess();
}

const Estimate& leakage_through(const Totals& totals, Face face) {
  return totals.leakage_by_face[static_cast<int>(face)];
}

}  // namespace neutral::test
