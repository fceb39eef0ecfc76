#pragma once

// `Pack`: eight particles, with the operations of scalar.h.
//
// That is one register with AVX-512, and two with AVX2. Physics is long chains of dependent operations, so two
// registers side by side take far less than twice as long as one.

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "simd/registers.h"
#include "simd/scalar.h"

NEUTRAL_TARGET_BEGIN

#ifndef NEUTRAL_HIGHWAY

using Pack = double;
inline constexpr int pack_registers = 1;

#else

inline constexpr int pack_lanes = 8;
inline constexpr int pack_registers = pack_lanes / register_lanes;

// What makes a pack, from an expression for its register number `r`, and a statement for each register.
#if HWY_TARGET == HWY_AVX3
#define NEUTRAL_EACH(...)                \
  {                                      \
    { NEUTRAL_REGISTER(0, __VA_ARGS__) } \
  }
#else
#define NEUTRAL_EACH(...)                                                  \
  {                                                                        \
    { NEUTRAL_REGISTER(0, __VA_ARGS__), NEUTRAL_REGISTER(1, __VA_ARGS__) } \
  }
#endif
#define NEUTRAL_REGISTER(number, ...)          \
  __extension__({                              \
    [[maybe_unused]] constexpr int r = number; \
    __VA_ARGS__;                               \
  })

template <class Register>
struct Registers {
  Register at[pack_registers];
};

// NOLINTBEGIN(google-explicit-constructor): a constant in a formula stands for itself in every lane
struct Pack : Registers<hn::Vec<RealTag> > {
  Pack() = default;
  NEUTRAL_INLINE Pack(Registers value) : Registers(value) {}
  NEUTRAL_INLINE Pack(double value) : Registers NEUTRAL_EACH(hn::Set(RealTag(), value)) {}
};

struct PackWord : Registers<hn::Vec<WordTag> > {
  PackWord() = default;
  NEUTRAL_INLINE PackWord(Registers value) : Registers(value) {}
  NEUTRAL_INLINE PackWord(std::uint64_t value) : Registers NEUTRAL_EACH(hn::Set(WordTag(), value)) {}
};

struct PackMask : Registers<hn::Mask<RealTag> > {
  PackMask() = default;
  NEUTRAL_INLINE PackMask(Registers value) : Registers(value) {}
  NEUTRAL_INLINE explicit PackMask(bool value)
      : Registers NEUTRAL_EACH(hn::FirstN(RealTag(), value ? register_lanes : 0)) {}
};
// NOLINTEND(google-explicit-constructor)

#define NEUTRAL_REALS(...) Pack(Pack::Registers NEUTRAL_EACH(__VA_ARGS__))
#define NEUTRAL_WORDS(...) PackWord(PackWord::Registers NEUTRAL_EACH(__VA_ARGS__))
#define NEUTRAL_MASKS(...) PackMask(PackMask::Registers NEUTRAL_EACH(__VA_ARGS__))

template <>
struct Lanes<Pack> {
  using Mask = PackMask;
  using Word = PackWord;
  static constexpr int count = pack_lanes;

  NEUTRAL_INLINE static Pack load(const double* from) {
    return NEUTRAL_REALS(hn::LoadU(RealTag(), from + r * register_lanes));
  }
  NEUTRAL_INLINE static Pack load_each(const double* base, const std::uint64_t* indices) {
    return NEUTRAL_REALS(load_lanes(RealTag(), base, indices + r * register_lanes));
  }
  NEUTRAL_INLINE static Pack iota() {
    static constexpr std::array<double, pack_lanes> numbers{0, 1, 2, 3, 4, 5, 6, 7};
    return load(numbers.data());
  }
  NEUTRAL_INLINE static std::array<Pack, 2> load_pair(const double* base, const std::int32_t* rows,
                                                      std::int64_t stride) {
    const Pack even = NEUTRAL_REALS(load_blocks(RealTag(), base, rows + r * register_lanes, stride));
    const Pack odd = NEUTRAL_REALS(load_blocks(RealTag(), base, rows + r * register_lanes + 1, stride));
    return {NEUTRAL_REALS(hn::InterleaveLower(RealTag(), even.at[r], odd.at[r])),
            NEUTRAL_REALS(hn::InterleaveUpper(RealTag(), even.at[r], odd.at[r]))};
  }
};

