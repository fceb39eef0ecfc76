#include "diffusion/level.h"

#include <utility>

namespace neutral::diffusion {

GroupTables::GroupTables(const Executor& executor, const Spacing& spacing, int axis) : axis_(axis) {
  std::vector<Index> first = spacing.groups(axis);
  // Loops reach two places past the end. Each is a group of its own.
  first.insert(first.end(), {first.back() + 1, first.back() + 2});
  std::vector<Index> group;
  std::vector<Index> partner;
  for (Index number = 0; number + 1 < std::ssize(first); ++number) {
    for (Index cell = first[number]; cell < first[number + 1]; ++cell) {
      group.push_back(number);
      partner.push_back(first[number] + first[number + 1] - 1 - 2 * cell);
    }
  }
  first_ = {executor, first};
  group_ = {executor, group};
  partner_ = {executor, partner};
}

Level::Level(const Executor& executor, Spacing cell_widths)
    : spacing(std::move(cell_widths)), layout(spacing.shape(), spacing.dimensions()), axis(spacing.finest_axis()) {
  for (int along = 0; along < layout.dimensions; ++along) {
    groups[along] = {executor, spacing, along};
    conductance[along] = {executor, layout.size()};
  }
  for (Values* array : {&sink, &inverse, &weight, &load, &values}) *array = {executor, layout.size()};
}

double Level::bytes(const Spacing& spacing) {
  const Layout layout(spacing.shape(), spacing.dimensions());
  const Index tables = 4 * (layout.shape[0] + layout.shape[1] + layout.shape[2]);
  return static_cast<double>((5 + layout.dimensions) * layout.size() + tables) * sizeof(double);
}

}  // namespace neutral::diffusion
