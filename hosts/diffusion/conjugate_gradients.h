#pragma once

#include "diffusion/multigrid.h"

namespace neutral::diffusion {

struct Convergence {
  Index iterations = 0;
  double residual = 0.0;  ///< its 2-norm; not finite after a breakdown
};

/// The vectors of conjugate gradients. Their residual is the load of the multigrid's finest level.
struct ConjugateGradients {
  static constexpr int array_count = 3;

  ConjugateGradients(const Executor& executor, const Layout& layout)
      : solution(executor, layout.size()), direction(executor, layout.size()), product(executor, layout.size()) {}

  /// Adds to `solution` until the residual's norm, which is `first` now, is at most `target`, or the iterations are
  /// spent.
  Convergence solve(const Executor& executor, Multigrid& multigrid, double first, double target, Index max_iterations);

  Values solution;
  Values direction;
  Values product;  ///< free between solves
};

}  // namespace neutral::diffusion
