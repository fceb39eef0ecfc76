// The GPU's shorter division and square root must round as the full ones do, or histories would differ from the CPU's.

#include <gtest/gtest.h>

#include "algorithms/cuda/device_array.h"
#include "random/generators.h"
#include "simd/ordinary.h"

namespace neutral::core {
namespace {

/// Between 2^-256 and 2^256. Half end in a run of ones or of zeros, of any length: those are the hardest to round.
__device__ double operand(std::uint64_t word) {
  const std::uint64_t run = (std::uint64_t{1} << (word >> 52) % 53) - 1;
  const std::uint64_t kind = word >> 62;
  const std::uint64_t mantissa = (kind == 0 ? word | run : (kind == 1 ? word & ~run : word)) << 12 >> 12;
  return from_bits((767 + word % 509) << 52 | mantissa);
}

__global__ void count_differences(unsigned long long* counts) {
  for (std::uint64_t n = 0; n < 16'384; ++n) {
    const auto words = philox(Words<std::uint64_t>{n, blockIdx.x}, threadIdx.x);
    const double a = operand(words[0]);
    const double b = operand(words[1]);
    if (quotient(a, b) != a / b || quotient(1.0, b) != 1.0 / b || quotient(0.0, b) != 0.0) atomicAdd(counts, 1ULL);
    if (square_root(a) != sqrt(a) || square_root(b * b) != sqrt(b * b)) atomicAdd(counts + 1, 1ULL);
  }
  atomicAdd(counts + 2, 1ULL);
}

TEST(GpuArithmetic, RoundsAsIeeeDoesForFourBillionOperands) {
  if (const auto found = gpu::count_devices(); found.count == 0) GTEST_SKIP() << "needs a GPU, but " << found.why_none;
  const auto device = gpu::open_device(0, nullptr);
  const gpu::DeviceArray<unsigned long long> counts(*device, 3);
  counts.clear();
  count_differences<<<1024, 256>>>(counts.data());
  EXPECT_EQ(counts.read(0), 0U) << "quotients";
  EXPECT_EQ(counts.read(1), 0U) << "roots";
  EXPECT_EQ(counts.read(2), 1024U * 256U) << "threads that finished";
}

}  // namespace
}  // namespace neutral::core
