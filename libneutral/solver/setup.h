#pragma once

#include <optional>

#include "mesh/axes.h"
#include "parallel/batch_shares.h"
#include "physics/model.h"
#include "source/sources.h"
#include "tally/mesh_tallies.h"
#include "tally/scoring.h"
#include "xs/materials.h"

namespace neutral::core {

/// A problem as one rank holds it: in a decomposed run, with the mesh of its block.
class OwnProblem {
 public:
  OwnProblem(const Problem& whole, const Options& settled);
  [[nodiscard]] const Problem& get() const { return block_ ? *block_ : whole_; }

 private:
  const Problem& whole_;
  std::optional<Problem> block_;
};

/// What stays the same for a solver's life.
struct Setup {
  Setup(const Mesh& whole_mesh, const Problem& own, Options settled);

  /// The model of a step, with pointers to host memory and without the arrays of cells. `step` counts from 1.
  [[nodiscard]] Model model(const StepSources& sources, std::int64_t step, double dt) const;
  /// Whether other ranks hold other cells.
  [[nodiscard]] bool decomposed() const { return axes.whole_cells() > axes.mesh().cell_count(); }

  Options options;
  Team team;
  BatchShares shares;
  Axes whole;
  Axes axes;  ///< of this rank's cells
  Materials materials;
  Scoring scoring;
  TallyShape tallies;
};

}  // namespace neutral::core
