#include "diffusion/multigrid.h"

#include "diffusion/kernels/cycle.h"
#include "diffusion/wavefront.h"

namespace neutral::diffusion {

using fields::for_each;
using fields::reduce;
using fields::Sum;

Multigrid::Multigrid(const Executor& executor, const Spacing& spacing) : executor_(executor) {
  levels_.emplace_back(executor, spacing);
  while (!levels_.back().is_one_cell()) {
    levels_.emplace_back(executor, levels_.back().spacing.coarsened(levels_.back().axis));
  }
}

double Multigrid::bytes(Spacing spacing) {
  double bytes = Level::bytes(spacing);
  while (fields::cell_count(spacing.shape()) > 1) {
    spacing = spacing.coarsened(spacing.finest_axis());
    bytes += Level::bytes(spacing);
  }
  return bytes;
}

// While a level is being coarsened, `weight` first holds what holds each cell, and `values` the resistances to nodes.

bool Multigrid::invert(Level& level, int axis) {
  const std::array crosswise{flag(axis != 0), flag(axis != 1), flag(axis != 2)};
  const double alone = flag(&level != &finest());
  return with_constant(level.deep(), [&](auto deep) {
    const Invert<deep()> kernel{level.matrix(),       crosswise,  alone,
                                level.inverse.data(), felt_sink_, level.weight.data()};
    return reduce<Sum>(executor_, level.layout.cells(), kernel)[0] > 0.0;
  });
}

double Multigrid::place_nodes(Level& level, int axis) {
  const auto [paired, misfits] = level.with_groups(axis, [&](auto groups, auto along_x) {
    return reduce<Sum>(executor_, level.layout.cells(),
                       PlaceNodes<along_x()>{level.layout, groups, level.conductance[axis].data(), felt_sink_,
                                             level.weight.data(), level.values.data()});
  });
  return misfits / paired;
}

/// Goes by the cells' sizes, unless the materials conduct far better along another axis, as a stack of plates does.
/// It leaves the nodes placed for its choice.
int Multigrid::choose_axis(Level& level) {
  constexpr double few = 0.05;
  const int finest_axis = level.spacing.finest_axis();
  const double misfits = place_nodes(level, finest_axis);
  if (misfits <= few) return finest_axis;
  const auto try_axis = [&](int axis) {
    invert(level, axis);
    return place_nodes(level, axis);
  };
  for (int axis = level.layout.dimensions - 1; axis >= 0; --axis) {
    if (axis != finest_axis && level.layout.shape[axis] > 1 && try_axis(axis) < 0.25 * misfits) return axis;
  }
  try_axis(finest_axis);
  return finest_axis;
}

void Multigrid::coarsen(Level& fine, Level& coarse) {
  fine.with_groups(fine.axis, [&](auto groups, auto along_x) {
    const double* const along = fine.conductance[fine.axis].data();
    for_each(executor_, fine.layout.cells(),
             Weigh<along_x()>{fine.layout, groups, along, felt_sink_, fine.values.data(), fine.weight.data()});
    for_each(executor_, coarse.layout.faces(fine.axis),
             JoinNodes<along_x()>{fine.layout, coarse.layout, groups, along, fine.values.data(),
                                  coarse.conductance[fine.axis].data()});
    const auto lump = [&](const Shape& places, const Shape& across, const double* from, Values& to) {
      for_each(executor_, places,
               Lump<along_x()>{fine.layout, coarse.layout, groups, across, from, fine.weight.data(), to.data()});
    };
    lump(coarse.layout.cells(), {}, felt_sink_, coarse.sink);
    for (int axis = 0; axis < fine.layout.dimensions; ++axis) {
      if (axis == fine.axis) continue;
      lump(coarse.layout.faces(axis), step_along(axis), fine.conductance[axis].data(), coarse.conductance[axis]);
    }
  });
}

void Multigrid::set_up(Values& scratch) {
  felt_sink_ = scratch.data();
  for (last_ = 0;; ++last_) {
    Level& level = levels_[last_];
    if (!invert(level, level.spacing.finest_axis()) || level.is_one_cell()) return;
    const int axis = choose_axis(level);
    while (axis != level.axis && levels_.size() > last_ + 1) levels_.pop_back();
    level.axis = axis;
    if (levels_.size() == last_ + 1) levels_.emplace_back(executor_, level.spacing.coarsened(axis));
    coarsen(level, levels_[last_ + 1]);
  }
}

template <bool Deep>
void Multigrid::cycle_from(std::size_t depth) {
  Level& level = levels_[depth];
  const Matrix matrix = level.matrix();
  double* const values = level.values.data();
  const Start start{level.layout, level.inverse.data(), level.load.data(), values};
  const Sweep<Deep> sweep_black{matrix, black, level.load.data(), values};
  const Sweep<Deep> sweep_red{matrix, red, level.load.data(), values};
  if (depth == last_) return in_turn(executor_, level.layout, start, sweep_black, sweep_red);

  Level& coarse = levels_[depth + 1];
  in_turn(executor_, level.layout, start, sweep_black, RedResidual<Deep>{matrix, values});
  level.with_groups(level.axis, [&](auto groups, auto along_x) {
    const double* const weight = level.weight.data();
    for_each(executor_, coarse.layout.cells(),
             Restrict<along_x()>{level.layout, coarse.layout, groups, weight, values, coarse.load.data()});
    cycle_from<Deep>(depth + 1);
    const Interpolate<along_x()> correct{start, coarse.layout, groups, weight, coarse.values.data()};
    in_turn(executor_, level.layout, correct, sweep_black, sweep_red);
  });
}

void Multigrid::cycle() { finest().deep() ? cycle_from<true>(0) : cycle_from<false>(0); }

}  // namespace neutral::diffusion
