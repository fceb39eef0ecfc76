#pragma once

// `Pack`: as many particles as this unit's instruction set holds in a register, with the operations of scalar.h.

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "simd/scalar.h"

NEUTRAL_TARGET_BEGIN

#ifndef NEUTRAL_HIGHWAY

using Pack = double;

#else

namespace hn = hwy::HWY_NAMESPACE;
using RealTag = hn::ScalableTag<double>;
using WordTag = hn::ScalableTag<std::uint64_t>;
inline constexpr int pack_lanes = HWY_LANES(double);

// NOLINTBEGIN(google-explicit-constructor): a constant in a formula stands for itself in every lane
struct Pack {
  hn::Vec<RealTag> lanes;
  Pack() = default;
  NEUTRAL_INLINE Pack(hn::Vec<RealTag> value) : lanes(value) {}
  NEUTRAL_INLINE Pack(double value) : lanes(hn::Set(RealTag(), value)) {}
};

struct PackWord {
  hn::Vec<WordTag> lanes;
  PackWord() = default;
  NEUTRAL_INLINE PackWord(hn::Vec<WordTag> value) : lanes(value) {}
  NEUTRAL_INLINE PackWord(std::uint64_t value) : lanes(hn::Set(WordTag(), value)) {}
};
// NOLINTEND(google-explicit-constructor)

struct PackMask {
  hn::Mask<RealTag> lanes;
  PackMask() = default;
  NEUTRAL_INLINE explicit PackMask(hn::Mask<RealTag> value) : lanes(value) {}
  NEUTRAL_INLINE explicit PackMask(bool value) : lanes(hn::FirstN(RealTag(), value ? pack_lanes : 0)) {}
};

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
NEUTRAL_INLINE hn::Vec<Tag> load_lanes(Tag tag, const double* base, const std::uint64_t* indices) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return {_mm_loadh_pd(_mm_load_sd(base + indices[0]), base + indices[1])};
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_lanes(half, base, indices + hn::MaxLanes(half)), load_lanes(half, base, indices));
  }
}

template <>
struct Lanes<Pack> {
  using Mask = PackMask;
  using Word = PackWord;
  static constexpr int count = pack_lanes;

  NEUTRAL_INLINE static Pack load(const double* from) { return hn::LoadU(RealTag(), from); }
  NEUTRAL_INLINE static Pack load_each(const double* base, const std::uint64_t* indices) {
    return load_lanes(RealTag(), base, indices);
  }
  NEUTRAL_INLINE static Pack iota() { return hn::Iota(RealTag(), 0.0); }
  NEUTRAL_INLINE static std::array<Pack, 2> load_pair(const double* base, const std::int32_t* rows,
                                                      std::int64_t stride) {
    const auto even = load_blocks(RealTag(), base, rows, stride);
    const auto odd = load_blocks(RealTag(), base, rows + 1, stride);
    return {Pack(hn::InterleaveLower(RealTag(), even, odd)), Pack(hn::InterleaveUpper(RealTag(), even, odd))};
  }
};

NEUTRAL_INLINE Pack operator+(Pack a, Pack b) { return hn::Add(a.lanes, b.lanes); }
NEUTRAL_INLINE Pack operator-(Pack a, Pack b) { return hn::Sub(a.lanes, b.lanes); }
NEUTRAL_INLINE Pack operator*(Pack a, Pack b) { return hn::Mul(a.lanes, b.lanes); }
NEUTRAL_INLINE Pack operator/(Pack a, Pack b) { return hn::Div(a.lanes, b.lanes); }
NEUTRAL_INLINE Pack operator-(Pack a) { return hn::Neg(a.lanes); }
NEUTRAL_INLINE PackMask operator<(Pack a, Pack b) { return PackMask(hn::Lt(a.lanes, b.lanes)); }
NEUTRAL_INLINE PackMask operator<=(Pack a, Pack b) { return PackMask(hn::Le(a.lanes, b.lanes)); }
NEUTRAL_INLINE PackMask operator>(Pack a, Pack b) { return b < a; }
NEUTRAL_INLINE PackMask operator>=(Pack a, Pack b) { return b <= a; }
NEUTRAL_INLINE PackMask operator==(Pack a, Pack b) { return PackMask(hn::Eq(a.lanes, b.lanes)); }
NEUTRAL_INLINE PackMask operator!=(Pack a, Pack b) { return PackMask(hn::Ne(a.lanes, b.lanes)); }
NEUTRAL_INLINE PackMask operator&&(PackMask a, PackMask b) { return PackMask(hn::And(a.lanes, b.lanes)); }
NEUTRAL_INLINE PackMask operator||(PackMask a, PackMask b) { return PackMask(hn::Or(a.lanes, b.lanes)); }
NEUTRAL_INLINE PackMask operator!(PackMask a) { return PackMask(hn::Not(a.lanes)); }

