#pragma once

// The parts of a V-cycle. It smooths red then black on the way down, and black then red on the way up, which makes it
// symmetric. After a black sweep only red cells have a residual, and before one only red cells need a correction.

#include "diffusion/kernels/coarsening.h"

namespace neutral::diffusion {

/// The first red sweep, from values of 0.
struct Start {
  Layout layout;
  const double* inverse;
  const double* load;
  double* values;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Index n = layout.at(cell_of(red, i, j, k));
    values[n] = inverse[n] * load[n];
  }
};

/// Gauss-Seidel on one colour.
template <bool Deep>
struct Sweep {
  Matrix matrix;
  int colour;
  const double* load;
  double* values;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = cell_of(colour, i, j, k);
    const Index n = matrix.layout.at(cell);
    values[n] = matrix.inverse[n] * (load[n] + matrix.inflow<Deep>(cell, values, 0.0));
  }
};

/// Red cells were in balance while the black ones were 0, so their residual is what those now send them.
/// It takes the place of their values, which Interpolate makes again.
template <bool Deep>
struct RedResidual {
  Matrix matrix;
  double* values;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = cell_of(red, i, j, k);
    values[matrix.layout.at(cell)] = matrix.inflow<Deep>(cell, values, 0.0);
  }
};

/// The transpose of Interpolate. Of the four cells that a group may reach, two are red.
template <bool AlongX>
struct Restrict {
  Layout fine;
  Layout coarse;
  Groups<AlongX> groups;
  const double* weight;
  const double* residual;
  double* load;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index begin = groups.first[groups.place(cell)];
    const Index end = groups.first[groups.place(cell) + 1];
    const Index first_red = begin - groups.at(cell, begin).colour();
    load[coarse.at(cell)] = part(cell, Reach(begin, end, first_red)) + part(cell, Reach(begin, end, first_red + 2));
  }

  [[nodiscard]] NEUTRAL_INLINE double part(const Cell& cell, const Reach& reach) const {
    const Index n = fine.at(groups.at(cell, reach.place));
    return reach.share(weight[n]) * residual[n];
  }
};

/// Start, plus the coarse level's correction.
template <bool AlongX>
struct Interpolate {
  Start start;
  Layout coarse;
  Groups<AlongX> groups;
  const double* weight;
  const double* correction;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = cell_of(red, i, j, k);
    const Index n = start.layout.at(cell);
    const Index group = groups.group[groups.place(cell)];
    const double own = correction[coarse.at(groups.at(cell, group))];
    const double other = correction[coarse.at(groups.at(cell, group - groups.partner[groups.place(cell)]))];
    start.values[n] = start.inverse[n] * start.load[n] + (own + weight[n] * (other - own));
  }
};

}  // namespace neutral::diffusion
