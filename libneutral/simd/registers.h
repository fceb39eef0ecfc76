#pragma once

// What Highway lacks, or does slowly, for one vector register.

#include <array>
#include <bit>
#include <cstdint>

#include "simd/target.h"

#ifdef NEUTRAL_HIGHWAY
NEUTRAL_TARGET_BEGIN

namespace hn = hwy::HWY_NAMESPACE;
using RealTag = hn::ScalableTag<double>;
using WordTag = hn::ScalableTag<std::uint64_t>;
using HalvesTag = hn::ScalableTag<std::uint32_t>;
inline constexpr int register_lanes = HWY_LANES(double);

/// Fills a vector from 128-bit loads, which most CPUs do faster than their own gather.
template <class Tag>
NEUTRAL_INLINE hn::Vec<Tag> load_blocks(Tag tag, const double* base, const std::int32_t* rows, std::int64_t stride) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return hn::LoadU(tag, base + rows[0] * stride);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, base, rows + hn::MaxLanes(half), stride),
                       load_blocks(half, base, rows, stride));
  }
}

template <class Tag>
NEUTRAL_INLINE void store_blocks(Tag tag, hn::Vec<Tag> value, double* to, std::int64_t stride) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    hn::StoreU(value, tag, to);
  } else {
    const hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, value), to, stride);
    store_blocks(half, hn::UpperHalf(half, value), to + static_cast<std::int64_t>(hn::MaxLanes(half)) * stride, stride);
  }
}

template <class Tag>
NEUTRAL_INLINE hn::Vec<Tag> load_lanes(Tag tag, const double* base, const std::uint64_t* indices) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return {_mm_loadh_pd(_mm_load_sd(base + indices[0]), base + indices[1])};
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_lanes(half, base, indices + hn::MaxLanes(half)), load_lanes(half, base, indices));
  }
}

NEUTRAL_INLINE std::uint32_t bits_of(hn::Mask<RealTag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(RealTag(), mask, bytes.data());
  return bytes[0];
}

template <int Bits>
NEUTRAL_INLINE hn::Vec<WordTag> rotated_left(hn::Vec<WordTag> word) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (Bits % 8 == 0) {  // one byte shuffle in place of two shifts and an or
    constexpr std::uint64_t order = std::rotl(std::uint64_t{0x0706050403020100}, Bits);
    alignas(16) static constexpr std::array<std::uint64_t, 2> bytes{order, order + 0x0808080808080808};
    return hn::TableLookupBytes(word, hn::LoadDup128(WordTag(), bytes.data()));
  }
#endif
  return hn::RotateRight<64 - Bits>(word);
}

// Highway 1.0.3's own Compress copies its table of orders to the stack in each call.
#if HWY_TARGET == HWY_AVX3
NEUTRAL_INLINE hn::Vec<RealTag> compressed(hn::Vec<RealTag> value, hn::Mask<RealTag> mask) {
  return {_mm512_mask_compress_pd(value.raw, mask.raw, value.raw)};
}
#else
/// For each mask, the 32-bit halves of its lanes.
alignas(64) inline constexpr auto chosen_halves = [] {
  std::array<std::array<std::int32_t, std::size_t{2} * register_lanes>, std::size_t{1} << register_lanes> orders{};
  for (std::size_t mask = 0; mask < orders.size(); ++mask) {
    for (int half = 0, count = 0; half < 2 * register_lanes; ++half) {
      if ((mask >> (half / 2) & 1) != 0) orders[mask][count++] = half;
    }
  }
  return orders;
}();

NEUTRAL_INLINE hn::Vec<RealTag> compressed(hn::Vec<RealTag> value, hn::Mask<RealTag> mask) {
  const hn::Repartition<float, RealTag> halves;
  const auto order = hn::SetTableIndices(halves, chosen_halves[bits_of(mask)].data());
  return hn::BitCast(RealTag(), hn::TableLookupLanes(hn::BitCast(halves, value), order));
}
#endif

NEUTRAL_TARGET_END
#endif