NEUTRAL_INLINE PackWord operator+(PackWord a, PackWord b) { return hn::Add(a.lanes, b.lanes); }
NEUTRAL_INLINE PackWord operator-(PackWord a, PackWord b) { return hn::Sub(a.lanes, b.lanes); }
NEUTRAL_INLINE PackWord operator*(PackWord a, PackWord b) { return hn::Mul(a.lanes, b.lanes); }
NEUTRAL_INLINE PackWord operator^(PackWord a, PackWord b) { return hn::Xor(a.lanes, b.lanes); }
NEUTRAL_INLINE PackWord operator&(PackWord a, PackWord b) { return hn::And(a.lanes, b.lanes); }
NEUTRAL_INLINE PackWord operator|(PackWord a, PackWord b) { return hn::Or(a.lanes, b.lanes); }

NEUTRAL_INLINE bool any(PackMask mask) { return !hn::AllFalse(RealTag(), mask.lanes); }
NEUTRAL_INLINE std::uint32_t mask_bits(PackMask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(RealTag(), mask.lanes, bytes.data());
  return bytes[0];
}
NEUTRAL_INLINE Pack select(PackMask mask, Pack yes, Pack no) { return hn::IfThenElse(mask.lanes, yes.lanes, no.lanes); }
NEUTRAL_INLINE Pack or_zero(PackMask mask, Pack value) { return hn::IfThenElseZero(mask.lanes, value.lanes); }
template <class Word>
requires std::is_same_v<Word, PackWord> NEUTRAL_INLINE Word select(PackMask mask, Word yes, Word no) {
  return hn::IfThenElse(hn::RebindMask(WordTag(), mask.lanes), yes.lanes, no.lanes);
}

NEUTRAL_INLINE Pack min(Pack a, Pack b) { return hn::Min(a.lanes, b.lanes); }
NEUTRAL_INLINE Pack max(Pack a, Pack b) { return hn::Max(a.lanes, b.lanes); }
NEUTRAL_INLINE Pack abs(Pack a) { return hn::Abs(a.lanes); }
NEUTRAL_INLINE Pack sqrt(Pack a) { return hn::Sqrt(a.lanes); }
NEUTRAL_INLINE Pack floor(Pack a) { return hn::Floor(a.lanes); }
NEUTRAL_INLINE Pack mul_add(Pack a, Pack b, Pack c) { return hn::MulAdd(a.lanes, b.lanes, c.lanes); }
NEUTRAL_INLINE double sum_of_lanes(Pack a) { return hn::GetLane(hn::SumOfLanes(RealTag(), a.lanes)); }

NEUTRAL_INLINE PackWord to_bits(Pack value) { return hn::BitCast(WordTag(), value.lanes); }
NEUTRAL_INLINE Pack from_bits(PackWord bits) { return hn::BitCast(RealTag(), bits.lanes); }
NEUTRAL_INLINE PackWord to_word(Pack whole) { return to_bits(whole + 0x1p52) ^ to_bits(0x1p52); }

template <int Bits>
NEUTRAL_INLINE PackWord shift_right(PackWord word) {
  return hn::ShiftRight<Bits>(word.lanes);
}
NEUTRAL_INLINE PackWord shift_right(PackWord word, PackWord bits) { return hn::Shr(word.lanes, bits.lanes); }

template <int Bits>
NEUTRAL_INLINE PackWord rotate_left(PackWord word) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (Bits % 8 == 0) {  // one byte shuffle in place of two shifts and an or
    constexpr std::uint64_t order = std::rotl(std::uint64_t{0x0706050403020100}, Bits);
    alignas(16) static constexpr std::array<std::uint64_t, 2> bytes{order, order + 0x0808080808080808};
    return hn::TableLookupBytes(word.lanes, hn::LoadDup128(WordTag(), bytes.data()));
  }
