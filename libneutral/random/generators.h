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

#ifdef NEUTRAL_HIGHWAY

template <int... Rotation>
NEUTRAL_INLINE void threefry_rounds(Words<PackWord>& x) {
  ((x[0] = x[0] + x[1], x[1] = rotate_left<Rotation>(x[1]) ^ x[0]), ...);
}

NEUTRAL_INLINE Words<PackWord> threefry(Words<PackWord> counter, Words<PackWord> key) {
  const std::array<PackWord, 3> keys{key[0], key[1], key[0] ^ key[1] ^ std::uint64_t{SKEIN_KS_PARITY64}};
  Words<PackWord> x{counter[0] + keys[0], counter[1] + keys[1]};
  NEUTRAL_UNROLL
  for (std::uint64_t group = 1; group <= 5; ++group) {
    if (group % 2 == 1) {
      threefry_rounds<R_64x2_0_0, R_64x2_1_0, R_64x2_2_0, R_64x2_3_0>(x);
    } else {
      threefry_rounds<R_64x2_4_0, R_64x2_5_0, R_64x2_6_0, R_64x2_7_0>(x);
    }
    x = {x[0] + keys[group % 3], x[1] + (keys[(group + 1) % 3] + group)};
  }
  return x;
}

NEUTRAL_INLINE Words<PackWord> philox(Words<PackWord> counter, PackWord key) {
  // Each 32-bit word sits in the low half of a lane. The multiplications ignore what gathers in the high half.
  std::array<PackWord, 4> x{counter[0], swap_halves(counter[0]), counter[1], swap_halves(counter[1])};
  Words<PackWord> keys{key, swap_halves(key)};
  NEUTRAL_UNROLL
  for (int round = 0; round < 10; ++round) {
    const PackWord first = multiply_halves(x[0], std::uint64_t{PHILOX_M4x32_0});
    const PackWord second = multiply_halves(x[2], std::uint64_t{PHILOX_M4x32_1});
    x = {swap_halves(second) ^ (x[1] ^ keys[0]), second, swap_halves(first) ^ (x[3] ^ keys[1]), first};
    keys = {keys[0] + std::uint64_t{PHILOX_W32_0}, keys[1] + std::uint64_t{PHILOX_W32_1}};
  }
  constexpr std::uint64_t low = 0xFFFFFFFF;
  return {(x[0] & low) | swap_halves(x[1] & low), (x[2] & low) | swap_halves(x[3] & low)};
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
