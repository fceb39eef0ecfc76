#pragma once

// Heat conduction, C dT/dt = div(k grad T) + q, by backward Euler on a rectilinear mesh. See docs/diffusion.md.
// On a 2D mesh, heat and power are per metre of depth.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "neutral/cell_array.h"
#include "neutral/error.h"
#include "neutral/mesh.h"
#include "neutral/options.h"

namespace neutral::diffusion {

struct Problem {
  Mesh mesh{};  ///< its `boundary` is for particles, and is ignored
  /// The temperature at which each Face is held, in K. A face that has none is insulated.
  std::array<std::optional<double>, face_count> face_temperature{};
};

struct Options {
  double tolerance = 1e-9;  ///< on StepReport::residual
  std::int64_t max_iterations = 2000;
  std::string device = "cpu";  ///< "cpu", "cuda" or "cuda:N"
  std::optional<Simd> simd{};
  std::optional<std::int64_t> threads{};  ///< default: OpenMP's
};

/// What is known of a run before anything large is allocated.
struct Plan {
  Options options;            ///< with every choice settled
  double memory_bytes = 0.0;  ///< the solver's fields, on its device
};

/// Checks a problem, and throws InputError at its first fault. The time does not grow with the number of cells.
Plan plan(const Problem& problem, const Options& options);

/// In J, or in W for a steady solve. gained = source + the sum of `faces`, to rounding, whatever the tolerance.
struct Ledger {
  double gained = 0.0;  ///< the sum of heat capacity x volume x change of temperature; 0 for a steady solve
  double source = 0.0;
  std::array<double, face_count> faces{};  ///< what came in through each Face
};

struct StepReport {
  std::int64_t iterations = 0;
  /// The 2-norm of the residual over that of the right-hand side, or of the old temperatures' residual if that is less.
  double residual = 0.0;
  Ledger ledger{};
  double seconds = 0.0;  ///< wall time, with the set-up of the multigrid levels
};

/// Conducts heat one step at a time. Solvers share nothing; each serves one calling thread at a time.
/// A call that throws leaves the solver as it was.
///
/// Every field starts at 0, and holds until it is set again. Setters copy, from the host's memory or the GPU's.
/// A cell with neither heat capacity nor conductivity is void: its temperature stays as it was set.
class Solver {
 public:
  explicit Solver(const Problem& problem, const Options& options = {});
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  void set_heat_capacity(CellArray<const double> capacity);     ///< per volume, in J/m^3/K; >= 0
  void set_conductivity(CellArray<const double> conductivity);  ///< in W/m/K; >= 0
  void set_temperature(CellArray<const double> temperature);    ///< in K
  void set_source(CellArray<const double> source);              ///< in W/m^3; it may be negative

  /// Takes one step. An infinite `dt` solves for the steady state, and leaves the clock where it is.
  /// Throws InputError if the step has no single answer, as when a source's heat has nowhere to go, and RunError if
  /// the solve does not converge.
  StepReport advance(double dt);

  void get_temperature(CellArray<double> temperature) const;
  /// What each cell gained in the last step, in J/m^3, source included. Unlike a difference of two temperatures, it
  /// keeps all its digits when the change is small.
  void get_heat_gained(CellArray<double> heat) const;

  /// The sum of heat capacity x volume x temperature, in J.
  [[nodiscard]] double heat() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] const Plan& plan() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace neutral::diffusion
