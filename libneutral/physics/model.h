#pragma once

#include <cstdint>

#include "mesh/grid_view.h"
#include "neutral/options.h"
#include "source/emitter.h"
#include "tally/scoring_view.h"
#include "xs/nuclei_view.h"

namespace neutral::core {

/// All that kernels read during a step: plain values and pointers, so that it can be passed to a device.
struct Model {
  GridView grid;
  TablesView tables;  ///< one for each material
  NucleiView nuclei;
  Emission emission;
  ScoringView scoring;

  Physics physics = Physics::standard;
  Rng rng = Rng::philox;
  Capture capture = Capture::analog;
  int scores = 1;        ///< by cell
  bool fluence = false;  ///< it is score 1; all others are weighted by density
  bool zones = false;
  bool evaluated = false;  ///< some material has evaluated data
  double energy_floor_ev = 0.0;
  double max_events = 0.0;
  std::uint64_t seed = 0;
  std::uint64_t step = 0;  ///< from 1
  double dt = 0.0;

  /// A GPU's kernel works on a copy, which costs nothing so long as its address is not taken. So what is passed to a
  /// NEUTRAL_SHARED function, or is indexed at run time, must come from in_memory().
  const Model* original = nullptr;
  [[nodiscard]] NEUTRAL_INLINE const Model& in_memory() const {
#ifdef __CUDA_ARCH__
    return *original;
#else
    return *this;
#endif
  }

  [[nodiscard]] constexpr bool by_mass(int score) const { return score != 1 || !fluence; }
  [[nodiscard]] constexpr bool mixes() const { return grid.mixing.count > 0; }
  /// The last scores are the deposits of the materials that mix.
  [[nodiscard]] constexpr int first_part_score() const { return scores - grid.mixing.count; }
};

}  // namespace neutral::core
