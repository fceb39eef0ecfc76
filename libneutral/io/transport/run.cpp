#include "neutral/io/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checkpoints.h"
#include "result_file.h"

namespace neutral::io {
namespace {

/// The solver compares the ranks' problems. A difference in any of these would leave some waiting for the others.
void require_one_run(const Deck& deck) {
  deck.ranks().require_same(
      fmt::format("{} {} {} {} {} {}", deck.time.count(), deck.each_step, output_path(deck).empty(),
                  deck.run.checkpoint.has_value(), deck.run.restart.has_value(), deck.cell_files.size()),
      "their steps, or in the files that they read and write");
}

/// How many of the deck's steps lie before the clock.
std::size_t steps_before(const Deck& deck, double clock) {
  constexpr double rounding = 1e-9;  // the clock is a sum of up to max_steps lengths
  const std::vector<double>& edges = deck.time.edges;
  const auto nearest = std::ranges::min_element(edges, {}, [&](double edge) { return std::abs(edge - clock); });
  if (std::abs(*nearest - clock) > rounding * clock) {
    throw BadInput(fmt::format(
        "take_steps: the clock is at {} s, but must be on an edge of the problem's steps. The nearest is {} s.", clock,
        *nearest));
  }
  return nearest - edges.begin();
}

/// Takes the step that follows those in the record, and adds it. The record leaves out the first `skipped`.
void take_step(const Deck& deck, Solver& solver, const RunProgress& progress, RunRecord& record,
               std::size_t skipped = 0) {
  const std::size_t step = skipped + record.steps.size() + 1;
  const auto to_take = static_cast<double>(deck.time.count() - skipped - record.steps_restored);
  const Monitor monitor = [&](double share) {
    const auto taken = static_cast<double>(record.steps.size() - record.steps_restored);
    if (progress) progress(step, (taken + share) / to_take);
    return true;
  };
  try {
    deck.ranks().together([&] {
      record.steps.reserve(deck.time.count());
      monitor(0.0);  // a short step may never call it
    });
    record.steps.push_back(solver.advance(deck.time.length(step, solver.time()), monitor));
  } catch (const InputError& error) {
    throw locate(deck, error);
  } catch (const Cancelled&) {
    throw;
  } catch (const RunError& error) {
    throw RunError(fmt::format("{}: step {} failed. {}", deck.path.string(), step, error.what()));
  }
}

void sum_up(const Deck& deck, const Solver& solver, RunRecord& record) {
  deck.ranks().together([&] {
    for (const StepReport& step : record.steps) {
      record.facets += step.facets;
      record.collisions += step.collisions;
      record.transport_seconds += step.seconds;
    }
    record.options = solver.options();
    record.totals = solver.totals(Period::run);
    record.zones = read_zones(deck, solver, Period::run);
  });
}

}  // namespace

std::vector<ZoneResult> read_zones(const Deck& deck, const Solver& solver, Period period) {
  std::vector<ZoneResult> results;
  for (const Zone& zone : deck.problem.tallies.zones) {
    results.push_back({zone, {}});
    for (const Score score : zone.scores) results.back().tallies.push_back(solver.zone_tally(zone.name, score, period));
  }
  return results;
}

Extents extents_of(const Zone& zone, const ZoneTally& tally) {
  Extents extents;
  if (zone.by_nuclide) extents.push_back(std::ssize(tally.nuclides));
  if (!zone.group_edges.empty()) extents.push_back(tally.groups);
  return extents;
}

RunRecord take_steps(const Deck& deck, Solver& solver, const RunProgress& progress) {
  RunRecord record;
  const std::size_t skipped = steps_before(deck, solver.time());
  while (skipped + record.steps.size() < deck.time.count()) take_step(deck, solver, progress, record, skipped);
  sum_up(deck, solver, record);
  return record;
}

RunRecord run_deck(const Deck& deck, const RunProgress& progress, const std::function<void(bool)>& unsaved) {
  require_one_run(deck);
  ResultFile result(deck);
  Checkpoints checkpoints(deck, result, unsaved);
  RunRecord record;
  Solver solver = checkpoints.start(record);
  while (record.steps.size() < deck.time.count()) {
    try {
      take_step(deck, solver, progress, record);
    } catch (...) {
      checkpoints.before_stopping(solver, record);
      throw;
    }
    checkpoints.step_taken();
    result.add_step(solver);
    checkpoints.write_if_due(solver, record);
  }
  checkpoints.finish(solver, record);
  sum_up(deck, solver, record);
  record.files_written = result.finish(solver, record.notes);
  if (deck.run.checkpoint) record.files_written.push_back(deck.run.checkpoint->path);
  return record;
}

InputFiles files_read(const Deck& deck) {
  InputFiles files = deck.files;
  if (deck.run.restart) files.add(deck.run.restart->path);
  return files;
}

void check_deck(const Deck& deck) {
  require_one_run(deck);
  ResultFile trial(deck);
  Checkpoints checkpoints(deck, trial, {});
  if (!deck.run.restart) return check_cells(deck);
  RunRecord record;
  checkpoints.start(record);
}

}  // namespace neutral::io
