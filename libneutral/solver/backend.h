#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "bank/census.h"
#include "mesh/refills.h"
#include "mesh/terrain_view.h"
#include "solver/setup.h"
#include "tally/sums.h"

namespace neutral::core {

struct StepOutcome {
  std::vector<Sums> batches;
  std::vector<double> zones;  ///< [batch][bin]
  std::int64_t alive = 0;
};

/// A call of add_energy_deposition().
struct Deposition {
  CellArray<double> heat;
  double scale;
  Per per;
  int part;  ///< among the materials that mix, or -1 for all
  int score;
};

/// All that a backend holds between steps, in host memory.
struct Stored {
  Cells cells;
  StoredTallies tallies;
  Census census;
};

/// One rank's state that lives where the particles are tracked: cells, census and tallies. It knows of no other rank.
/// A call that throws leaves it as it was.
///
/// Where all ranks must succeed before any changes, a call checks and allocates, and returns the change to be made.
class Backend {
 public:
  using Change = std::function<void()>;

  virtual ~Backend() = default;

  /// It also finds the refill's `signature`, unless that is null.
  [[nodiscard]] virtual Change prepare(const Refill& refill, double* signature) = 0;
  /// Of the cells as they are now.
  [[nodiscard]] virtual Greatest greatest() const = 0;

  // A step is these calls, in this order. Until keep_step() it may be dropped, by beginning another.
  /// `model` is Setup::model()'s, and `sources` must outlive the step.
  virtual void begin_step(const Model& model, const StepSources& sources, const Greatest& greatest) = 0;
  /// Any number of times. It adds the particles that leave for other ranks to `emigrants`. It may throw StartAgain.
  virtual void track(const Work& work, const Monitor& monitor, std::vector<Migrant>& emigrants) = 0;
  virtual StepOutcome end_tracking() = 0;
  /// As MeshTallies has these, with arrays in host memory.
  virtual void take_copy(std::int64_t copy, double* to) = 0;
  virtual void add_copy(std::int64_t copy, const double* from) = 0;
  /// Population control, by each batch's target weight. Returns the changes to the sums, and how many are left.
  virtual StepOutcome control(std::span<const double> targets) = 0;
  virtual void keep_step() noexcept = 0;
  /// Takes back the keep_step() that was the last call to change the census.
  virtual void undo_step() noexcept = 0;

  /// `deposits` is a host array to be used in place of the last step's own, or null.
  [[nodiscard]] virtual Change prepare(const Deposition& deposition, const double* deposits) const = 0;
  /// Fills arrays of zeros, in the order [z][y][x]. `std_err` may be null. Fluence is not yet divided by volume.
  virtual void read_tally(int score, Period period, double* mean, double* std_err) const = 0;
  /// A copy on the host, in the order [z][y][x], of an array in device memory.
  [[nodiscard]] virtual Buffer<double> fetch(const std::string& key, CellArray<const double> array) const = 0;

  // The parts of Stored.
  virtual void read_cells(const std::function<void(const CellsView&)>& visit) const = 0;
  virtual void read_run(std::int64_t copy, int score, double* to) const = 0;
  [[nodiscard]] virtual std::int64_t census_size() const = 0;
  /// In the order of their batches.
  virtual void read_census(const std::function<void(std::span<const Banked>)>& visit) const = 0;
  /// It may take from `stored`, which must outlive the change.
  [[nodiscard]] virtual Change prepare(Stored& stored) = 0;
};

std::unique_ptr<Backend> make_cpu_backend(Setup& setup, Cells cells);
std::unique_ptr<Backend> make_cuda_backend(Setup& setup, const Cells& cells, const Box& first_source);
double cpu_backend_bytes(const Problem& own, const Options& settled, Timing timing);

}  // namespace neutral::core
