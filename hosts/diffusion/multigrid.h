#pragma once

#include <deque>

#include "diffusion/level.h"

namespace neutral::diffusion {

/// The preconditioner: one V-cycle over levels that are each coarser along one axis.
class Multigrid {
 public:
  /// Allocates the levels that the cells' sizes call for.
  Multigrid(const Executor& executor, const Spacing& spacing);

  static double bytes(Spacing spacing);

  /// The caller fills in its conductances and sinks, and its load.
  [[nodiscard]] Level& finest() { return levels_.front(); }
  [[nodiscard]] const Level& finest() const { return levels_.front(); }

  /// Makes the finest level's Matrix::inverse, and as many coarser levels as help.
  /// `scratch` is as large as that level's arrays, and holds finite numbers.
  void set_up(Values& scratch);

  /// Makes finest().values an approximate solution for finest().load, by a symmetric and positive operator.

  void cycle();

 private:
  /// Whether the level needs a coarser one.
  bool invert(Level& level, int axis);
  /// The share of the pairs that are misfits.
  double place_nodes(Level& level, int axis);
  int choose_axis(Level& level);
  void coarsen(Level& fine, Level& coarse);
  template <bool Deep>
  void cycle_from(std::size_t depth);

  const Executor& executor_;
  std::deque<Level> levels_;
  double* felt_sink_ = nullptr;  ///< during set_up(), of the level that is being coarsened
  std::size_t last_ = 0;         ///< the coarsest level in use
};

}  // namespace neutral::diffusion
