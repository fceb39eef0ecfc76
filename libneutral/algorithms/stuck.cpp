#include "algorithms/stuck.h"

#include <fmt/core.h>

#include "neutral/error.h"

namespace neutral::core {

void fail_as_stuck(const Banked& banked, bool for_ever, double max_events) {
  const Particle particle = to_particle(banked);
  const auto [i, j, k] = particle.cell;
  const auto [u, v, w] = particle.direction;
  const std::string why =
      for_ever
          ? "flies for ever: nothing lies ahead of it, and the step has no end"
          : fmt::format(
                "has had run.max_events = {:.0f} events in one step. If it is trapped between mirrors with nothing to "
                "absorb it, take steps of finite length or open a face; if not, raise run.max_events",
                max_events);
  throw RunError(
      fmt::format("advance: particle {:016x}{:016x}, in cell ({}, {}, {}) with direction ({:.6g}, {:.6g}, {:.6g}) and "
                  "energy {:.6g} "
                  "eV, {}. The solver is as it was before the step.",
                  particle.identity[0], particle.identity[1], i, j, k, u, v, w, particle.energy_ev, why));
}

void require_bounded(std::int64_t started, std::int64_t secondaries, std::int64_t waiting) {
  // One neutron can start a chain far longer than the mean.
  const std::int64_t families = started + 1000;
  if (secondaries / limits::multiplication > families) fail_as_unbounded();
  require_bounded_census(started, waiting);
}

void require_bounded_census(std::int64_t started, std::int64_t survivors) {
  if (survivors > 20 * started + 200'000) fail_as_unbounded();
}

void fail_as_unbounded() {
  throw RunError(
      "advance: the population of neutrons grows without bound. The system is supercritical, or so nearly "
      "critical that it "
      "multiplies its source thousands of times; only subcritical systems can be solved. The solver is as "
      "it was before "
      "the step.");
}

}  // namespace neutral::core
