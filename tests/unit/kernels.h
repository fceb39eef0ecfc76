#pragma once

// The library's formulas for packs, behind plain arrays, so that one test serves every instruction set.

#include <array>
#include <cstdint>
#include <span>

#include "neutral/options.h"
#include "xs/table_view.h"

namespace neutral::test {

/// Every span holds a multiple of this many items.
inline constexpr std::size_t whole_packs = 16;

using Pair = std::array<std::uint64_t, 2>;

struct Block {
  Pair counter;  ///< replaced by the output. For PCG: two outputs
  Pair key;      ///< Philox takes the first word. For PCG: the state, which moves on, and the increment
};

struct Drawing {
  Pair identity;
  std::array<double, 6> numbers{};  ///< the stream's first three draws
};

enum class Function { minus_log, exponential, cosine_of_turn, sine_of_turn };

struct Kernels {
  void (*generate)(Rng rng, std::span<Block> blocks);
  void (*draw)(Rng rng, std::span<Drawing> drawings);
  void (*apply)(Function function, std::span<double> values);
  /// Writes scatter, absorb and heating for each energy.
  void (*interpolate)(const core::TablesView& tables, std::span<const std::int32_t> rows,
                      std::span<const double> energy_ev, std::span<std::array<double, 3>> found);
};

/// Defined once for each instruction set.
template <Simd Target>
Kernels kernels();

Kernels kernels_for(Simd simd);

}  // namespace neutral::test
