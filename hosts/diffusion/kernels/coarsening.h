#pragma once

// From one level to the next, which joins pairs of cells along one axis. Each group has a node, somewhere on the
// resistance between its two cells. Values are interpolated between nodes in proportion to resistance, not distance, so
// they follow a kink or a jump where the conductivity changes. The coarse level is again a network of conductances.

#include "diffusion/layout.h"

namespace neutral::diffusion {

/// The groups along an axis. Along y and z a whole row has one place in the tables, so x has kernels of its own.
template <bool AlongX>
struct Groups {
  Index along_z;         ///< 1, or 0 for y
  const Index* first;    ///< by group: its first cell
  const Index* group;    ///< by cell
  const Index* partner;  ///< by cell: the step to the other cell of its group, or 0

  [[nodiscard]] NEUTRAL_INLINE Index place(const Cell& cell) const {
    if constexpr (AlongX) return cell.i();
    return cell.y + along_z * (cell.z - cell.y);
  }
  [[nodiscard]] NEUTRAL_INLINE Cell at(const Cell& cell, Index place) const {
    if constexpr (AlongX) return {0, place, cell.y, cell.z};
    return {cell.pair, cell.x, place + along_z * (cell.y - place), cell.z + along_z * (place - cell.z)};
  }
  /// The face between a cell and its neighbour one `step` away.
  [[nodiscard]] NEUTRAL_INLINE Cell face(const Cell& cell, Index step) const {
    return at(cell, place(cell) + ((step + 1) >> 1));
  }
};

/// A fine cell takes `weight` of its value from the nearest group but its own, and the rest from its own. So a group
/// [begin, end) reaches the cells begin - 1 to end.
struct Reach {
  NEUTRAL_INLINE Reach(Index begin, Index end, Index wanted)
      : place(wanted < end ? wanted : end),
        own(static_cast<int>(wanted < end) - static_cast<int>(wanted < begin)),
        other(static_cast<int>(wanted <= end) - 2.0 * own) {}
  /// How much of the cell at `place` goes to the group.
  [[nodiscard]] NEUTRAL_INLINE double share(double weight) const { return own + other * weight; }

  Index place;
  double own;
  double other;
};

/// Inverts the diagonal, and finds what holds each cell other than its faces along `axis`. Counts the cells whose faces
/// outweigh their sink: without any, smoothing needs no coarser level.
///
/// Coarser levels see a sink only up to what the cell's faces can feed. Otherwise a heavy insulator would pin the node
/// that it shares with a conductor.
template <bool Deep>
struct Invert {
  Matrix matrix;
  std::array<double, 3> crosswise;  ///< 0 for `axis`, else 1
  double alone;                     ///< 1 if a cell that conducts nothing takes part, else 0
  double* inverse;
  double* felt_sink;
  double* hold;

  NEUTRAL_INLINE std::array<double, 1> operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index n = matrix.layout.at(cell);
    const double inside = matrix.layout.inside(cell);
    const double x = matrix.along(0, cell);
    const double y = matrix.along(1, cell);
    const double z = Deep ? matrix.along(2, cell) : 0.0;
    const double faces = inside * (x + y + z);
    const double sink = inside * matrix.sink[n];
    inverse[n] = ratio(flag(faces + alone * sink > 0.0), faces + sink);
    const double felt = lesser(sink, faces);
    felt_sink[n] = felt;
    hold[n] = inside * (crosswise[0] * x + crosswise[1] * y + crosswise[2] * z) + felt;
    return std::array{flag(faces > sink)};
  }
};

/// Finds the resistance from each cell to its group's node, which lies nearer to the cell that is held more firmly.
/// Counts the cells that are paired, and those whose pair is a misfit: both are held far more firmly than they are
/// joined, as are two plates with a gap between, and one value cannot stand for both.
template <bool AlongX>
struct PlaceNodes {
  static constexpr double misfit = 30.0;
  static constexpr double open_circuit = 1e150;

  Layout layout;
  Groups<AlongX> groups;
  const double* conductance;
  const double* sink;
  const double* hold;
  double* resistance;

  NEUTRAL_INLINE std::array<double, 2> operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index step = groups.partner[groups.place(cell)];
    const Index n = layout.at(cell);
    const Index partner = layout.at(groups.at(cell, groups.place(cell) + step));
    const double paired = flag(step != 0) * layout.inside(cell);
    const double link = conductance[layout.at(groups.face(cell, step))];
    const double loose = flag(hold[n] + hold[partner] == 0.0);
    const double share = (hold[partner] + loose) / (hold[n] + hold[partner] + 2.0 * loose);
    const double joint = link + lesser(sink[n], sink[partner]);
    const double misfits = paired * flag(lesser(hold[n], hold[partner]) > misfit * joint);
    // Beside a far poorer conductor the node moves closer still, or a thin wall would lose its path on coarse levels.
    const double closer = lesser(1.0, 0.1 + 1000.0 * share);
    resistance[n] = paired * share * closer / (link + 1.0 / open_circuit);
    return {paired, misfits};
  }
};

/// The weight of the neighbouring group's node in each cell's value. A large sink ties a cell to its own group.
template <bool AlongX>
struct Weigh {
  Layout layout;
  Groups<AlongX> groups;
  const double* conductance;
  const double* sink;
  const double* resistance;
  double* weight;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index step = -groups.partner[groups.place(cell)];
    const Index n = layout.at(cell);
    const double link = conductance[layout.at(groups.face(cell, step))];
    const double beyond = resistance[layout.at(groups.at(cell, groups.place(cell) + step))];
    const double outward = resistance[n] * (link / (1.0 + link * beyond));
    weight[n] = outward / (1.0 + outward + resistance[n] * sink[n]);
  }
};

/// The conductance from node to node along the axis: three resistances in series.
template <bool AlongX>
struct JoinNodes {
  Layout fine;
  Layout coarse;
  Groups<AlongX> groups;
  const double* conductance;
  const double* resistance;
  double* joined;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index begin = groups.first[groups.place(cell)];
    const Index n = fine.at(groups.at(cell, begin));
    const double to_nodes = resistance[n] + resistance[fine.at(groups.at(cell, begin - 1))];
    joined[coarse.at(cell)] = conductance[n] / (1.0 + conductance[n] * to_nodes);
  }
};

/// Shares out the conductances of another axis, which act in parallel, or the sinks. A face has a cell on each side, so
/// each half of it is shared by that cell's weights, and the halves are put in series.
template <bool AlongX>
struct Lump {
  Layout fine;
  Layout coarse;
  Groups<AlongX> groups;
  Shape across;  ///< the step along the faces' axis, or none for sinks
  const double* values;
  const double* weight;
  double* lumped;

  NEUTRAL_INLINE void operator()(Index i, Index j, Index k) const {
    const Cell cell = any_cell(i, j, k);
    const Index begin = groups.first[groups.place(cell)];
    const Index end = groups.first[groups.place(cell) + 1];
    double upper = 0.0;
    double lower = 0.0;
    NEUTRAL_UNROLL
    for (Index step = -1; step <= 2; ++step) {
      const Reach reach(begin, end, begin + step);
      const Cell from = groups.at(cell, reach.place);
      upper += values[fine.at(from)] * reach.share(weight[fine.at(from)]);
      lower += values[fine.at(from)] * reach.share(weight[fine.at(from.moved(across, -1))]);
    }
    lumped[coarse.at(cell)] = 2.0 * upper * ratio(lower, upper + lower);
  }
};

}  // namespace neutral::diffusion
