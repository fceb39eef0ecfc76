#pragma once

#include <cstddef>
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
/// so values by cell are not looked at, and may still be null: the Solver checks those. Memory is this rank's.
Plan plan(const Problem& problem, const Options& options, Timing timing);

/// Is told the share of the step that is done, many times a second, on the thread that called advance().
/// Returning false cancels the step.
using Monitor = std::function<bool(double done)>;

/// Void, in an array of materials.
inline constexpr std::int32_t no_material = -1;

/// One material's share of each cell.
struct Part {
  std::string material{};
  CellArray<const double> fraction{};  ///< of the cell's volume
  CellArray<const double> density{};   ///< kg/m^3 of the material itself; not read where the fraction is 0
};

/// Moves particles through one step at a time. Solvers share nothing; each serves one calling thread at a time.
/// A call that throws leaves the solver as it was. Setters copy, and spans are in the order [z][y][x].
///
/// With Options::communicator, all ranks make the same calls, and an error on one is thrown on all. Only zone_tally()
/// and the calls below it may be made by one rank alone.
class Solver {
 public:
  Solver(const Problem& problem, const Options& options);
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Copies a density for every cell, in kg/m^3. Void cells stay void whatever they are given, and mixed cells keep
  /// their materials' shares of the mass.
  void set_density(CellArray<const double> density);
  void set_density(std::span<const double> density);

  /// Gives every cell a material, by its index in Problem::materials or as no_material, and a density. Each material
  /// must be one that a region names or that mixes, unless the problem has no regions. A host that counts from 1 passes
  /// that as `first`, and void is then 0.
  void set_materials(CellArray<const std::int32_t> material, CellArray<const double> density, std::int32_t first = 0);
  void set_materials(std::span<const std::int32_t> material, std::span<const double> density, std::int32_t first = 0);

  /// Fills cells with even blends of materials that mix. What the fractions leave of a cell is void. Cells that hold a
  /// material that does not mix are left as they are.
  void set_mixture(std::span<const Part> parts);

  /// Gives a source that has a Source::shape its strength in every cell: neutrons a second, or neutrons for a pulse.
  /// That replaces both its shape and its strength. Per::mass goes by the density that is set now.
  void set_source(std::int64_t source, CellArray<const double> strength, Per per = Per::volume);
  void set_source(std::int64_t source, std::span<const double> strength, Per per = Per::volume);

  /// Adds particles to the next step. Each rank gives its own, from anywhere in the mesh. If that step is
  /// undone they wait for the next, unless this is called again: the new ones, which may be none, then replace them.
  void add_particles(std::span<const Birth> births);

  /// Takes the step [time(), time() + dt). With an infinite `dt` it is a steady solve: every particle is followed to
  /// its end, the clock stays where it is, and the next steady solve draws new histories from the same sources.
  StepReport advance(double dt, const Monitor& monitor = {});

  /// Takes back the last step: census, clock and tallies. The next step then draws the same random numbers, and has
  /// the particles that were added for it.
  /// It can be called once after each advance() that succeeded, until the next advance() starts.
  void undo_step();

  /// Adds the last step's deposit in eV, times `scale`, to the host's array. Per::mass divides by the density that is
  /// set now, and adds nothing where that is 0.
  void add_energy_deposition(CellArray<double> heat, double scale = 1.0, Per per = Per::cell) const;
  void add_energy_deposition(std::span<double> heat, double scale = 1.0, Per per = Per::cell) const;

  /// The same for the share of a material that mixes. Per::volume is of the whole cell, and Per::mass of the material.
  void add_energy_deposition(std::string_view material, CellArray<double> heat, double scale = 1.0,
                             Per per = Per::cell) const;
  void add_energy_deposition(std::string_view material, std::span<double> heat, double scale = 1.0,
                             Per per = Per::cell) const;

  /// All that the solver has been given and has done since it was made. Each rank gets a piece of its own.
  [[nodiscard]] std::vector<std::byte> checkpoint() const;
  /// Goes on from a checkpoint of the same problem. If the ranks and their blocks are as they were, a rank needs only
  /// its own piece; otherwise each needs all pieces, end to end. No step can be undone afterwards.
  void restart(std::span<const std::byte> pieces);
  /// The same through one file, which all ranks must see. An old file stays whole until the new one is.
  void write_checkpoint(const std::string& file) const;
  void read_checkpoint(const std::string& file);

  [[nodiscard]] CellTally tally(Score score, Period period) const;
  /// The energy deposited in a material that mixes.
  [[nodiscard]] CellTally material_tally(std::string_view material, Period period) const;
  [[nodiscard]] ZoneTally zone_tally(std::string_view zone, Score score, Period period) const;
  [[nodiscard]] Totals totals(Period period) const;
  [[nodiscard]] std::vector<Particle> census() const;  ///< this rank's; cells count from the start of the whole mesh

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t steps_taken() const;
  /// The cells that arrays cover: in a decomposed run, this rank's block.
  [[nodiscard]] const Mesh& mesh() const;
  [[nodiscard]] Block block() const;             ///< where those lie in the problem's mesh
  [[nodiscard]] const Options& options() const;  ///< with every "auto" settled

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace neutral
