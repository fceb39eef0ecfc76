// Times the hashed lookup on the first GPU, on the workload of lookup_workload.h, and prints the result as JSON.
// As in XSBench, making the queries is timed too. They are not sorted.

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

#include "../lookup_workload.h"
#include "algorithms/cuda/device_array.h"
#include "xs/interpolate.h"
#include "xs/materials.h"

namespace neutral::bench {
namespace {

using namespace core;

__global__ void look_up(TablesView tables, HashView hash, double* results) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= workload_lookups) return;
  const auto query = workload_query(static_cast<double>(index));
  const auto material = static_cast<std::int32_t>(query.material);
  const std::int32_t row = tables.first[material] + hash.find(tables, material, query.energy_ev);
  const auto found = interpolate(tables, &row, query.energy_ev);
  results[index] = found.scatter + found.absorb + found.heating;
}

/// Holds a sample of the results to the sum over nuclides.
void check(const Problem& problem, const std::vector<double>& results) {
  for (std::int64_t index = 0; index < workload_lookups; index += 1009) {
    const auto query = workload_query(static_cast<double>(index));
    const Found sum = sum_over_nuclides(problem, static_cast<int>(query.material), query.energy_ev);
    const double error = results[index] / (sum.scatter + sum.absorb + sum.heating) - 1.0;
    if (!(std::abs(error) < 1e-7)) throw std::runtime_error("a lookup differs from the sum over nuclides");
  }
}

void measure() {
  const auto device = gpu::open_device(0, nullptr);
  const Problem problem = lookup_problem();
  const Materials materials(problem, Options{.lookup = "hash"});
  gpu::Mirror mirror(*device);
  std::size_t bytes = 0;
  const auto place = [&](const auto& values) {
    bytes += values.size() * sizeof values[0];
    return mirror(values);
  };
  const TablesView tables = materials.tables().view(place);
  const HashView hash = dynamic_cast<const HashLookup&>(materials.lookup()).view(place);
  const gpu::DeviceArray<double> results(*device, workload_lookups);

  constexpr int threads = 256;
  std::vector<double> seconds(11);
  for (double& taken : seconds) {
    const auto start = std::chrono::steady_clock::now();
    look_up<<<(workload_lookups + threads - 1) / threads, threads>>>(tables, hash, results.data());
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) {
      throw std::runtime_error("the kernel failed");
    }
    taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::vector<double> found(workload_lookups);
  results.download(found);
  check(problem, found);
  std::sort(seconds.begin(), seconds.end());
  std::printf("{\"lookups_per_second\": %.4g, \"table_bytes\": %zu}\n", workload_lookups / seconds[seconds.size() / 2],
              bytes);
}

}  // namespace
}  // namespace neutral::bench

int main() {
  try {
    neutral::bench::measure();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
