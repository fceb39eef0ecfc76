#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hydro/implementation.h"
#include "solver/require.h"

namespace neutral::hydro {
namespace {

void require_end(double dt, const Limits& limits) {
  if (dt != infinity) core::require_not_negative("advance.dt", dt);
  if (limits.max_step != infinity) core::require_positive("advance.max_step", limits.max_step);
  core::require_count("advance.max_cycles", limits.max_cycles, 0, Limits().max_cycles);
  if (dt == infinity && limits.max_cycles == Limits().max_cycles && !limits.monitor) {
    throw InputError("advance.dt", "is infinite, and nothing else ends the call. Give max_cycles or a monitor.");
  }
}

/// The longest step, up to `longest`, that fits a whole number of times. Equal steps leave no sliver at the end.
double even_step(double remaining, double longest) {
  const double steps = std::ceil(remaining / longest * (1.0 - 1e-12));
  return steps < 1e12 ? remaining / std::max(steps, 1.0) : longest;
}

[[noreturn]] void give_up(double time, double step, const std::optional<Shape>& cell) {
  const std::string what =
      cell ? fmt::format(
                 "keeps cell ({}, {}, {}) at density > 0 and pressure > -p_infinity. A sink may have taken all "
                 "of its energy",
                 (*cell)[0], (*cell)[1], (*cell)[2])
           : "is both stable and long enough to move the clock";
  throw RunError(fmt::format("hydro: at time {} s, no step down to {:.3g} s {}. The solver is as it was at that time.",
                             time, step, what));
}

}  // namespace

/// Reversing the axes in every other cycle, with half of the source on each side, makes the splitting second order.
std::optional<Solver::Implementation::Refusal> Solver::Implementation::try_cycle(double dt, Report& report) {
  const int count = fluid.dimensions;
  Sweep sweep;
  sweep.dt = dt;
  if (source) sweep.source = source->view();
  double fastest = 0.0;
  std::array<double, face_values> outflow{};
  for (int n = 0; n < count; ++n) {
    sweep.axis = reversed ? count - 1 - n : n;
    sweep.from = n == 0 ? store.now() : sweep.to;
    sweep.to = store.spare(n % 2);
    sweep.source_before = n == 0 ? 0.5 * dt : 0.0;
    sweep.source_after = n == count - 1 ? 0.5 * dt : 0.0;
    const Sweeper::Outcome outcome = sweeper.run(sweep);
    fastest = std::max(fastest, outcome.rate);
    if (fastest * dt > 1.0) return Refusal{std::clamp(courant / fastest, 1e-3 * dt, 0.9 * dt), std::nullopt};
    if (outcome.unphysical) return Refusal{0.5 * dt, outcome.unphysical};
    for (int value = 0; value < face_values; ++value) outflow[value] += outcome.outflow[value];
  }
  store.keep((count - 1) % 2);
  rate = fastest;
  reversed = !reversed;
  ++report.cycles;
  report.source_energy += dt * power;
  report.mass_out += dt * outflow[0];
  report.energy_out += dt * outflow[1];
  for (int axis = 0; axis < count; ++axis) report.momentum_out[axis] += dt * outflow[2 + axis];
  return std::nullopt;
}

Report Solver::advance(double dt, const Limits& limits) {
  Implementation& self = *self_;
  self.require_state("advance");
  require_end(dt, limits);
  constexpr int most_tries = 24;
  const double start = self.time;
  Report report;
  while (report.elapsed < dt && report.cycles < limits.max_cycles) {
    const double remaining = dt - report.elapsed;
    double step = even_step(remaining, std::min(stable_step(), limits.max_step));
    std::optional<Shape> unphysical;
    for (int tries = 0;; ++tries) {
      if (tries == most_tries || !(report.elapsed + step > report.elapsed)) give_up(self.time, step, unphysical);
      const auto refusal = self.try_cycle(step, report);
      if (!refusal) break;
      ++report.repeated_cycles;
      step = even_step(remaining, refusal->step);
      unphysical = refusal->unphysical;
    }
    report.elapsed = step == remaining ? dt : report.elapsed + step;
    self.time = start + report.elapsed;
    if (limits.monitor && !limits.monitor(report)) break;
  }
  return report;
}

}  // namespace neutral::hydro
