#pragma once

// The three generators. One particle calls Random123 itself. It has no SIMD form, so a pack runs the same rounds with
// the library's constants, and tests hold the two equal. PCG's classes do not compile for a GPU, so its step stands
// here for all, and tests hold it to pcg-cpp's setseq_rxs_m_xs_64_64.

#include <Random123/philox.h>
#include <Random123/threefry.h>

#include <array>
#include <cstdint>

#include "simd/lanes.h"

NEUTRAL_TARGET_BEGIN

template <class Word>
using Words = std::array<Word, 2>;

/// Threefry2x64-20.
NEUTRAL_INLINE Words<std::uint64_t> threefry(Words<std::uint64_t> counter, Words<std::uint64_t> key) {
  const threefry2x64_ctr_t out = threefry2x64_R(20, {{counter[0], counter[1]}}, {{key[0], key[1]}});
  return {out.v[0], out.v[1]};
}

/// Philox4x32-10. Each 64-bit word is two of its words, the lower first.
NEUTRAL_INLINE Words<std::uint64_t> philox(Words<std::uint64_t> counter, std::uint64_t key) {
  using Half = std::uint32_t;
  const philox4x32_ctr_t out =
      philox4x32_R(10, {{Half(counter[0]), Half(counter[0] >> 32), Half(counter[1]), Half(counter[1] >> 32)}},
                   {{Half(key), Half(key >> 32)}});
  return {out.v[0] | std::uint64_t{out.v[1]} << 32, out.v[2] | std::uint64_t{out.v[3]} << 32};
}

/// The same generators for N counters and keys at once.
template <class Word, std::size_t N>
using Several = std::array<Words<Word>, N>;

template <std::size_t N>
NEUTRAL_INLINE Several<std::uint64_t, N> threefry_each(Several<std::uint64_t, N> x,
                                                       const Several<std::uint64_t, N>& keys) {
  NEUTRAL_UNROLL
  for (std::size_t n = 0; n < N; ++n) x[n] = threefry(x[n], keys[n]);
  return x;
}

template <std::size_t N>
NEUTRAL_INLINE Several<std::uint64_t, N> philox_each(Several<std::uint64_t, N> x,
                                                     const std::array<std::uint64_t, N>& keys) {
  NEUTRAL_UNROLL
  for (std::size_t n = 0; n < N; ++n) x[n] = philox(x[n], keys[n]);
  return x;
}

#ifdef NEUTRAL_HIGHWAY

// A generator is one long chain of dependent operations, so packs take each round for all N before the next.

template <int Rotation, std::size_t N>
NEUTRAL_INLINE void threefry_round(Several<PackWord, N>& x) {
  NEUTRAL_UNROLL
  for (std::size_t n = 0; n < N; ++n) {
    x[n][0] = x[n][0] + x[n][1];
    x[n][1] = rotate_left<Rotation>(x[n][1]) ^ x[n][0];
    keep_in_order(x[n][1]);
  }
}

template <std::size_t N>
NEUTRAL_INLINE Several<PackWord, N> threefry_each(Several<PackWord, N> x, const Several<PackWord, N>& keys) {
  NEUTRAL_UNROLL
  for (std::uint64_t group = 0; group <= 5; ++group) {
    if (group % 2 == 1) {
      threefry_round<R_64x2_0_0>(x);
      threefry_round<R_64x2_1_0>(x);
      threefry_round<R_64x2_2_0>(x);
      threefry_round<R_64x2_3_0>(x);
    } else if (group > 0) {
      threefry_round<R_64x2_4_0>(x);
      threefry_round<R_64x2_5_0>(x);
      threefry_round<R_64x2_6_0>(x);
      threefry_round<R_64x2_7_0>(x);
    }
    NEUTRAL_UNROLL
    for (std::size_t n = 0; n < N; ++n) {
      const std::array key{keys[n][0], keys[n][1], keys[n][0] ^ keys[n][1] ^ std::uint64_t{SKEIN_KS_PARITY64}};
      x[n] = {x[n][0] + key[group % 3], x[n][1] + (key[(group + 1) % 3] + group)};
    }
  }
  return x;
}

template <std::size_t N>
NEUTRAL_INLINE Several<PackWord, N> philox_each(Several<PackWord, N> counters, const std::array<PackWord, N>& keys) {
  // Each 32-bit word sits in the low half of a lane. The multiplications ignore what gathers in the high half.
  std::array<std::array<PackWord, 4>, N> x;
  NEUTRAL_UNROLL
  for (std::size_t n = 0; n < N; ++n) {
    x[n] = {counters[n][0], swap_halves(counters[n][0]), counters[n][1], swap_halves(counters[n][1])};
  }
  NEUTRAL_UNROLL
  for (std::uint64_t round = 0; round < 10; ++round) {
    NEUTRAL_UNROLL
    for (std::size_t n = 0; n < N; ++n) {
      const PackWord first = multiply_halves(x[n][0], std::uint64_t{PHILOX_M4x32_0});
      const PackWord second = multiply_halves(x[n][2], std::uint64_t{PHILOX_M4x32_1});
      x[n] = {swap_halves(second) ^ (x[n][1] ^ (keys[n] + round * PHILOX_W32_0)), second,
              swap_halves(first) ^ (x[n][3] ^ (swap_halves(keys[n]) + round * PHILOX_W32_1)), first};
      keep_in_order(x[n][0]);
      keep_in_order(x[n][2]);
    }
  }
  constexpr std::uint64_t low = 0xFFFFFFFF;
  NEUTRAL_UNROLL
  for (std::size_t n = 0; n < N; ++n) {
    counters[n] = {(x[n][0] & low) | swap_halves(x[n][1] & low), (x[n][2] & low) | swap_halves(x[n][3] & low)};
  }
  return counters;
}

NEUTRAL_INLINE Words<PackWord> threefry(Words<PackWord> counter, Words<PackWord> key) {
  return threefry_each(Several<PackWord, 1>{counter}, Several<PackWord, 1>{key})[0];
}

#endif

/// One output of PCG RXS-M-XS 64/64, which moves `state` on. The increment must be odd.
template <class Word>
NEUTRAL_INLINE Word pcg(Word& state, Word increment) {
  const Word scrambled =
      (state ^ shift_right(state, shift_right<59>(state) + std::uint64_t{5})) * std::uint64_t{12605985483714917081U};
  state = state * std::uint64_t{6364136223846793005U} + increment;
  return scrambled ^ shift_right<43>(scrambled);
}

NEUTRAL_TARGET_END
