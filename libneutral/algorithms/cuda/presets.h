#pragma once

// A kernel that overwrites its arguments with what they are known to be loses the code, and the registers, for all
// else.

#include <tuple>

#include "algorithms/cuda/views.h"

namespace neutral::core::gpu {

enum class Preset {
  any,
  evaluated,  ///< the default generator and lookup, and no score but deposition
  tables,     ///< no evaluated data and no zones, and no score but deposition and fluence
  miniapp,    ///< of those, the mini-app model as its decks have it
};

constexpr bool is_large(Preset preset) { return preset == Preset::any || preset == Preset::evaluated; }

NEUTRAL_INLINE void apply(Preset preset, WaveView& wave) {
  Model& model = wave.model;
  if (preset == Preset::any) return;
  model.zones = false;
  model.grid.mixing.count = 0;
  model.evaluated = preset == Preset::evaluated;
  model.fluence = true;
  model.scores = preset == Preset::tables && model.scores == 2 ? 2 : 1;
  model.scoring.neutron_heating = 0;
  if (preset == Preset::tables) return;
  wave.finder.kind = Finder::Kind::hash;
  model.physics = preset == Preset::miniapp ? Physics::miniapp : Physics::standard;
  model.rng = preset == Preset::miniapp ? Rng::threefry : Rng::philox;
  if (preset == Preset::evaluated) return;
  model.grid.material = nullptr;
  model.nuclei.alike = true;
  model.grid.axes[0].even = true;
  model.grid.axes[1].even = true;
}

/// Whether apply() would change nothing that counts.
inline bool fits(Preset preset, const WaveView& wave) {
  WaveView fixed = wave;
  apply(preset, fixed);
  const auto essentials = [](const WaveView& of) {
    const Model& model = of.model;
    return std::tuple(model.zones, model.mixes(), model.evaluated, model.fluence && model.scores > 1, model.scores,
                      of.finder.kind, model.physics, model.rng, model.grid.material, model.nuclei.alike,
                      model.grid.axes[0].even, model.grid.axes[1].even);
  };
  return essentials(fixed) == essentials(wave);
}

/// A copy of a kernel's arguments, with the preset applied.
template <Preset Fixed>
NEUTRAL_INLINE WaveView with_preset(const WaveView& wave) {
  WaveView fixed = wave;
  fixed.model.original = &wave.model;
  apply(Fixed, fixed);
  return fixed;
}

}  // namespace neutral::core::gpu
