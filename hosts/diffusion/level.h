#pragma once

#include <array>

#include "diffusion/kernels/coarsening.h"
#include "diffusion/spacing.h"

namespace neutral::diffusion {

/// A value for each place of a Layout.
using Values = fields::Array<double>;

/// The tables behind Groups.
class GroupTables {
 public:
  GroupTables() = default;
  GroupTables(const Executor& executor, const Spacing& spacing, int axis);

  template <bool AlongX>
  [[nodiscard]] Groups<AlongX> view() const {
    return {step_along(axis_)[2], first_.data(), group_.data(), partner_.data()};
  }

 private:
  int axis_ = 0;
  fields::Array<Index> first_;
  fields::Array<Index> group_;
  fields::Array<Index> partner_;
};

/// The arrays of one level of the multigrid cycle.
struct Level {
  Level(const Executor& executor, Spacing cell_widths);

  static double bytes(const Spacing& spacing);

  [[nodiscard]] bool deep() const { return layout.dimensions == 3; }
  [[nodiscard]] bool is_one_cell() const { return fields::cell_count(layout.shape) == 1; }
  [[nodiscard]] Matrix matrix() const {
    return {layout, {conductance[0].data(), conductance[1].data(), conductance[2].data()}, sink.data(), inverse.data()};
  }

  /// Calls work(groups, along_x) for the groups along an axis.
  template <class Work>
  auto with_groups(int along, const Work& work) const {
    return with_constant(along == 0, [&](auto along_x) { return work(groups[along].view<along_x()>(), along_x); });
  }

  Spacing spacing;
  Layout layout;
  std::array<GroupTables, 3> groups;
  int axis;  ///< along which the next level is coarser

  std::array<Values, 3> conductance;
  Values sink;
  Values inverse;
  Values weight;  ///< of interpolation from the next level
  Values load;
  Values values;
};

}  // namespace neutral::diffusion
