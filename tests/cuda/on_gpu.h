#pragma once

#include "algorithms/cuda/device_array.h"
#include "support/support.h"

namespace neutral::test {

/// Tests that need the device "cuda", real or emulated.
class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    const auto found = core::gpu::count_devices();
    if (found.count == 0) GTEST_SKIP() << "needs a GPU, but " << found.why_none;
    device_ = core::gpu::open_device(0, nullptr);
  }

  static Options gpu_options(std::int64_t particles, std::int64_t batches) {
    Options options = test_options(particles, batches);
    options.device = "cuda";
    return options;
  }

  core::gpu::DeviceArray<double> to_device(const std::vector<double>& values) {
    core::gpu::DeviceArray<double> array(*device_);
    array.upload(values);
    return array;
  }

  static std::vector<double> to_host(const core::gpu::DeviceArray<double>& array) {
    std::vector<double> values(array.size());
    array.download(values);
    return values;
  }

 private:
  std::unique_ptr<core::gpu::Device> device_;
};

}  // namespace neutral::test
