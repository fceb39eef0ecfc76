#include "coupled/coupling.h"

#include <cmath>
#include <utility>

#include "neutral/io/program.h"

namespace neutral::coupled {

/// A GPU works on after a call returns, so the clock waits for it.
template <class Call>
auto Coupling::timed(double& seconds, const Call& call) {
  matter.wait();
  const io::Stopwatch clock;
  auto result = call();
  matter.wait();
  seconds = clock.seconds();
  return result;
}

Report Coupling::advance(double dt, const std::function<void(double)>& progress) {
  const io::Stopwatch clock;
  const double split = !transport ? 0.0 : (hydro ? 0.5 : 1.0);
  const auto monitor = [&progress](double from, double to) {
    return [&progress, from, to](double done) {
      progress(from + (to - from) * done);
      return true;
    };
  };

  Report report;
  matter.copy(matter.heating.cells(), matter.power.cells());
  if (transport) heat(dt, monitor(0.0, split), report);
  if (hydro) move(dt, monitor(split, 1.0), report);
  if (diffusion) conduct(dt, report);
  if (!hydro && !diffusion) matter.warm(dt);
  matter.wait();
  progress(1.0);

  Seconds& seconds = report.seconds;
  seconds.coupling = clock.seconds() - seconds.transport - seconds.hydro - seconds.diffusion;
  return report;
}

/// The neutrons fly through the matter as it is at the start of the step. Their deposit becomes a power that is even in
/// time.
void Coupling::heat(double dt, const Monitor& monitor, Report& report) {
  if (hydro && transport->steps_taken() > 0 && !neutrons_gone) {
    fetch_parts();
    std::vector<Part> parts;
    for (const Matter::Part& part : matter.parts())
      parts.push_back({part.name, part.fraction.cells(), part.density.cells()});
    parts.size() == 1 ? transport->set_density(parts[0].density) : transport->set_mixture(parts);
  }
  report.transport = timed(report.seconds.transport, [&] { return transport->advance(dt, monitor); });
  neutrons_gone = report.transport.alive == 0 && transport->time() > sources_end;
  // A steady solve's deposit is per second already.
  transport->add_energy_deposition(matter.power.cells(), joules_per_ev / (std::isinf(dt) ? 1.0 : dt), Per::volume);
}

/// As many cycles as stability needs, all with that power.
void Coupling::move(double dt, const Monitor& monitor, Report& report) {
  hydro->set_energy_source(matter.power.cells());
  const hydro::Limits limits{.max_step = max_hydro_step,
                             .monitor = [&](const hydro::Report& so_far) { return monitor(so_far.elapsed / dt); }};
  report.hydro = timed(report.seconds.hydro, [&] { return hydro->advance(dt, limits); });
  parts_stale = true;
}

/// A fluid has had the power already, and gets only what is conducted.
void Coupling::conduct(double dt, Report& report) {
  if (hydro) {
    fetch_temperature();
    tell_diffusion();
  } else {
    diffusion->set_source(matter.power.cells());
  }
  report.diffusion = timed(report.seconds.diffusion, [&] { return diffusion->advance(dt); });
  if (hydro) {
    diffusion->get_heat_gained(matter.conducted.cells());
    hydro->add_energy(matter.conducted.cells());
  }
}

void Coupling::tell_diffusion() {
  diffusion->set_heat_capacity(matter.capacity.cells());
  diffusion->set_conductivity(matter.conductivity.cells());
  diffusion->set_temperature(matter.temperature.cells());
}

void Coupling::fetch_parts() {
  if (std::exchange(parts_stale, false)) matter.follow_parts(*hydro);
}

void Coupling::fetch_temperature() {
  if (hydro) {
    fetch_parts();
    matter.follow_heat(*hydro);
  } else if (diffusion) {
    diffusion->get_temperature(matter.temperature.cells());
  }
}

double Coupling::energy() {
  if (hydro) {
    const hydro::Totals totals = hydro->totals();
    return totals.internal_energy + totals.kinetic_energy;
  }
  fetch_temperature();
  return matter.heat();
}

}  // namespace neutral::coupled
