#pragma once

#include <optional>
#include <string>

#include "fields/grid.h"
#include "hydro/store.h"
#include "hydro/sweeper.h"
#include "neutral/hydro.h"

namespace neutral::hydro {

/// solver.cpp sets it up and reads it, input.cpp takes the host's arrays, and advance.cpp takes the cycles.
struct Solver::Implementation {
  Implementation(const Problem& problem, const Options& options);

  /// Throws InputError until there is a state.
  void require_state(const std::string& call) const;
  /// The rate that the state would have with energy added. Throws InputError if it would not be physical.
  double survey(const std::string& key, const StateView& state, CellArray<const double> energy, double scale) const;
  [[nodiscard]] double integral(fields::View<const double> values) const;

  /// Takes one cycle and adds it to the report, or else changes nothing and says why.
  struct Refusal {
    double step;  ///< to try next
    std::optional<Shape> unphysical;
  };
  std::optional<Refusal> try_cycle(double dt, Report& report);

  fields::Executor executor;
  fields::Grid grid;
  fields::Array<Gas<double>> gases;
  Fluid fluid;
  Store store;
  Sweeper sweeper;
  double courant;

  std::optional<fields::Field<double>> source;
  double power = 0.0;  ///< W, of the whole source
  /// The most cells that a wave crosses in a second: in the last cycle, or in the state as the host left it.
  double rate = 0.0;
  bool has_state = false;
  bool reversed = false;  ///< whether the next cycle takes the axes from last to first
  double time = 0.0;
};

}  // namespace neutral::hydro
