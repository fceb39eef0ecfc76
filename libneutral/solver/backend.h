#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "bank/census.h"
#include "mesh/axes.h"
#include "mesh/cells.h"
#include "neutral/solver.h"
#include "physics/model.h"
#include "source/sources.h"
#include "tally/mesh_tallies.h"
#include "tally/scoring.h"
#include "tally/sums.h"
#include "xs/materials.h"

namespace neutral::core {

/// What stays the same for a solver's life.
struct Setup {
  Setup(const Problem& problem, Options settled);

  /// The model of a step, with pointers to host memory and without the arrays of cells.
  [[nodiscard]] Model model(const StepSources& sources, std::int64_t step, double dt) const;
  /// The births of a step.
  [[nodiscard]] Births births(const StepSources& sources) const;

  Options options;
  Team team;
  Axes axes;
  Materials materials;
  Scoring scoring;
  TallyShape tallies;
};

struct StepOutcome {
  std::vector<Sums> batches;
  std::vector<double> zones;  ///< [batch][bin]
  std::int64_t alive = 0;
};

/// The state that lives where the particles are tracked: cells, census and tallies.
/// A call that throws leaves it as it was.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual void set_density(CellArray<const double> density) = 0;
  /// `step` counts from 1.
  virtual StepOutcome advance(const StepSources& sources, std::int64_t step, double dt, const Monitor& monitor) = 0;
  /// Takes back the advance() that was the last call to change the census.
  virtual void undo_step() = 0;
  virtual void add_energy_deposition(CellArray<double> heat, double scale, Per per) const = 0;
  /// Fills arrays of zeros, in the order [z][y][x]. `std_err` may be null. Fluence is not yet divided by volume.
  virtual void read_tally(int score, Period period, double* mean, double* std_err) const = 0;
  [[nodiscard]] virtual std::vector<Particle> census() const = 0;
};

std::unique_ptr<Backend> make_cpu_backend(Setup& setup, Cells cells);
std::unique_ptr<Backend> make_cuda_backend(Setup& setup, const Cells& cells, const Box& first_source);
double cpu_backend_bytes(const Problem& problem, const Options& settled, Timing timing);

}  // namespace neutral::core