#endif
  return hn::RotateRight<64 - Bits>(word.lanes);
}

/// Has the compiler compute a word here, and not where it is next needed.
NEUTRAL_INLINE void keep_in_order(PackWord& word) { asm volatile("" : "+v"(word.lanes.raw)); }

/// The whole product of the low halves.
NEUTRAL_INLINE PackWord multiply_halves(PackWord a, PackWord b) {
  const hn::Repartition<std::uint32_t, WordTag> halves;
  return hn::MulEven(hn::BitCast(halves, a.lanes), hn::BitCast(halves, b.lanes));
}
NEUTRAL_INLINE PackWord swap_halves(PackWord word) {
  const hn::Repartition<std::uint32_t, WordTag> halves;
  return hn::BitCast(WordTag(), hn::Shuffle2301(hn::BitCast(halves, word.lanes)));
}

NEUTRAL_INLINE void store(Pack value, double* to) {
  asm("" : "+v"(value.lanes.raw));  // or a select and a store become a masked store, which stalls the next load of it
  hn::StoreU(value.lanes, RealTag(), to);
}
NEUTRAL_INLINE void store(PackWord word, std::uint64_t* to) { hn::StoreU(word.lanes, WordTag(), to); }
// Highway 1.0.3's own Compress copies its table of orders to the stack in each call.
#if HWY_TARGET == HWY_AVX3
NEUTRAL_INLINE void store_chosen(Pack value, PackMask mask, double* to) {
  _mm512_storeu_pd(to, _mm512_mask_compress_pd(value.lanes.raw, mask.lanes.raw, value.lanes.raw));
}
#else
/// For each mask, the 32-bit halves of its lanes.
alignas(64) inline constexpr auto chosen_halves = [] {
  std::array<std::array<std::int32_t, std::size_t{2} * pack_lanes>, std::size_t{1} << pack_lanes> orders{};
  for (std::size_t mask = 0; mask < orders.size(); ++mask) {
    for (int half = 0, count = 0; half < 2 * pack_lanes; ++half) {
      if ((mask >> (half / 2) & 1) != 0) orders[mask][count++] = half;
    }
  }
  return orders;
}();

NEUTRAL_INLINE void store_chosen(Pack value, PackMask mask, double* to) {
  const hn::Repartition<float, RealTag> halves;
  const auto order = hn::SetTableIndices(halves, chosen_halves[mask_bits(mask)].data());
  store(hn::BitCast(RealTag(), hn::TableLookupLanes(hn::BitCast(halves, value.lanes), order)), to);
}
#endif

NEUTRAL_INLINE void store_whole(Pack whole, std::int32_t* to) {
  const hn::Rebind<std::int32_t, RealTag> narrow;
  hn::StoreU(hn::DemoteTo(narrow, whole.lanes), narrow, to);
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
NEUTRAL_INLINE void store_pairs(Pack first, Pack second, double* to, std::int64_t stride) {
  store_blocks(RealTag(), hn::InterleaveLower(RealTag(), first.lanes, second.lanes), to, stride);
  store_blocks(RealTag(), hn::InterleaveUpper(RealTag(), first.lanes, second.lanes), to + stride, stride);
}

template <class Word>
requires std::is_same_v<Word, PackWord> NEUTRAL_INLINE Pack gather(const double* values, Word index) {
  return hn::GatherIndex(RealTag(), values, hn::BitCast(hn::RebindToSigned<WordTag>(), index.lanes));
}
NEUTRAL_INLINE void store_each(Pack value, double* base, const std::uint64_t* indices) {
  std::array<double, pack_lanes> lanes;
  store(value, lanes.data());
  for (int lane = 0; lane < pack_lanes; ++lane) base[indices[lane]] = lanes[lane];
}
NEUTRAL_INLINE Pack gather(const double* values, Pack index) { return gather(values, to_word(index)); }
NEUTRAL_INLINE Pack gather(const std::uint16_t* values, Pack index) {
  std::array<std::uint64_t, pack_lanes> lanes;
  store(to_word(index), lanes.data());
  for (auto& lane : lanes) lane = values[lane];
  return from_bits(PackWord(hn::LoadU(WordTag(), lanes.data())) | to_bits(0x1p52)) - 0x1p52;
}

#endif

NEUTRAL_TARGET_END
