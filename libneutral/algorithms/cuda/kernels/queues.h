#pragma once

// Which particles a stage is for.

#include "algorithms/cuda/kernels.h"
#include "bank/views.h"

namespace neutral::core::gpu {

/// The place in the bank of each particle of a queue. No queue stands for the bank's own order.
struct Queued {
  const std::int32_t* queue;

  NEUTRAL_INLINE std::int32_t operator()(std::int32_t at) const { return queue != nullptr ? queue[at] : at; }
};

template <Stage Which>
struct WaitsFor {
  BankView bank;

  NEUTRAL_INLINE bool operator()(std::int32_t place) const {
    const double code = particle_at(bank, place)[field::event];
    if (Which == Stage::cross_facets) return code < event::collision;
    if (Which == Stage::collide) return code == event::collision;
    return code == (Which == Stage::reach_census ? event::census : event::unknown);
  }
};

}  // namespace neutral::core::gpu
