#pragma once

// The Euler equations for a mixture of fluids, on a rectilinear mesh in 2D or 3D. All is in SI units; in 2D, volumes
// and totals are per metre of depth.

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "neutral/cell_array.h"
#include "neutral/error.h"
#include "neutral/fields/options.h"
#include "neutral/mesh.h"

namespace neutral::hydro {

/// A stiffened gas: p = (gamma - 1) rho e - gamma p_infinity. It is an ideal gas if p_infinity is 0, and else a liquid,
/// which bears tension down to -p_infinity. The materials of a cell share its velocity and its pressure.
struct Material {
  double gamma = 1.4;
  double p_infinity = 0.0;  ///< Pa
};
inline constexpr std::int64_t most_materials = 16;

enum class Boundary { reflecting, outflow };

struct Problem {
  Mesh mesh{};  ///< its own `boundary` is for neutrons, and is not read
  std::vector<Material> materials{Material{}};
  std::array<Boundary, face_count> boundary{};  ///< indexed by Face
  double courant = 0.8;                         ///< the share of a cell that the fastest wave crosses in a cycle
};

using Options = fields::Options;

/// The host's arrays, in host or device memory. One that is left null is not given.
struct State {
  /// kg/m^3 of the mixture. The materials of a mixed cell each start with it, unless `material_densities` is given.
  CellArray<const double> density{};
  std::array<CellArray<const double>, 3> velocity{};  ///< m/s; default: at rest
  CellArray<const double> specific_energy{};          ///< internal, J/kg; give this or `pressure`
  CellArray<const double> pressure{};                 ///< Pa
  /// Each material's share of the volume. They add up to 1; one material needs none.
  std::vector<CellArray<const double>> fractions{};
  /// In place of `density`: each material's mass over the volume that it fills. It may be 0 where that is none.
  std::vector<CellArray<const double>> material_densities{};
};

enum class Quantity {
  density,
  velocity_x,
  velocity_y,
  velocity_z,
  pressure,
  specific_energy,  ///< internal, J/kg
  energy_density,   ///< internal, J/m^3
  sound_speed
};

enum class MaterialQuantity {
  fraction,         ///< of the cell's volume: in [0, 1], and they add up to 1 to rounding
  partial_density,  ///< its mass over the cell's volume
  own_density       ///< its mass over the volume that it fills; 0 where that is under 1e-12 of the cell
};

/// What the mesh holds.
struct Totals {
  double mass = 0.0;
  Vector momentum{};
  double internal_energy = 0.0;
  double kinetic_energy = 0.0;
  std::vector<double> material_mass{};
};

/// What advance() did. These close the totals' ledger to rounding: no floor ever adds mass or energy.
struct Report {
  double elapsed = 0.0;  ///< the `dt` asked for, exactly, unless `max_cycles` or the monitor stopped it sooner
  std::int64_t cycles = 0;
  std::int64_t repeated_cycles = 0;  ///< tries that were dropped, to keep the state positive or the step stable
  double source_energy = 0.0;        ///< J that the source gave
  double mass_out = 0.0;             ///< kg that left through outflow faces, less what came in
  double energy_out = 0.0;           ///< J, likewise
  Vector momentum_out{};             ///< kg m/s given to all faces, by flow and by pressure
};

struct Limits {
  std::int64_t max_cycles = std::numeric_limits<std::int64_t>::max();
  double max_step = infinity;  ///< seconds in one cycle
  /// Called after each cycle. If it returns false, advance() returns there.
  std::function<bool(const Report& so_far)> monitor{};
};

/// Checks a problem as Solver does, and returns the memory that it would take on its device.
double memory_bytes(const Problem& problem);

/// A call that throws InputError changes nothing. Setters copy, so the host may reuse its arrays at once. On a GPU,
/// work is queued on CUDA's default stream.
class Solver {
 public:
  explicit Solver(const Problem& problem, const Options& options = {});
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Needed before all else. Every cell needs density > 0 and pressure > -p_infinity: there is no void.
  void set_state(const State& state);
  /// W/m^3, until it is set again. A null array turns it off.
  void set_energy_source(CellArray<const double> power_density);
  /// Adds `scale` times the array, in J/m^3, to the internal energy at once. It may be negative.
  void add_energy(CellArray<const double> energy_density, double scale = 1.0);

  /// Takes stable cycles until `dt` has passed; the last ends on it. `dt` may be infinite if a limit ends the call.
  /// After a RunError the solver is at the end of its last whole cycle, which time() gives.
  Report advance(double dt, const Limits& limits = {});

  void get(Quantity quantity, CellArray<double> into) const;
  void get(MaterialQuantity quantity, std::int64_t material, CellArray<double> into) const;
  [[nodiscard]] Totals totals() const;
  /// The longest that the next cycle will be.
  [[nodiscard]] double stable_step() const;
  /// Seconds advanced since the solver was made.
  [[nodiscard]] double time() const;
  /// With nothing left unset.
  [[nodiscard]] const Options& options() const;

 private:
  struct Implementation;
  std::unique_ptr<Implementation> self_;
};

}  // namespace neutral::hydro
