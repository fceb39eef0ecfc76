#pragma once

// One step of three packages that know nothing of each other: neutrons heat, the fluid moves, and heat spreads.

#include <functional>
#include <optional>

#include "coupled/matter.h"
#include "neutral/diffusion.h"
#include "neutral/hydro.h"
#include "neutral/solver.h"

namespace neutral::coupled {

inline constexpr double joules_per_ev = 1.602176634e-19;

/// Wall time within each package's advance(). All else in a step is the cost of coupling.
struct Seconds {
  double transport = 0.0;
  double hydro = 0.0;
  double diffusion = 0.0;
  double coupling = 0.0;
};

/// Each package's own report. That of one which is switched off is zero.
struct Report {
  StepReport transport{};
  hydro::Report hydro{};
  diffusion::StepReport diffusion{};
  Seconds seconds{};
};

/// With hydro, the state is hydro's, and the others are told of it in each step. Without, the temperature is
/// diffusion's, or with neither, the matter's.
struct Coupling {
  Matter matter;
  std::optional<Solver> transport{};
  std::optional<hydro::Solver> hydro{};
  std::optional<diffusion::Solver> diffusion{};
  double max_hydro_step = infinity;
  double sources_end = infinity;  ///< no neutron is born after this time
  bool neutrons_gone = false;     ///< for good, so that transport needs no news of the fluid
  bool parts_stale = true;        ///< the fluid has moved since the matter took its fractions and densities

  /// An infinite `dt` solves for the steady state, of transport and diffusion. `progress` is told the share that is
  /// done.
  Report advance(double dt, const std::function<void(double)>& progress);

  /// Gives diffusion the matter's heat capacity, conductivity and temperature.
  void tell_diffusion();
  /// Brings the matter's temperature up to date.
  void fetch_temperature();
  /// Internal and kinetic, in J. Without hydro, it is the heat.
  double energy();

 private:
  void fetch_parts();
  void heat(double dt, const Monitor& monitor, Report& report);
  void move(double dt, const Monitor& monitor, Report& report);
  void conduct(double dt, Report& report);
  template <class Call>
  auto timed(double& seconds, const Call& call);
};

}  // namespace neutral::coupled
