#pragma once

#include <array>
#include <cstdint>

namespace neutral::core {

/// One axis of the mesh, as kernels read it.
struct AxisView {
  const double* edges = nullptr;
  double cells = 1.0;
  double stride = 0.0;  ///< between neighbours in an array of cells
  double from = 0.0;
  double to = 0.0;
  std::array<bool, 2> reflects{};  ///< the lower face, and the upper

  // In a decomposed run this is one block of a whole mesh, and cells count from the block's start.
  std::array<bool, 2> shared{};  ///< the face leads to another rank; `reflects` is then of the whole mesh's
  double first = 0.0;            ///< the block's first cell, in the whole mesh
  double whole_cells = 1.0;
  double whole_from = 0.0;
  double whole_to = 0.0;

  bool even = false;  ///< the edges are those of even_edges(), so they are computed and not loaded
  double width = 0.0;
  double sure_within = 0.0;  ///< half a cell, less what rounding can move a position by, in cells

  // A position's cell is found from equal buckets: the cells themselves if the axis is even.
  double buckets = 1.0;
  double buckets_per_metre = 0.0;
  const double* bucket_first_cell = nullptr;
  std::int64_t search_stride = 0;
};

/// One material's shares of what a mixed cell holds.
struct Share {
  double mass;
  double volume;
};

/// Cells that several materials share. They have a material number of their own, next after void's, whose table is
/// empty.
struct MixingView {
  std::int32_t count = 0;  ///< of the materials that mix
  std::uint16_t mixed = 0;
  const std::uint16_t* materials = nullptr;
  const Share* shares = nullptr;  ///< [cell][material that mixes]; right only in mixed cells
};

struct GridView {
  std::array<AxisView, 3> axes{};
  int dimensions = 2;
  /// In 1/m. Distances along a flight, and the shares of a track among cells, are good to about 1e-12 of a cell. That
  /// is too coarse for a cell that is over 1e5 mean free paths thick, so each of its faces gets special care.
  double opaque_attenuation = 0.0;
  const double* density = nullptr;
  const std::uint16_t* material = nullptr;  ///< null if there is only material 0, which then fills void at density 0
  MixingView mixing;
};

}  // namespace neutral::core
