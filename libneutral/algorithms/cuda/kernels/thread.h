#pragma once

// What a kernel's body knows of the machine. On a CPU, blocks run one after another, and a block is one warp of one
// thread. So a body never assumes either size.

#include <algorithm>
#include <cstdint>

#include "simd/target.h"

namespace neutral::core::gpu {

struct Thread {
  std::uint32_t block;
  std::uint32_t blocks;
  int rank;  ///< in its block
  int block_size;
  double* shared;

  [[nodiscard]] NEUTRAL_INLINE std::int64_t index() const { return std::int64_t{block} * block_size + rank; }
  [[nodiscard]] NEUTRAL_INLINE std::int64_t count() const { return std::int64_t{blocks} * block_size; }
};

#ifdef __CUDA_ARCH__

inline constexpr int warp_size = 32;
inline constexpr std::uint32_t whole_warp = 0xFFFFFFFF;

// Every thread of the warp, or of the block, must call these.
NEUTRAL_INLINE std::uint32_t ballot(bool vote) { return __ballot_sync(whole_warp, vote); }
NEUTRAL_INLINE void sync_warp() { __syncwarp(); }
NEUTRAL_INLINE void sync_block() { __syncthreads(); }
NEUTRAL_INLINE int count_in_block(bool vote) { return __syncthreads_count(vote); }
/// Combines the values of a warp, for all its lanes.
template <class T, class Combine>
NEUTRAL_INLINE T across_warp(T value, const Combine& combine) {
  for (int gap = warp_size / 2; gap > 0; gap /= 2) value = combine(value, __shfl_xor_sync(whole_warp, value, gap));
  return value;
}
/// The value of the block's first thread.
NEUTRAL_INLINE std::uint32_t from_first_thread(std::uint32_t value) {
  __shared__ std::uint32_t passed;
  if (threadIdx.x == 0) passed = value;
  __syncthreads();
  value = passed;
  __syncthreads();
  return value;
}

/// The lanes that happen to be running together, which can only guide a choice.
NEUTRAL_INLINE int lanes_here() { return __popc(__activemask()); }
NEUTRAL_INLINE int count_bits(std::uint32_t bits) { return __popc(bits); }
NEUTRAL_INLINE int votes_before(std::uint32_t votes) { return __popc(votes & ((1U << threadIdx.x % warp_size) - 1)); }

NEUTRAL_INLINE void atomic_add(double* to, double amount) { atomicAdd(to, amount); }
NEUTRAL_INLINE std::uint32_t atomic_add(std::uint32_t* to, std::uint32_t amount) { return atomicAdd(to, amount); }
NEUTRAL_INLINE std::uint64_t atomic_add(std::uint64_t* to, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(to), amount);
}
NEUTRAL_INLINE void atomic_or(std::uint32_t* to, std::uint32_t bits) { atomicOr(to, bits); }
NEUTRAL_INLINE void atomic_max(std::uint32_t* to, std::uint32_t value) { atomicMax(to, value); }
NEUTRAL_INLINE void atomic_max(std::uint64_t* to, std::uint64_t value) {
  atomicMax(reinterpret_cast<unsigned long long*>(to), value);
}

/// `lanes` are those that call it together, with the same counter.
template <class Count>
NEUTRAL_INLINE Count claim_among(std::uint32_t lanes, Count* counter) {
  const int before = votes_before(lanes);
  const Count first = before == 0 ? atomic_add(counter, static_cast<Count>(__popc(lanes))) : 0;
  return __shfl_sync(lanes, first, __ffs(static_cast<int>(lanes)) - 1) + before;
}
/// Takes the next number of a counter that all threads share, by one atomic for the warp.
template <class Count>
NEUTRAL_INLINE Count claim(Count* counter) {
  return claim_among(__activemask(), counter);
}
NEUTRAL_INLINE std::uint32_t claim(std::uint32_t* counters, std::int32_t which) {
  return claim_among(__match_any_sync(__activemask(), which), counters + which);
}

#else

inline constexpr int warp_size = 1;

NEUTRAL_INLINE std::uint32_t ballot(bool vote) { return vote ? 1 : 0; }
NEUTRAL_INLINE void sync_warp() {}
NEUTRAL_INLINE void sync_block() {}
NEUTRAL_INLINE int count_in_block(bool vote) { return vote ? 1 : 0; }
template <class T, class Combine>
NEUTRAL_INLINE T across_warp(T value, const Combine& /*combine*/) {
  return value;
}
NEUTRAL_INLINE std::uint32_t from_first_thread(std::uint32_t value) { return value; }

NEUTRAL_INLINE int lanes_here() { return 1; }
NEUTRAL_INLINE int count_bits(std::uint32_t bits) { return static_cast<int>(bits); }
NEUTRAL_INLINE int votes_before(std::uint32_t /*votes*/) { return 0; }

template <class T>
NEUTRAL_INLINE T atomic_add(T* to, T amount) {
  const T before = *to;
  *to += amount;
  return before;
}
template <class T>
NEUTRAL_INLINE void atomic_max(T* to, T value) {
  *to = std::max(*to, value);
}
NEUTRAL_INLINE void atomic_or(std::uint32_t* to, std::uint32_t bits) { *to |= bits; }

template <class Count>
NEUTRAL_INLINE Count claim(Count* counter) {
  return (*counter)++;
}
NEUTRAL_INLINE std::uint32_t claim(std::uint32_t* counters, std::int32_t which) { return counters[which]++; }

#endif

template <class T>
NEUTRAL_INLINE T warp_sum(T value) {
  return across_warp(value, [](T a, T b) { return a + b; });
}
template <class T>
NEUTRAL_INLINE T warp_max(T value) {
  return across_warp(value, [](T a, T b) { return a > b ? a : b; });
}

}  // namespace neutral::core::gpu
