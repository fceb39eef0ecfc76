#pragma once

// One step along one axis. scheme.h has its arithmetic, and sweep_cpu.cpp and sweep_gpu.cuh its order of work.

#include <array>

#include "hydro/state.h"

namespace neutral::hydro {

/// By cell along an axis, from the ghost at -1 to the one after the last cell.
struct AxisView {
  const double* inverse_width = nullptr;
  /// Turns the difference between a cell's neighbours into that between its centre and a face: 1/4 for equal cells.
  const double* slope_weight = nullptr;
};

/// What crosses a face of the mesh: mass, energy, and momentum along x, y and z.
inline constexpr int face_values = 5;

/// The fluxes through the two faces of the mesh across an axis.
struct FaceFluxes {
  double* values = nullptr;
  Shape shape{};  ///< cells along the other two axes, the lower axis first, and 2 sides

  [[nodiscard]] NEUTRAL_INLINE double* at(Index first, Index second, Index side) const {
    return values + face_values * (first + shape[0] * (second + shape[1] * side));
  }
};

struct Sweep {
  Fluid fluid;
  Shape shape{};
  int axis = 0;
  AxisView along;
  /// What the velocity across each end is multiplied by in the ghost cells: -1 reflects, and 1 lets flow out.
  double lower_sign = -1.0;
  double upper_sign = -1.0;
  double dt = 0.0;

  StateView from;
  StateView to;
  FaceFluxes faces;

  fields::View<const double> source;  ///< W/m^3, or null
  double source_before = 0.0;         ///< seconds for which it acts before the flow does
  double source_after = 0.0;

  /// 1 where a cell may have slopes and 0 where not, with a layer of ghosts. Null if all may.
  fields::View<const double> sloped;
};

struct Verdict {
  double rate = 0.0;      ///< the most cells that a wave crosses in a second
  double troubled = 0.0;  ///< 1 if some cell's new state is not physical
};

// A CPU thread's scratch: sets of rows, with a row for each variable and one more.
inline constexpr Index longest_run = 256;
inline constexpr Index scratch_margin = 8;
inline constexpr Index scratch_pitch = longest_run + scratch_margin;
inline constexpr Index scratch_sets = 9;

/// Sweeps a box of cells, which is at most `longest_run` along x and one cell thick along what is neither x nor the
/// axis. Wide instruction sets need 8 cells along x.
using TileSweeper = Verdict (*)(const Sweep& sweep, const Shape& first, const Shape& size, double* scratch);
template <Simd Target>
TileSweeper tile_sweeper(const Sweep& sweep);

/// A block takes a tile of `across` cells along x by `along` cells along the axis, of which the outer two at each end
/// are only read. `across` is 1 in a sweep along x.
template <bool Mixed>
struct SweepOnGpu {
  Sweep sweep;
  int across = 1;
  int along = 1;
  std::array<std::uint32_t, 2> tiles{};  ///< along x and y
  Verdict* verdict = nullptr;
};

}  // namespace neutral::hydro
