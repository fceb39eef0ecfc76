#pragma once

// What a deck says of a fluid's temperature.

#include "coupled/kernels.h"
#include "neutral/io/regions.h"

namespace neutral::coupled {

/// From a material's table.
Fluid read_fluid(const io::Node& table, bool conducts);

/// A region may give any two of density, temperature and pressure. This leaves each with the first two.
void replace_pressures(const io::Node& root);

}  // namespace neutral::coupled
