#include "diffusion/spacing.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace neutral::diffusion {

using fields::Index;

Spacing::Spacing(const Mesh& mesh) : dimensions_(mesh.dimensions()) {
  for (int axis = 0; axis < dimensions_; ++axis) {
    const std::vector<double>& edges = mesh.edges(axis);
    widths_[axis].resize(edges.size() - 1);
    std::transform(edges.begin() + 1, edges.end(), edges.begin(), widths_[axis].begin(), std::minus<>());
  }
}

fields::Shape Spacing::shape() const {
  return {std::ssize(widths_[0]), std::ssize(widths_[1]), std::ssize(widths_[2])};
}

double Spacing::shortest_pair(int axis) const {
  const std::vector<double>& widths = widths_[axis];
  return std::transform_reduce(
      widths.begin() + 1, widths.end(), widths.begin(), infinity, [](double a, double b) { return std::min(a, b); },
      std::plus<>());
}

int Spacing::finest_axis() const {
  // A near tie goes to the later axis, which keeps rows long.
  constexpr double margin = 1.1;
  int finest = 0;
  for (int axis = 1; axis < dimensions_; ++axis) {
    if (shortest_pair(axis) < margin * shortest_pair(finest)) finest = axis;
  }
  return finest;
}

std::vector<Index> Spacing::groups(int axis) const {
  // Above 2, so that the cell which an odd count leaves over holds back no other axis.
  constexpr double slack = 2.5;
  const double others = std::min(shortest_pair((axis + 1) % 3), shortest_pair((axis + 2) % 3));
  const double longest = slack * std::max(shortest_pair(axis), others);
  const std::vector<double>& widths = widths_[axis];
  const Index count = std::ssize(widths);
  std::vector<Index> first;
  for (Index cell = 0; cell < count; ++cell) {
    first.push_back(cell);
    if (cell + 1 < count && widths[cell] + widths[cell + 1] <= longest) ++cell;
  }
  first.push_back(count);
  return first;
}

Spacing Spacing::coarsened(int axis) const {
  const std::vector<Index> first = groups(axis);
  const auto fine = widths_[axis].begin();
  Spacing coarse = *this;
  coarse.widths_[axis].resize(first.size() - 1);
  std::transform(first.begin(), first.end() - 1, first.begin() + 1, coarse.widths_[axis].begin(),
                 [&](Index begin, Index end) { return std::accumulate(fine + begin, fine + end, 0.0); });
  return coarse;
}

}  // namespace neutral::diffusion
