#pragma once

// Ranks as threads of one process, so that sanitizers see them and no launcher is needed.

#include <functional>
#include <string>
#include <vector>

#include "support/outcome.h"

namespace neutral::test {

struct Sharing {
  int ranks = 1;
  Parallel parallel = Parallel::replicated;
  std::vector<Block> blocks{};  ///< none for the even split
};
std::string describe(const Sharing& sharing);

/// Calls body(rank, options) on each rank, and throws again what one of them throws.
void on_ranks(const Sharing& sharing, const Options& options, const std::function<void(int, const Options&)>& body);

/// With its values by cell cut down to this rank's block.
Problem own_problem(Problem whole, const Options& options);
Solver solver_on_rank(Problem whole, const Options& options);

/// A solver's cells, in an array of the whole mesh.
template <class T>
CellArray<T> own_cells(T* whole_array, const Mesh& whole, const Solver& solver) {
  const CellArray<T> all = cell_array(whole_array, whole);
  const auto [i, j, k] = solver.block().lower;
  return {&all(i, j, k), all.stride};
}

/// Collective. Every rank's values for its own cells, as an array of the whole mesh.
std::vector<double> gather_cells(const std::vector<double>& own, const Mesh& whole, const Solver& solver);

/// Collective. What read_outcome() would give in one process.
Outcome gather_outcome(const Solver& solver, const Mesh& whole, std::vector<StepReport> steps = {});

}  // namespace neutral::test
