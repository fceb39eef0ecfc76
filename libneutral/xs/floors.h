#pragma once

#include <vector>

#include "xs/makeup.h"

namespace neutral::core {

/// Appends an evaluated material's NucleiView::floors.
void append_floors(const std::vector<Nucleus>& nuclei, std::vector<double>& floors);

}  // namespace neutral::core
