#pragma once

// The operations that formulas are written in, for one particle. pack.h has the same for several.
//
// Each is exactly rounded, and the build forbids the compiler to fuse others, so a history has the same bits on every
// instruction set. Indices are whole numbers held in a Real, which spares conversions that AVX2 lacks.

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "simd/target.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
struct Lanes;

template <>
struct Lanes<double> {
  using Mask = bool;
  using Word = std::uint64_t;
  static constexpr int count = 1;

  NEUTRAL_INLINE static double load(const double* from) { return *from; }
  NEUTRAL_INLINE static double load_each(const double* base, const std::uint64_t* indices) { return base[indices[0]]; }
  NEUTRAL_INLINE static double iota() { return 0.0; }
  /// The two adjacent numbers at base + row * stride, with a row for each lane.
  NEUTRAL_INLINE static std::array<double, 2> load_pair(const double* base, const std::int32_t* rows,
                                                        std::int64_t stride) {
    return {base[rows[0] * stride], base[rows[0] * stride + 1]};
  }
};

template <class Real>
using MaskOf = typename Lanes<Real>::Mask;
template <class Real>
using WordOf = typename Lanes<Real>::Word;

NEUTRAL_INLINE bool any(bool mask) { return mask; }
NEUTRAL_INLINE std::uint32_t mask_bits(bool mask) { return mask ? 1U : 0U; }
/// The place of the lowest bit of a word that has one.
NEUTRAL_INLINE int lowest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}
NEUTRAL_INLINE double select(bool mask, double yes, double no) { return mask ? yes : no; }
NEUTRAL_INLINE std::uint64_t select(bool mask, std::uint64_t yes, std::uint64_t no) { return mask ? yes : no; }
NEUTRAL_INLINE double or_zero(bool mask, double value) { return mask ? value : 0.0; }

#ifdef __CUDA_ARCH__
/// Written plainly, this can become an IEEE minimum or maximum, whose care for NaNs takes a GPU twice the instructions.
NEUTRAL_INLINE double if_less(double a, double b, double yes, double no) {
  double chosen;
  asm("{ .reg .pred less; setp.lt.f64 less, %1, %2; selp.f64 %0, %3, %4, less; }"
      : "=d"(chosen)
      : "d"(a), "d"(b), "d"(yes), "d"(no));
  return chosen;
}
NEUTRAL_INLINE double min(double a, double b) { return if_less(a, b, a, b); }
NEUTRAL_INLINE double max(double a, double b) { return if_less(b, a, a, b); }
#else
NEUTRAL_INLINE double min(double a, double b) { return a < b ? a : b; }
NEUTRAL_INLINE double max(double a, double b) { return a > b ? a : b; }
#endif
NEUTRAL_INLINE double abs(double a) { return std::fabs(a); }
NEUTRAL_INLINE double sqrt(double a) { return std::sqrt(a); }
NEUTRAL_INLINE double floor(double a) { return std::floor(a); }
NEUTRAL_INLINE double mul_add(double a, double b, double c) { return std::fma(a, b, c); }
NEUTRAL_INLINE double sum_of_lanes(double a) { return a; }

NEUTRAL_INLINE std::uint64_t to_bits(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}
NEUTRAL_INLINE double from_bits(std::uint64_t bits) {
  double value = 0.0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}
/// A whole number in [0, 2^52) as an integer.
NEUTRAL_INLINE std::uint64_t to_word(double whole) { return static_cast<std::int64_t>(whole); }

template <int Bits>
NEUTRAL_INLINE std::uint64_t shift_right(std::uint64_t word) {
  return word >> Bits;
}
NEUTRAL_INLINE std::uint64_t shift_right(std::uint64_t word, std::uint64_t bits) { return word >> bits; }

NEUTRAL_INLINE void store(double value, double* to) { *to = value; }
NEUTRAL_INLINE void store(std::uint64_t word, std::uint64_t* to) { *to = word; }
/// Stores the chosen lanes side by side. What follows them, up to a whole pack, may be overwritten.
NEUTRAL_INLINE void store_chosen(double value, bool /*mask*/, double* to) { *to = value; }

NEUTRAL_INLINE void store_whole(double whole, std::int32_t* to) { *to = static_cast<std::int32_t>(whole); }
/// Stores each lane's two numbers side by side, with `stride` from one lane's to the next.
NEUTRAL_INLINE void store_pairs(double first, double second, double* to, std::int64_t /*stride*/) {
  to[0] = first;
  to[1] = second;
}

template <class T>
NEUTRAL_INLINE double gather(const T* values, double index) {
  return static_cast<double>(values[to_word(index)]);
}

NEUTRAL_TARGET_END
