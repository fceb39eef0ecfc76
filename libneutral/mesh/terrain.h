#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/axes.h"
#include "mesh/cubes.h"
#include "mesh/terrain_view.h"
#include "tally/scoring.h"
#include "xs/tables.h"

namespace neutral::core {

class Terrain {
 public:
  /// No box reaches across the edge of a zone.
  Terrain(const Axes& axes, const Scoring& scoring, const Tables& tables);

  /// What a survey of these cells reads, with its other arrays wherever `place` puts them. It has yet to be told what
  /// ends a cube, and where its sides go.
  template <class Place = InPlace>
  [[nodiscard]] CubeSurvey survey_of(const CellsView& cells, Place&& place = {}) const {
    return {{cells, place(greatest_totals_), greatest_totals_.size() == 1, axes_.view().opaque_attenuation},
            0,
            {place(zone_edges_[0]), place(zone_edges_[1]), place(zone_edges_[2])}};
  }

  /// Of cells in host memory.
  void survey(const CellsView& cells, const Team& team);
  /// Takes a survey of planes that was made elsewhere. `planes` has those of x, then y, then z.
  void adopt(std::span<const Change> planes, const Greatest& greatest);
  /// What ends a cube, or 0 if the planes are good enough alone.
  [[nodiscard]] Change ends_cube() const { return ends_cube_; }

  /// Of the last survey.
  [[nodiscard]] const Greatest& greatest() const { return greatest_; }
  /// Sets the bounds that flights go by, which may be those of a larger mesh.
  void bound(const Greatest& greatest);
  [[nodiscard]] const TerrainView& view() const { return view_; }

 private:
  void survey_planes(const Fillings& fillings, const Team& team);
  void make_boxes();

  const Axes& axes_;
  bool zones_need_density_;
  std::vector<double> greatest_totals_;
  std::array<std::vector<std::uint8_t>, 3> zone_edges_;
  std::array<std::vector<Change>, 3> planes_;  ///< all that changes across the plane below each cell
  std::array<std::vector<double>, 3> box_ends_;
  Change ends_cube_ = 0;
  Buffer<std::uint16_t> cube_sides_;  ///< its pages are touched only if it is used
  Greatest greatest_{};
  TerrainView view_;
};

}  // namespace neutral::core
