#pragma once

#include "fields/array.h"
#include "fields/loops.h"

namespace neutral::fields {

struct Copy {
  CellArray<const double> from;
  CellArray<double> to;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const { to(i, j, k) = from(i, j, k); }
};

struct Fill {
  View<double> field;
  double value;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const { field(i, j, k) = value; }
};

/// 1 for a cell whose value is out of range.
struct CountBad {
  CellArray<const double> values;
  double least;
  double greatest;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const double value = values(i, j, k);
    const double unless_small = value >= least ? 0.0 : 1.0;
    return {value <= greatest ? unless_small : 1.0};
  }
};

/// The number of a bad cell, in the order [z][y][x].
struct NumberBad {
  CountBad bad;
  Shape shape;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    return {bad(i, j, k)[0] > 0.0 ? static_cast<double>(i + shape[0] * (j + shape[1] * k)) : Least::start};
  }
};

}  // namespace neutral::fields
