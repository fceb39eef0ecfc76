#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "neutral/problem.h"

namespace neutral {

/// A mean over batches, and its standard error where there is more than one batch.
struct Estimate {
  double mean = 0.0;
  std::optional<double> std_err{};
};

struct Totals {
  Estimate energy_deposition{};  ///< eV
  Estimate track_length{};       ///< m
  Estimate absorption{};         ///< neutrons
  Estimate leakage{};            ///< neutrons
  std::array<Estimate, face_count> leakage_by_face{};
};

/// Where the particles' own weight, or weight times kinetic energy, went. Each entry is summed apart from the others.
struct Ledger {
  double start = 0.0;
  double born = 0.0;
  double collisions = 0.0;  ///< a change, so negative for a loss
  double leaked = 0.0;
  double cutoff = 0.0;
  double games = 0.0;  ///< the change by roulette and by population control
  double end = 0.0;

  /// Zero, to rounding.
  [[nodiscard]] double imbalance() const { return start + born + collisions + games - leaked - cutoff - end; }
};

struct StepReport {
  std::int64_t facets = 0;  ///< cell faces reached, the mesh's own included
  std::int64_t collisions = 0;
  std::int64_t alive = 0;  ///< particles in the census, after population control
  double seconds = 0.0;    ///< wall time
  Ledger weight{};         ///< neutrons
  Ledger energy{};         ///< eV
  Totals totals{};
};

/// A score for each cell, in the order [z][y][x].
struct CellTally {
  std::vector<double> mean{};
  std::vector<double> std_err{};  ///< empty with one batch, or without Tallies::cell_errors
};

/// One score of a zone.
struct ZoneTally {
  std::vector<std::string> nuclides{};  ///< empty unless it is split by nuclide
  std::int64_t groups = 1;
  std::vector<Estimate> bins{};  ///< in the order [nuclide][group]
  Estimate total{};              ///< of all bins, with the error of that sum
};

}  // namespace neutral
