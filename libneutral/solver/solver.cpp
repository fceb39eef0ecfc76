// The Solver's life and its steps. What hosts set is in setters.cpp, and what they read in readers.cpp.

#include "neutral/solver.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "algorithms/stuck.h"
#include "solver/require.h"
#include "solver/state.h"
#include "solver/step.h"
#include "solver/validate.h"
#include "tally/reports.h"

namespace neutral {
namespace {

/// Population control hides a growing population in its weights.
void require_bounded_weight(const std::vector<core::Sums>& run, const std::vector<core::Sums>& step) {
  double born = 0.0;
  double alive = 0.0;
  for (std::size_t batch = 0; batch < run.size(); ++batch) {
    born += run[batch][core::sum::born] + step[batch][core::sum::born];
    alive += step[batch][core::sum::end];
  }
  if (alive > born * static_cast<double>(limits::multiplication)) core::fail_as_unbounded();
}

core::Progress after_step(core::Progress progress, double dt, core::StepOutcome outcome) {
  ++progress.steps;
  if (dt < infinity) {
    const double owed = dt + progress.time_rounding;
    const double start = std::exchange(progress.time, progress.time + owed);
    progress.time_rounding = owed - (progress.time - start);
  }
  for (std::size_t batch = 0; batch < progress.run.size(); ++batch) {
    core::add_to(progress.run[batch], outcome.batches[batch]);
  }
  progress.last_step = std::move(outcome.batches);
  for (std::size_t bin = 0; bin < outcome.zones.size(); ++bin) progress.run_zones[bin] += outcome.zones[bin];
  progress.last_zones = std::move(outcome.zones);
  return progress;
}

}  // namespace

Solver::Solver(const Problem& problem, const Options& options) {
  const core::DefaultFloatEnvironment environment;
  core::Ranks ranks(options.communicator);
  ranks.together([&] { state_ = std::make_unique<State>(problem, options, ranks); });
  state_->join(problem);
}

Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

StepReport Solver::advance(double dt, const Monitor& monitor) {
  const core::DefaultFloatEnvironment environment;
  const auto started = std::chrono::steady_clock::now();
  State& state = *state_;
  state.ranks.together(
      [&] { dt == infinity ? core::validate_for_steady(state.sources) : core::require_positive("advance: dt", dt); });
  if (!state.ranks.same(dt)) {
    throw InputError("advance: dt",
                     fmt::format("is {} here, and differs on another rank. All must take one step.", dt));
  }
  state.measure_zones();

  state.before.reset();
  const auto added = static_cast<std::int64_t>(state.ranks.sum(static_cast<double>(state.added.size())));
  core::StepOutcome outcome = core::take_step(state, dt, monitor);
  StepReport report;
  core::Progress next;
  state.ranks.together([&] {
    require_bounded_weight(state.now.run, outcome.batches);
    report = core::report_of(outcome.batches);
    report.alive = outcome.alive;
    state.setup->scoring.divide_by_volumes(outcome.zones, state.zone_volumes);
    next = after_step(state.now, dt, std::move(outcome));
  });
  next.added += added;
  state.backend->keep_step();
  state.added_tried = false;
  state.before = {std::exchange(state.now, std::move(next)), std::exchange(state.added, {})};
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return report;
}

void Solver::undo_step() {
  State& state = *state_;
  if (!state.before) {
    throw InputError("undo_step",
                     "there is no step to undo. Only the last step can be, once, until the next advance().");
  }
  core::Before& before = *state.before;
  state.ranks.together([&] { state.added.reserve(before.added.size() + state.added.size()); });
  state.added.insert(state.added.begin(), before.added.begin(), before.added.end());
  state.added_tried = true;
  state.backend->undo_step();
  state.now = std::move(before.progress);
  state.before.reset();
}

double Solver::time() const { return state_->now.time; }
std::int64_t Solver::steps_taken() const { return state_->now.steps; }
const Mesh& Solver::mesh() const { return state_->setup->axes.mesh(); }
Block Solver::block() const { return state_->setup->axes.block(); }
const Options& Solver::options() const { return state_->setup->options; }

}  // namespace neutral
