#pragma once

// Sources that are given cell by cell.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "bank/census.h"
#include "mesh/axes.h"
#include "mesh/cells.h"
#include "parallel/ranks.h"
#include "source/sources.h"

namespace neutral::core {

/// How the cells share one source.
struct SourceShape {
  Buffer<double> weights;
  double sum = 0.0;  ///< over all ranks' cells
};

/// By the source's index.
using SourceShapes = std::map<std::size_t, SourceShape>;

/// Takes values that are given for each cell, for its volume, or for its mass by `density`. It throws InputError for
/// `key` if one is not allowed. The sum is left to add_up().
SourceShape make_shape(const std::string& key, CellArray<const double> values, Per per, const Axes& axes,
                       const double* density, const Team& team);

/// Collective. Sets a shape's sum, over the cells of `blocks`. It has the same bits however threads and ranks share
/// those, and so have the weights of the particles. Throws InputError for `key` if it is too large.
void add_up(const std::string& key, SourceShape& shape, const Axes& axes, const Team& team, const Ranks& blocks);

struct CellSampling {
  const Axes& axes;
  const Team& team;
  std::uint64_t seed;
  std::int64_t step;
  std::int64_t batches;
  double particles;  ///< in the mean, on all ranks together
};

/// Decides how many particles the step's shaped sources bear in each cell and batch, and tells `sources`. Returns each
/// batch's births, without their weights.
///
/// The counts are Poisson's, keyed on the cell's place in the whole mesh, so no rank needs another's cells. Given their
/// number, a batch's births are then independent samples of the source, and dividing by that number adds no bias.
std::vector<Births> sample_cells(const SourceShapes& shapes, const CellSampling& sampling, StepSources& sources);

/// The neutrons that those sources emit in the step.
double shaped_neutrons(const SourceShapes& shapes, const StepSources& sources);

}  // namespace neutral::core
