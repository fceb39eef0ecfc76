#include "simd/dispatch.h"

#include <hwy/targets.h>

namespace neutral::core {

std::vector<Simd> usable_simd() {
  std::vector<Simd> usable;
#ifdef __x86_64__
  const auto targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) usable.push_back(Simd::avx512);
  if ((targets & HWY_AVX2) != 0) usable.push_back(Simd::avx2);
#endif
  usable.push_back(Simd::scalar);
  return usable;
}

}  // namespace neutral::core
