#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/axes.h"
#include "mesh/cells.h"
#include "mesh/terrain_view.h"
#include "tally/scoring.h"
#include "xs/tables.h"

namespace neutral::core {

class Terrain {
 public:
  /// No box reaches across the edge of a zone.
  Terrain(const Axes& axes, const Scoring& scoring);

  void survey(const Cells& cells, const Tables& tables, const Team& team);
  /// Takes a survey that was made elsewhere. `planes` has those of x, then y, then z.
  void adopt(std::span<const Change> planes, const Greatest& greatest);
  /// Of the last survey.
  [[nodiscard]] const Greatest& greatest() const { return greatest_; }
  /// Sets the bounds that flights go by, which may be those of a larger mesh.
  void bound(const Greatest& greatest);
  [[nodiscard]] const TerrainView& view() const { return view_; }

 private:
  void make_boxes();

  const Axes& axes_;
  const Scoring& scoring_;
  std::array<std::vector<Change>, 3> planes_;  ///< the greatest change across the plane below each cell
  std::array<std::vector<double>, 3> box_ends_;
  Greatest greatest_{};
  TerrainView view_;
};

}  // namespace neutral::core
