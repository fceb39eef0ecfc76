#pragma once

// Evaluated data as kernels read it: a few flat arrays, whose records refer to each other by index.

#include <cstdint>

#include "xs/table_view.h"

namespace neutral::core::evaluated {

/// No reaction emits more neutrons than this.
inline constexpr double greatest_yield = 1000.0;

struct Slice {
  std::int32_t first = 0;
  std::int32_t count = 0;
};

/// Hashed energies that start at 0 and are followed by an infinite one, with a row of some array for each.
struct Grid {
  std::int32_t number = 0;
  std::int32_t first_energy = 0;
  std::int32_t first_row = 0;
};

/// In `numbers`: a polynomial's coefficients, or a table's x, then its y, then its intervals' interpolation codes.
struct FunctionRecord {
  Slice points;
  bool polynomial = true;
};

/// An interval of a distribution, and a column of its alias table (Walker, 1977), so that sampling needs no search.
struct alignas(32) Bin {
  double lower = 0.0;
  double width = 0.0;   ///< 0 for a discrete value
  double shape = 1.0;   ///< the density at the lower end over the bin's mean density, in [0, 2]
  double choice = 0.0;  ///< its fraction is the column's chance to give this bin; its whole part is the other bin
};

/// The cosines at one incident energy, as an isotropic part and a rest. Pairs of members are loaded together.
struct alignas(16) AngleRow {
  double energy_ev = 0.0;
  double per_ev = 0.0;  ///< 1 / the distance to the next row, or 0
  double rest = 0.0;    ///< the probability that is not isotropic
  double next_rest = 0.0;
  double first_bin = 0.0;  ///< of the rest
  double bins = 0.0;
};

/// The outgoing energies at one incident energy. Bin n starts at the distribution's point n.
struct SpectrumRow {
  double lowest = 0.0;  ///< the ends of the continuous part
  double highest = 0.0;
  Slice bins;
  std::int32_t lines = 0;
  std::int32_t angles = 0;  ///< the first point's r and a in `numbers`, or its cosines in `slices`
  bool histogram = false;
  bool holds = false;  ///< serves unchanged up to the next incident energy
};

struct LawRecord {
  enum class Kind { level, spectra, maxwell, evaporation, watt, madland_nix, kalbach_mann, correlated, n_body };
  Kind kind = Kind::level;
  FunctionRecord applicability;
  FunctionRecord temperature;  ///< theta, Watt's a, or Madland and Nix's highest
  FunctionRecord watt_b;
  double factor = 1.0;  ///< factor (E - threshold) is a level's energy, and the greatest that a formula gives
  double threshold_ev = 0.0;
  double light_ev = 0.0;
  double heavy_ev = 0.0;
  std::int32_t bodies = 0;
  Slice incident;  ///< energies in `numbers`
  std::int32_t first_spectrum = 0;
  Grid angles;
};

struct ProductRecord {
  FunctionRecord yield;
  double decay_rate = 0.0;
  Slice laws;
};

struct ReactionRecord {
  std::int32_t mt = 0;
  bool centre_of_mass = false;
  Slice products;
};

/// Reactions to choose among, in the order of their thresholds. From the grid's point `opens`, `offsets` gives the
/// place in `numbers` of each point's running sums over the reactions that are open there.
struct ReactionSet {
  Slice reactions;
  std::int32_t opens = 0;
  std::int32_t first_offset = 0;
};

/// In barns. Capture is all absorption but fission; inelastic is all else that is not elastic.
struct alignas(32) Partials {
  double elastic = 0.0;
  double inelastic = 0.0;
  double fission = 0.0;
  double capture = 0.0;

  [[nodiscard]] NEUTRAL_INLINE double scattering() const { return elastic + inelastic; }
  [[nodiscard]] NEUTRAL_INLINE double absorption() const { return fission + capture; }
  [[nodiscard]] NEUTRAL_INLINE double total() const { return scattering() + absorption(); }
};

/// In `numbers`, the energies are followed, for each, by its bands' cumulative probabilities, elastic, fission and
/// capture values.
struct UnresolvedRecord {
  double lowest_ev = 0.0;  ///< both 0 without tables
  double highest_ev = 0.0;
  Slice energies;
  std::int32_t bands = 0;
  bool factors = false;
  bool log_log = false;
  FunctionRecord inelastic;
};

/// What elastic scattering reads of a nuclide. Pairs of members are loaded together.
struct alignas(64) Target {
  double transfer = 0.0;      ///< 2 A / (A + 1), for mass ratio A
  double thermal_ev = 0.0;    ///< kT / A
  double rest_at_zero = 0.0;  ///< AngleRow::rest is at no energy above this line
  double rest_per_ev = 0.0;
  double moves_below_ev = 0.0;
  Grid angles;
};

struct NuclideRecord {
  double recoil = 0.0;       ///< 1 / (A + 1)
  std::int32_t isotope = 0;  ///< the same for one nuclide at all its temperatures
  Grid grid;                 ///< of `partials`
  ReactionSet inelastic;
  ReactionSet fission;
  std::int32_t first_fission = 0;  ///< the reaction whose yields and delayed groups serve all chances of fission
  FunctionRecord total_nu;         ///< no points if the products' yields add up to it
  UnresolvedRecord unresolved;
};

struct View {
  const Target* targets = nullptr;
  const NuclideRecord* nuclides = nullptr;
  const Partials* partials = nullptr;
  const ReactionRecord* reactions = nullptr;
  const ProductRecord* products = nullptr;
  const LawRecord* laws = nullptr;
  const SpectrumRow* spectra = nullptr;
  const AngleRow* angles = nullptr;
  const Bin* bins = nullptr;
  const Slice* slices = nullptr;
  const std::int32_t* offsets = nullptr;
  const double* numbers = nullptr;
  const double* energies = nullptr;
  HashView hash;
  double highest_ev = 0.0;  ///< the lowest of the grids' tops

  /// The interval of a grid that holds the energy.
  [[nodiscard]] NEUTRAL_INLINE std::int32_t find(const Grid& grid, double energy_ev) const {
    return HashView::search(energies + grid.first_energy, hash.bucket(hash.ranges[grid.number], energy_ev), energy_ev);
  }
};

}  // namespace neutral::core::evaluated
