#pragma once

#include <vector>

#include "bank/census.h"
#include "parallel/batch_shares.h"
#include "source/source_shapes.h"

namespace neutral::core {

struct CellSampling {
  const Axes& axes;
  const Team& team;
  const BatchShares& shares;
  std::uint64_t seed;
  std::int64_t step;
  double particles;  ///< in the mean, on all ranks together
};

/// Decides how many particles the step's shaped sources bear in each cell and batch, and tells `sources`. Returns each
/// batch's births, without their weights; those that this rank has no share of are empty.
///
/// The counts are Poisson's, keyed on the cell's place in the whole mesh, so no rank needs another's cells. Given their
/// number, a batch's births are then independent samples of the source, and dividing by that number adds no bias.
std::vector<Births> sample_cells(const SourceShapes& shapes, const CellSampling& sampling, StepSources& sources);

/// An estimate of the memory that shaped sources take, with that sampling.
double shaped_sources_bytes(const Problem& own, const Options& settled);

}  // namespace neutral::core
