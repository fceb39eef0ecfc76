#pragma once

// Taking a deck's steps, and writing its result.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "neutral/io/deck.h"

namespace neutral::io {

struct ZoneResult {
  Zone zone;
  std::vector<ZoneTally> tallies;  ///< for each of its scores
};

std::vector<ZoneResult> read_zones(const Deck& deck, const Solver& solver, Period period);
/// [nuclide][group], without those that the zone is not split by.
Extents extents_of(const Zone& zone, const ZoneTally& tally);

/// Writes the scores and the zones of the run, or of the last step, and returns the fields by cell.
std::vector<XdmfField> write_tallies(Hdf5Writer& file, const Deck& deck, const Solver& solver, Period period);

struct RunRecord {
  Options options;  ///< with every "auto" settled
  std::vector<StepReport> steps;
  Totals totals;
  std::vector<ZoneResult> zones;
  std::int64_t facets = 0;
  std::int64_t collisions = 0;
  double transport_seconds = 0.0;
  std::vector<std::filesystem::path> files_written;
};

/// Is told the step that is being taken, from 1, and the share of the whole run that is done.
using RunProgress = std::function<void(std::size_t step, double done)>;

/// Takes all the deck's steps with a solver that was made from it.
RunRecord take_steps(const Deck& deck, Solver& solver, const RunProgress& progress = {},
                     const std::function<void()>& after_step = {});

/// Makes a solver, takes the steps, and writes the result unless the deck's output is "none".
RunRecord run_deck(const Deck& deck, const RunProgress& progress = {});

/// Throws the BadInput that run_deck() would throw before its first step. It changes no file.
void check_deck(const Deck& deck);

}  // namespace neutral::io
