#pragma once

#include <memory>
#include <vector>

#include "diffusion/conjugate_gradients.h"
#include "diffusion/kernels/heat.h"
#include "neutral/diffusion.h"

namespace neutral::diffusion {

/// The fields that last from step to step.
struct CellFields {
  static constexpr int array_count = 5;

  CellFields(const Executor& executor, const Spacing& spacing);

  [[nodiscard]] Medium medium() const;

  Layout layout;
  std::array<Values, 3> widths;
  Values capacity;
  Values conductivity;
  Values source;
  Values temperature;
  Values gained;
};

/// Takes steps: it sets up their equations, solves them, and closes their ledgers.
class Conduction {
 public:
  Conduction(const Executor& executor, const Problem& problem, const Options& options);

  static double bytes(const Spacing& spacing);

  /// Changes the temperatures and the heat gained, unless it throws.
  StepReport advance(CellFields& cells, double dt);

 private:
  void assemble(const Medium& medium, double dt);
  /// Throws InputError unless the equations have one solution.
  [[nodiscard]] fields::Result<Survey> survey(const Medium& medium, double dt) const;
  Change solve(const Medium& medium, const fields::Result<Survey>& found, StepReport& report);
  /// Shifts all linked cells by the one amount that closes the ledger, which it returns in W.
  [[nodiscard]] Ledger close_ledger(Change& change) const;

  const Executor& executor_;
  std::vector<Wall> walls_;
  double tolerance_;
  Index max_iterations_;
  Multigrid multigrid_;
  ConjugateGradients vectors_;
};

}  // namespace neutral::diffusion
