#pragma once

#include <memory>

#include "algorithms/step.h"
#include "mesh/terrain_view.h"

namespace neutral::core {

/// Tiles whose scores fit a core's own cache.
Tiling cache_tiling(const Mesh& mesh, int scores);

/// The most memory that holds segments between flying and scoring.
std::int64_t arena_bytes(const Tiling& tiling, const Options& settled);

/// Flies particles from box to box of the terrain, and scores their tracks afterwards, tile by tile.
/// The terrain is read anew in each step.
std::unique_ptr<Transport> make_tiled_transport(const Options& settled, const Tiling& tiling, int scores,
                                                const TerrainView& terrain, const Team& team);

}  // namespace neutral::core
