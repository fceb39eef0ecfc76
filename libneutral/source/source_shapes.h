#pragma once

// Sources that are given cell by cell.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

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
/// those, and so have the weights of the particles. It is infinite if one is past the limit.
void add_up(SourceShape& shape, const Axes& axes, const Team& team, const Ranks& blocks);

/// The neutrons that shaped sources emit in a step.
double shaped_neutrons(const SourceShapes& shapes, const StepSources& sources);

}  // namespace neutral::core
