#pragma once

#include <type_traits>
#include <vector>

#include "neutral/options.h"

namespace neutral::core {

/// The instruction sets that this build has and this CPU runs, the fastest first.
std::vector<Simd> usable_simd();

/// Returns make(target), with the instruction set as a constant.
template <class Make>
auto dispatch([[maybe_unused]] Simd simd, const Make& make) {
#ifdef __x86_64__
  if (simd == Simd::avx512) return make(std::integral_constant<Simd, Simd::avx512>());
  if (simd == Simd::avx2) return make(std::integral_constant<Simd, Simd::avx2>());
#endif
  return make(std::integral_constant<Simd, Simd::scalar>());
}

}  // namespace neutral::core
