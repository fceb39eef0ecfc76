#include "algorithms/stuck.h"
#include "solver/backend.h"

namespace neutral::core {

Setup::Setup(const Problem& problem, Options settled)
    : options(std::move(settled)),
      team(options.threads.value_or(1), options.schedule),
      axes(problem.mesh),
      materials(problem, options),
      scoring(problem, options.physics),
      tallies(TallyShape::of(problem.tallies, options)) {}

Model Setup::model(const StepSources& sources, std::int64_t step, double dt) const {
  return {.grid = axes.view(),
          .tables = materials.tables().view(),
          .nuclei = materials.nuclei(),
          .emission = sources.view(),
          .scoring = scoring.view(),
          .physics = options.physics,
          .rng = options.rng.value_or(Rng{}),
          .capture = options.capture.value_or(Capture{}),
          .scores = tallies.scores,
          .fluence = scoring.has_fluence(),
          .zones = scoring.bins() > 0,
          .evaluated = materials.has_evaluated(),
          .energy_floor_ev = options.energy_floor.value_or(0.0),
          .max_events = static_cast<double>(options.max_events.value_or(rare_events)),
          .seed = options.seed,
          .step = static_cast<std::uint64_t>(step),
          .dt = dt};
}

Births Setup::births(const StepSources& sources) const {
  return {sources.neutrons() > 0.0 ? options.particles : 0, options.batches, sources.neutrons()};
}

}  // namespace neutral::core
