#pragma once

#include <string>
#include <vector>

#include "neutral/io/geometry.h"

namespace neutral::io {

/// Warnings for the `regions` of a deck that give no cell its filling, given their valid `shapes`. It takes no memory
/// for each cell, and looks at a row of cells only while a region there is in doubt.
std::vector<std::string> empty_region_warnings(const Node& regions, const std::vector<Shape>& shapes, const Mesh& mesh);

}  // namespace neutral::io
