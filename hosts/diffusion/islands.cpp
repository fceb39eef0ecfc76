#include "diffusion/islands.h"

#include <vector>

namespace neutral::diffusion {
namespace {

/// Fills one connected region after another.
class Flood {
 public:
  Flood(const Executor& executor, const Level& level)
      : layout_(level.layout), sink_(level.sink.download(executor)), seen_(layout_.size()) {
    for (int axis = 0; axis < layout_.dimensions; ++axis)
      conductance_[axis] = level.conductance[axis].download(executor);
  }

  /// Whether this is the first cell of a region of several that nothing holds.
  bool starts_island(const Shape& cell) {
    if (!add(cell)) return false;
    held_ = false;
    Index cells = 0;
    for (; !waiting_.empty(); ++cells) {
      const Shape next = waiting_.back();
      waiting_.pop_back();
      spread_from(next);
    }
    return cells > 1 && !held_;
  }

 private:
  [[nodiscard]] Index at(const Shape& cell) const { return layout_.at(cell[0], cell[1], cell[2]); }

  bool add(const Shape& cell) {
    if (seen_[at(cell)]) return false;
    seen_[at(cell)] = true;
    waiting_.push_back(cell);
    return true;
  }

  void spread_from(const Shape& cell) {
    held_ = held_ || sink_[at(cell)] > 0.0;
    for (int axis = layout_.dimensions - 1; axis >= 0; --axis) {
      for (const int step : {-1, 1}) {
        Shape beside = cell;
        beside[axis] += step;
        if (conductance_[axis][at(step < 0 ? cell : beside)] == 0.0) continue;
        if (beside[axis] < 0 || beside[axis] == layout_.shape[axis]) {
          held_ = true;
        } else {
          add(beside);
        }
      }
    }
  }

  Layout layout_;
  std::array<std::vector<double>, 3> conductance_;
  std::vector<double> sink_;
  std::vector<bool> seen_;
  std::vector<Shape> waiting_;
  bool held_ = false;
};

}  // namespace

std::optional<Shape> find_island(const Executor& executor, const Level& level) {
  Flood flood(executor, level);
  const Shape& shape = level.layout.shape;
  for (Index k = 0; k < shape[2]; ++k) {
    for (Index j = 0; j < shape[1]; ++j) {
      for (Index i = 0; i < shape[0]; ++i) {
        if (flood.starts_island({i, j, k})) return Shape{i, j, k};
      }
    }
  }
  return std::nullopt;
}

}  // namespace neutral::diffusion
