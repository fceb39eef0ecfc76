#include "solver/setup.h"

#include "algorithms/stuck.h"

namespace neutral::core {

OwnProblem::OwnProblem(const Problem& whole, const Options& settled) : whole_(whole) {
  if (settled.block) block_.emplace(whole).mesh = mesh_of(whole.mesh, *settled.block);
}

Setup::Setup(const Mesh& whole_mesh, const Problem& own, Options settled)
    : options(std::move(settled)),
      team(options.threads.value_or(1), options.schedule),
      shares(BatchShares::of(options)),
      whole(whole_mesh),
      axes(whole, options.block.value_or(whole.block())),
      materials(own, options),
      scoring(own, options.physics),
      tallies(TallyShape::of(own, options)) {}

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

}  // namespace neutral::core
