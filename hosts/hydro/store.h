#pragma once

#include <array>
#include <utility>

#include "hydro/state.h"

namespace neutral::hydro {

/// The state, and two spares. A cycle writes only those, so it can be dropped.
class Store {
 public:
  static constexpr int copies = 3;

  Store(const fields::Executor& executor, const Shape& shape, int variables) : memory_(executor.memory()) {
    const Index pitch = pitch_for(shape[0]);
    const Index row = pitch * variables;
    for (int n = 0; n < copies; ++n) {
      arrays_[n] = {executor, row * shape[1] * shape[2]};
      views_[n] = {{arrays_[n].data(), row, row * shape[1]}, pitch};
    }
  }

  /// Long rows are an odd number of 128-byte lines, or a power of two would put a cell's variables in one set of the
  /// cache.
  static Index pitch_for(Index cells) { return cells < 256 ? cells : (fields::pieces(cells, 16) | 1) * 16; }

  [[nodiscard]] const StateView& now() const { return views_[0]; }
  [[nodiscard]] const StateView& spare(int n) const { return views_[1 + n]; }
  /// Makes a spare the state.
  void keep(int n) { std::swap(views_[0], views_[1 + n]); }

  static fields::View<double> view(const StateView& state, int variable) {
    return {state.first.data + variable * state.pitch, state.first.row, state.first.plane};
  }
  [[nodiscard]] CellArray<double> cells(const StateView& state, int variable) const {
    return {view(state, variable).data, {1, state.first.row, state.first.plane}, memory_};
  }

 private:
  std::array<fields::Array<double>, copies> arrays_;
  std::array<StateView, copies> views_;
  Memory memory_;
};

}  // namespace neutral::hydro
