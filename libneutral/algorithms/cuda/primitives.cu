#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_scan.cuh>

#include "algorithms/cuda/entry.h"
#include "algorithms/cuda/kernels/queues.h"

namespace neutral::core::gpu {

cudaError_t cub_exclusive_sum(void* workspace, std::size_t& bytes, std::uint32_t* numbers, std::int32_t count,
                              cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(workspace, bytes, numbers, numbers, count, stream);
}

cudaError_t cub_partition(void* workspace, std::size_t& bytes, const BankView& bank, const std::int32_t* queue,
                          std::int32_t count, const Parts& parts, std::int32_t* sizes, cudaStream_t stream) {
  const auto particles = thrust::make_transform_iterator(thrust::counting_iterator<std::int32_t>(0), Queued{queue});
  return cub::DevicePartition::If(workspace, bytes, particles, parts[0], parts[1], parts[2], sizes, count,
                                  WaitsFor<Stage::cross_facets>{bank}, WaitsFor<Stage::collide>{bank}, stream);
}

}  // namespace neutral::core::gpu
