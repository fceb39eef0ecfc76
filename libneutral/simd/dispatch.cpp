#include "simd/dispatch.h"

namespace neutral::core {

// The features are those that Highway's targets are compiled for. Its own check is in a shared library that spends
// milliseconds on a timer when it is loaded, which no host should have to pay.
std::vector<Simd> usable_simd() {
  std::vector<Simd> usable;
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx512) usable.push_back(Simd::avx512);
  if (avx2) usable.push_back(Simd::avx2);
#endif
  usable.push_back(Simd::scalar);
  return usable;
}

}  // namespace neutral::core
