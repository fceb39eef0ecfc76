#include "diffusion/conjugate_gradients.h"

#include <cmath>

#include "diffusion/kernels/krylov.h"

namespace neutral::diffusion {

Convergence ConjugateGradients::solve(const Executor& executor, Multigrid& multigrid, double first, double target,
                                      Index max_iterations) {
  Level& level = multigrid.finest();
  const Layout& layout = level.layout;
  const auto sum = [&](const auto& kernel) { return fields::reduce<fields::Sum>(executor, layout.cells(), kernel)[0]; };
  double* const residual = level.load.data();

  Convergence reached{0, first};
  double last_fit = infinity;
  for (; reached.residual > target && reached.iterations < max_iterations; ++reached.iterations) {
    multigrid.cycle();
    const double fit = sum(Dot{layout, residual, level.values.data()});
    fields::for_each(executor, layout.cells(), Turn{layout, fit / last_fit, level.values.data(), direction.data()});
    last_fit = fit;
    const double curvature = with_constant(level.deep(), [&](auto deep) {
      return sum(Multiply<deep()>{level.matrix(), direction.data(), product.data()});
    });
    reached.residual =
        std::sqrt(sum(Descend{layout, fit / curvature, direction.data(), product.data(), solution.data(), residual}));
  }
  return reached;
}

}  // namespace neutral::diffusion
