#pragma once

#include <cstdint>

#include "mesh/grid_view.h"
#include "neutral/options.h"
#include "source/emitter.h"
#include "xs/table_view.h"

namespace neutral::core {

/// All that kernels read during a step: plain values and pointers, so that it can be passed to a device.
struct Model {
  GridView grid;
  TablesView tables;  ///< one for each material
  NucleiView nuclei;
  Emission emission;

  Physics physics = Physics::standard;
  Rng rng = Rng::philox;
  Capture capture = Capture::analog;
  int scores = 1;
  double energy_floor_ev = 0.0;
  double max_events = 0.0;
  std::uint64_t seed = 0;
  std::uint64_t step = 0;  ///< from 1
  double dt = 0.0;
};

}  // namespace neutral::core