NEUTRAL_INLINE Pack operator+(Pack a, Pack b) { return NEUTRAL_REALS(hn::Add(a.at[r], b.at[r])); }
NEUTRAL_INLINE Pack operator-(Pack a, Pack b) { return NEUTRAL_REALS(hn::Sub(a.at[r], b.at[r])); }
NEUTRAL_INLINE Pack operator*(Pack a, Pack b) { return NEUTRAL_REALS(hn::Mul(a.at[r], b.at[r])); }
NEUTRAL_INLINE Pack operator/(Pack a, Pack b) { return NEUTRAL_REALS(hn::Div(a.at[r], b.at[r])); }
NEUTRAL_INLINE Pack operator-(Pack a) { return NEUTRAL_REALS(hn::Neg(a.at[r])); }
NEUTRAL_INLINE PackMask operator<(Pack a, Pack b) { return NEUTRAL_MASKS(hn::Lt(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackMask operator<=(Pack a, Pack b) { return NEUTRAL_MASKS(hn::Le(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackMask operator>(Pack a, Pack b) { return b < a; }
NEUTRAL_INLINE PackMask operator>=(Pack a, Pack b) { return b <= a; }
NEUTRAL_INLINE PackMask operator==(Pack a, Pack b) { return NEUTRAL_MASKS(hn::Eq(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackMask operator!=(Pack a, Pack b) { return NEUTRAL_MASKS(hn::Ne(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackMask operator&&(PackMask a, PackMask b) { return NEUTRAL_MASKS(hn::And(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackMask operator||(PackMask a, PackMask b) { return NEUTRAL_MASKS(hn::Or(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackMask operator!(PackMask a) { return NEUTRAL_MASKS(hn::Not(a.at[r])); }

NEUTRAL_INLINE PackWord operator+(PackWord a, PackWord b) { return NEUTRAL_WORDS(hn::Add(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackWord operator-(PackWord a, PackWord b) { return NEUTRAL_WORDS(hn::Sub(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackWord operator*(PackWord a, PackWord b) { return NEUTRAL_WORDS(hn::Mul(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackWord operator^(PackWord a, PackWord b) { return NEUTRAL_WORDS(hn::Xor(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackWord operator&(PackWord a, PackWord b) { return NEUTRAL_WORDS(hn::And(a.at[r], b.at[r])); }
NEUTRAL_INLINE PackWord operator|(PackWord a, PackWord b) { return NEUTRAL_WORDS(hn::Or(a.at[r], b.at[r])); }

NEUTRAL_INLINE bool any(PackMask mask) { return bits_of(hn::Or(mask.at[0], mask.at[pack_registers - 1])) != 0; }
NEUTRAL_INLINE std::uint32_t mask_bits(PackMask mask) {
  return bits_of(mask.at[0]) | bits_of(mask.at[pack_registers - 1]) << (pack_lanes - register_lanes);
}
NEUTRAL_INLINE Pack select(PackMask mask, Pack yes, Pack no) {
  return NEUTRAL_REALS(hn::IfThenElse(mask.at[r], yes.at[r], no.at[r]));
}
NEUTRAL_INLINE Pack or_zero(PackMask mask, Pack value) {
  return NEUTRAL_REALS(hn::IfThenElseZero(mask.at[r], value.at[r]));
}
template <class Word>
requires std::is_same_v<Word, PackWord> NEUTRAL_INLINE Word select(PackMask mask, Word yes, Word no) {
  return NEUTRAL_WORDS(hn::IfThenElse(hn::RebindMask(WordTag(), mask.at[r]), yes.at[r], no.at[r]));
}

NEUTRAL_INLINE Pack min(Pack a, Pack b) { return NEUTRAL_REALS(hn::Min(a.at[r], b.at[r])); }
NEUTRAL_INLINE Pack max(Pack a, Pack b) { return NEUTRAL_REALS(hn::Max(a.at[r], b.at[r])); }
NEUTRAL_INLINE Pack abs(Pack a) { return NEUTRAL_REALS(hn::Abs(a.at[r])); }
NEUTRAL_INLINE Pack sqrt(Pack a) { return NEUTRAL_REALS(hn::Sqrt(a.at[r])); }
NEUTRAL_INLINE Pack floor(Pack a) { return NEUTRAL_REALS(hn::Floor(a.at[r])); }
NEUTRAL_INLINE Pack mul_add(Pack a, Pack b, Pack c) { return NEUTRAL_REALS(hn::MulAdd(a.at[r], b.at[r], c.at[r])); }
NEUTRAL_INLINE double sum_of_lanes(Pack a) {
  double sum = 0.0;
  for (const auto& part : a.at) sum += hn::GetLane(hn::SumOfLanes(RealTag(), part));
  return sum;
}

NEUTRAL_INLINE PackWord to_bits(Pack value) { return NEUTRAL_WORDS(hn::BitCast(WordTag(), value.at[r])); }
NEUTRAL_INLINE Pack from_bits(PackWord bits) { return NEUTRAL_REALS(hn::BitCast(RealTag(), bits.at[r])); }
NEUTRAL_INLINE PackWord to_word(Pack whole) { return to_bits(whole + 0x1p52) ^ to_bits(0x1p52); }

template <int Bits>
NEUTRAL_INLINE PackWord shift_right(PackWord word) {
  return NEUTRAL_WORDS(hn::ShiftRight<Bits>(word.at[r]));
}
NEUTRAL_INLINE PackWord shift_right(PackWord word, PackWord bits) {
  return NEUTRAL_WORDS(hn::Shr(word.at[r], bits.at[r]));
}
template <int Bits>
NEUTRAL_INLINE PackWord rotate_left(PackWord word) {
  return NEUTRAL_WORDS(rotated_left<Bits>(word.at[r]));
}

/// The whole product of the low halves.
NEUTRAL_INLINE PackWord multiply_halves(PackWord a, PackWord b) {
  return NEUTRAL_WORDS(hn::MulEven(hn::BitCast(HalvesTag(), a.at[r]), hn::BitCast(HalvesTag(), b.at[r])));
}
NEUTRAL_INLINE PackWord swap_halves(PackWord word) {
  return NEUTRAL_WORDS(hn::BitCast(WordTag(), hn::Shuffle2301(hn::BitCast(HalvesTag(), word.at[r]))));
}

// Each of these does its work for the first register and, if that is another, for the last.
#define NEUTRAL_FOR_EACH(...)                                  \
  {                                                            \
    constexpr int r = 0;                                       \
    __VA_ARGS__;                                               \
  }                                                            \
  if constexpr (constexpr int r = pack_registers - 1; r > 0) { \
    __VA_ARGS__;                                               \
  }

/// Has the compiler compute a word here, and not where it is next needed.
NEUTRAL_INLINE void keep_in_order(PackWord& word){NEUTRAL_FOR_EACH(asm volatile(""
                                                                                : "+v"(word.at[r].raw)))}

NEUTRAL_INLINE void store(Pack value, double* to) {
  // Or a select and a store become a masked store, which stalls the next load of it.
  NEUTRAL_FOR_EACH(asm("" : "+v"(value.at[r].raw)); hn::StoreU(value.at[r], RealTag(), to + r * register_lanes))
}
NEUTRAL_INLINE void store(PackWord word, std::uint64_t* to){
    NEUTRAL_FOR_EACH(hn::StoreU(word.at[r], WordTag(), to + r * register_lanes))} NEUTRAL_INLINE
    void store_chosen(Pack value, PackMask mask, double* to){
        NEUTRAL_FOR_EACH(hn::StoreU(compressed(value.at[r], mask.at[r]), RealTag(),
                                    to + r * __builtin_popcount(bits_of(mask.at[0]))))} NEUTRAL_INLINE
    void store_whole(Pack whole, std::int32_t* to) {
  const hn::Rebind<std::int32_t, RealTag> narrow;
  NEUTRAL_FOR_EACH(hn::StoreU(hn::DemoteTo(narrow, whole.at[r]), narrow, to + r * register_lanes))
}
NEUTRAL_INLINE void store_pairs(Pack first, Pack second, double* to, std::int64_t stride) {
  NEUTRAL_FOR_EACH(
      double* part = to + r * register_lanes * stride;
      store_blocks(RealTag(), hn::InterleaveLower(RealTag(), first.at[r], second.at[r]), part, stride);
      store_blocks(RealTag(), hn::InterleaveUpper(RealTag(), first.at[r], second.at[r]), part + stride, stride))
}
NEUTRAL_INLINE void store_each(Pack value, double* base, const std::uint64_t* indices) {
  std::array<double, pack_lanes> lanes;
  store(value, lanes.data());
  for (int lane = 0; lane < pack_lanes; ++lane) base[indices[lane]] = lanes[lane];
}

NEUTRAL_INLINE Pack gather(const double* values, Pack index) {
  const PackWord word = to_word(index);
  return NEUTRAL_REALS(hn::GatherIndex(RealTag(), values, hn::BitCast(hn::RebindToSigned<WordTag>(), word.at[r])));
}
NEUTRAL_INLINE Pack gather(const std::uint16_t* values, Pack index) {
  std::array<std::uint64_t, pack_lanes> lanes;
  store(to_word(index), lanes.data());
  for (auto& lane : lanes) lane = values[lane];
  return from_bits(NEUTRAL_WORDS(hn::LoadU(WordTag(), lanes.data() + r * register_lanes)) | to_bits(0x1p52)) - 0x1p52;
}

#undef NEUTRAL_FOR_EACH
#undef NEUTRAL_MASKS
#undef NEUTRAL_WORDS
#undef NEUTRAL_REALS
#undef NEUTRAL_REGISTER
#undef NEUTRAL_EACH

#endif

NEUTRAL_TARGET_END
