#pragma once

// The passes of conjugate gradients.

#include "diffusion/layout.h"

namespace neutral::diffusion {

struct Dot {
  Layout layout;
  const double* a;
  const double* b;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const Index n = layout.at(any_cell(i, j, k));
    return {a[n] * b[n]};
  }
};

/// direction = preconditioned + beta direction.
struct Turn {
  Layout layout;
  double beta;
  const double* preconditioned;
  double* direction;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Index n = layout.at(any_cell(i, j, k));
    direction[n] = preconditioned[n] + beta * direction[n];
  }
};

/// product = matrix direction. Returns direction . product.
template <bool Deep>
struct Multiply {
  Matrix matrix;
  const double* direction;
  double* product;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = matrix.layout.at(cell);
    const double own = direction[n];
    const double result =
        matrix.layout.inside(cell) * (matrix.sink[n] * own - matrix.inflow<Deep>(cell, direction, own));
    product[n] = result;
    return {own * result};
  }
};

/// Moves by alpha times the direction. Returns residual . residual.
struct Descend {
  Layout layout;
  double alpha;
  const double* direction;
  const double* product;
  double* solution;
  double* residual;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const Index n = layout.at(any_cell(i, j, k));
    const double left = residual[n] - alpha * product[n];
    solution[n] += alpha * direction[n];
    residual[n] = left;
    return {left * left};
  }
};

}  // namespace neutral::diffusion
