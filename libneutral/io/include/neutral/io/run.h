#pragma once

// Taking a deck's steps, and writing its result. Where the deck's options have a communicator, the functions that take
// steps or write are collective, and throw on all ranks or on none.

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
  std::size_t steps_restored = 0;  ///< the first of those, which a checkpoint held
  std::vector<std::string> notes;  ///< how a restart differs from an unbroken run of its deck
  Totals totals;
  std::vector<ZoneResult> zones;
  std::int64_t facets = 0;
  std::int64_t collisions = 0;
  double transport_seconds = 0.0;
  std::vector<std::filesystem::path> files_written;
};

/// Is told the step that is being taken, from 1, and the share that is done of all that are to be taken.
using RunProgress = std::function<void(std::size_t step, double done)>;

/// Takes those of the deck's steps that are still ahead of a solver that was made from it.
RunRecord take_steps(const Deck& deck, Solver& solver, const RunProgress& progress = {});

/// Makes a solver, restarts it if the deck says so, takes the steps, and writes checkpoints and the result. If a step
/// fails, or `progress` throws, the checkpoint is brought up to the last whole step. `unsaved` is told whenever that
/// comes to be needed, or no longer is.
RunRecord run_deck(const Deck& deck, const RunProgress& progress = {}, const std::function<void(bool)>& unsaved = {});

/// Those of the deck, and the checkpoint that it restarts from.
InputFiles files_read(const Deck& deck);

/// Throws the BadInput that run_deck() would throw before its first step. It changes no file.
void check_deck(const Deck& deck);

}  // namespace neutral::io
