#include "neutral/io/run.h"

#include <fmt/format.h>

#include <optional>

#include "result_file.h"

namespace neutral::io {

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

RunRecord take_steps(const Deck& deck, Solver& solver, const RunProgress& progress,
                     const std::function<void()>& after_step) {
  RunRecord record;
  const TimeSteps& time = deck.time;
  for (std::size_t step = 1; step <= time.count(); ++step) {
    const Monitor monitor = [&](double done) {
      if (progress) progress(step, time.done(step, done));
      return true;
    };
    try {
      record.steps.push_back(solver.advance(time.length(step, solver.time()), monitor));
    } catch (const InputError& error) {
      throw locate(deck, error);
    } catch (const RunError& error) {
      throw RunError(fmt::format("{}: step {} failed. {}", deck.path.string(), step, error.what()));
    }
    record.facets += record.steps.back().facets;
    record.collisions += record.steps.back().collisions;
    record.transport_seconds += record.steps.back().seconds;
    if (after_step) after_step();
  }
  record.options = solver.options();
  record.totals = solver.totals(Period::run);
  record.zones = read_zones(deck, solver, Period::run);
  return record;
}

RunRecord run_deck(const Deck& deck, const RunProgress& progress) {
  std::optional<ResultFile> result;
  if (!output_path(deck).empty()) result.emplace(deck);
  Solver solver = make_solver(deck);
  RunRecord record = take_steps(deck, solver, progress, [&] {
    if (result) result->add_step(solver);
  });
  if (result) record.files_written = result->finish(solver);
  return record;
}

void check_deck(const Deck& deck) {
  if (!output_path(deck).empty()) const ResultFile trial(deck);
  check_cells(deck);
}

}  // namespace neutral::io
