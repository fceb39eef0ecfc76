#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neutral/cell_array.h"
#include "neutral/error.h"
#include "neutral/options.h"
#include "neutral/particle.h"
#include "neutral/problem.h"
#include "neutral/report.h"

namespace neutral {

enum class Period { last_step, run };
enum class Per { cell, volume, mass };

/// Whether a run takes steps of finite length, or is one steady solve.
enum class Timing { stepped, steady };

struct DevicePlan {
  std::string name;
  double memory_bytes = 0.0;  ///< an estimate of the solver's peak there
  double memory_limit_bytes = 0.0;
};

/// What is known of a run before anything large is allocated.
struct Plan {
  Options options;                     ///< with every "auto" settled
  double memory_bytes = 0.0;           ///< an estimate of the solver's peak on the host
  std::vector<double> spectrum_cut;    ///< for each source, the share of its spectrum outside the data's range
  std::optional<DevicePlan> device{};  ///< for a run on a GPU
};

/// Checks a problem, and throws InputError at its first fault. The time does not grow with the number of cells, and
/// so densities by cell are not looked at, and may still be null: the Solver checks those.
Plan plan(const Problem& problem, const Options& options, Timing timing);

/// Is told the share of the step that is done, many times a second, on the thread that called advance().
/// Returning false cancels the step.
using Monitor = std::function<bool(double done)>;

/// Moves particles through one step at a time. Solvers share nothing; each serves one calling thread at a time.
/// A call that throws leaves the solver as it was.
class Solver {
 public:
  Solver(const Problem& problem, const Options& options);
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Copies a density for every cell, in kg/m^3. Void cells stay void whatever they are given.
  void set_density(CellArray<const double> density);
  void set_density(std::span<const double> density);  ///< in the order [z][y][x]

  /// Takes the step [time(), time() + dt). With an infinite `dt` it is a steady solve: every particle is followed to
  /// its end, the clock stays where it is, and the next steady solve draws new histories from the same sources.
  StepReport advance(double dt, const Monitor& monitor = {});

  /// Takes back the last step: census, clock and tallies. The next step then draws the same random numbers.
  /// It can be called once after each advance() that succeeded, until the next advance() starts.
  void undo_step();

  /// Adds the last step's deposit in eV, times `scale`, to the host's array. Per::mass divides by the density that is
  /// set now, and adds nothing where that is 0.
  void add_energy_deposition(CellArray<double> heat, double scale = 1.0, Per per = Per::cell) const;
  void add_energy_deposition(std::span<double> heat, double scale = 1.0, Per per = Per::cell) const;

  [[nodiscard]] CellTally tally(Score score, Period period) const;
  [[nodiscard]] ZoneTally zone_tally(std::string_view zone, Score score, Period period) const;
  [[nodiscard]] Totals totals(Period period) const;
  [[nodiscard]] std::vector<Particle> census() const;

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t steps_taken() const;
  [[nodiscard]] const Mesh& mesh() const;
  [[nodiscard]] const Options& options() const;  ///< with every "auto" settled

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace neutral
