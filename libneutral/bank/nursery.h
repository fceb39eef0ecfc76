#pragma once

#include <cstdint>
#include <vector>

#include "bank/census.h"
#include "simd/target.h"

namespace neutral::core {

/// Where a tracker takes the particles that collisions make: a list that grows, or a GPU's queue of fixed size.
struct Nursery {
  std::vector<Banked>* list = nullptr;
  Banked* queue = nullptr;
  std::int64_t capacity = 0;
  unsigned long long* count = nullptr;  ///< goes on past `capacity`, which shows that the queue was too short

  NEUTRAL_INLINE void add(const Banked& child) const {
#ifdef __CUDA_ARCH__
    const auto place = static_cast<std::int64_t>(atomicAdd(count, 1ULL));
#else
    if (list != nullptr) list->push_back(child);
    if (count == nullptr) return;
    const auto place = static_cast<std::int64_t>(__atomic_fetch_add(count, 1ULL, __ATOMIC_RELAXED));
#endif
    if (place < capacity) queue[place] = child;
  }
};

}  // namespace neutral::core
