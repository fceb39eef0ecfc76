#include "solver/step.h"

#include <algorithm>

#include "algorithms/stuck.h"
#include "bank/population.h"
#include "solver/rounds.h"
#include "source/cell_births.h"

namespace neutral::core {
namespace {

/// Each batch stands for the whole source.
std::vector<Births> births_of_boxes(std::int64_t particles, std::int64_t batches, double neutrons) {
  std::vector<Births> births;
  std::int64_t number = 0;
  for (std::int32_t batch = 0; batch < batches; ++batch) {
    const std::int64_t count = particles / batches + (batch < particles % batches ? 1 : 0);
    births.push_back({batch, false, number, count, neutrons / static_cast<double>(count)});
    number += count;
  }
  return births;
}

/// Boxes and shaped sources share the particles by their strengths.
StepBirths plan_births(const SolverState& state, StepSources& sources) {
  // With so many in the mean, a batch has none once in 1e14 times.
  constexpr std::int64_t least_by_cell = 32;
  const Setup& setup = *state.setup;
  const std::int64_t particles = setup.options.particles;
  const std::int64_t batches = setup.options.batches;
  const double in_cells = shaped_neutrons(state.shapes, sources);
  std::int64_t of_boxes = 0;
  StepBirths births;
  if (const double in_boxes = sources.box_neutrons(); in_boxes > 0.0) {
    const double share = static_cast<double>(particles) * (in_boxes / (in_boxes + in_cells));
    of_boxes = std::max(static_cast<std::int64_t>(std::round(share)), batches);
    state.ranks.together([&] { births.boxes = births_of_boxes(of_boxes, batches, in_boxes); });
  }
  if (in_cells == 0.0) return births;

  const auto mean = static_cast<double>(std::max(particles - of_boxes, least_by_cell * batches));
  std::vector<double> counts;
  state.ranks.together([&] {
    births.cells = sample_cells(
        state.shapes, {setup.axes, setup.team, setup.shares, setup.options.seed, state.now.steps + 1, mean}, sources);
    for (const Births& batch : births.cells) counts.push_back(static_cast<double>(batch.count));
  });
  state.blocks.sum(counts);
  for (Births& batch : births.cells) batch.weight = in_cells / std::max(counts[batch.batch], 1.0);
  return births;
}

/// A CPU's tracker finds for itself that all particles are trapped, by following a few first. On a GPU, and where
/// flights pass from rank to rank, a whole step of a few particles does that. Only a steady solve can go on for ever.
void scout(SolverState& state, Model model, const StepSources& sources, const StepBirths& all, const Monitor& monitor) {
  const Options& options = state.setup->options;
  if (model.dt < infinity || options.max_events) return;
  if (!state.setup->decomposed() && state.ranks.sum(options.device == "cpu" ? 0.0 : 1.0) == 0.0) return;
  StepBirths births;
  state.ranks.together([&] { births = all; });
  for (auto* list : {&births.boxes, &births.cells}) {
    for (Births& batch : *list) batch.count = std::min<std::int64_t>(batch.count, batch.batch < scouts ? 1 : 0);
  }
  model.max_events = static_cast<double>(typical_events);
  track_all(state, {model, sources, births, monitor, true});
}

/// Moves a step's tallies of each batch that several replicated ranks have worked on to the first of them, by a tree.
void gather_shared_batches(const SolverState& state) {
  const Setup& setup = *state.setup;
  const BatchShares& shares = setup.shares;
  if (!setup.tallies.by_batch || shares.batches % shares.ranks == 0) return;
  Buffer<double> copy;
  state.ranks.together([&] { copy = Buffer<double>(setup.tallies.scores * setup.axes.mesh().cell_count()); });
  const auto bytes = std::as_writable_bytes(copy.span());
  // A failure must not keep a rank from its messages.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  // Neighbours take their batches in opposite orders, so that no chain of ranks waits.
  for (std::int64_t gap = 1; gap < shares.ranks / shares.batches + 2; gap *= 2) {
    for (std::int64_t n = 0; n < setup.tallies.copies; ++n) {
      const std::int64_t batch = shares.rank % 2 == 0 ? shares.first_batch() + n : shares.end_batch() - 1 - n;
      const std::int64_t place = shares.rank - shares.first_rank(batch);
      if (place % (2 * gap) == gap) {
        attempt([&] { state.backend->take_copy(setup.tallies.copy_of(batch), copy.data()); });
        const Communicator::Send message{static_cast<int>(shares.rank - gap), bytes};
        state.ranks.communicator().transfer({&message, 1}, {});
      } else if (place % (2 * gap) == 0 && place + gap < shares.rank_count(batch)) {
        const Communicator::Receive message{static_cast<int>(shares.rank + gap), bytes};
        state.ranks.communicator().transfer({}, {&message, 1});
        attempt([&] { state.backend->add_copy(setup.tallies.copy_of(batch), copy.data()); });
      }
    }
  }
  state.ranks.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

void sum_over_ranks(const Ranks& ranks, StepOutcome& outcome) {
  ranks.sum({outcome.batches.front().data(), outcome.batches.size() * sum::count});
  ranks.sum(outcome.zones);
  outcome.alive = static_cast<std::int64_t>(ranks.sum(static_cast<double>(outcome.alive)));
}

void control_population(const SolverState& state, StepOutcome& outcome) {
  const Options& options = state.setup->options;
  if (options.census_particles == 0 || outcome.alive == 0) return;
  StepOutcome changes;
  state.ranks.together([&] {
    std::vector<double> targets;
    for (const Sums& batch : outcome.batches) targets.push_back(target_weight(options, batch[sum::end]));
    changes = state.backend->control(targets);
  });
  sum_over_ranks(state.ranks, changes);
  for (std::size_t batch = 0; batch < outcome.batches.size(); ++batch)
    add_to(outcome.batches[batch], changes.batches[batch]);
  outcome.alive = changes.alive;
}

}  // namespace

StepOutcome take_step(SolverState& state, double dt, const Monitor& monitor) {
  std::unique_ptr<StepSources> sources;
  state.ranks.together(
      [&] { sources = std::make_unique<StepSources>(state.sources, state.source_range, state.now.time, dt); });
  const StepBirths births = plan_births(state, *sources);
  const Model model = state.setup->model(*sources, state.now.steps + 1, dt);
  for (;;) {
    try {
      scout(state, model, *sources, births, monitor);
      StepOutcome outcome = track_all(state, {model, *sources, births, monitor, false});
      sum_over_ranks(state.ranks, outcome);
      gather_shared_batches(state);
      control_population(state, outcome);
      return outcome;
    } catch (const StartAgain&) {
      continue;  // on the same histories
    }
  }
}

}  // namespace neutral::core
