// The only file that calls the CUDA runtime.

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "algorithms/cuda/entry.h"
#include "neutral/error.h"

namespace neutral::core::gpu {
namespace {

/// The runtime also remembers an error, and the host would take it for one of its own.
bool failed(cudaError_t error) {
  if (error != cudaSuccess) cudaGetLastError();
  return error != cudaSuccess;
}

void check(cudaError_t error, int number, std::string_view what) {
  if (!failed(error)) return;
  throw RunError(
      fmt::format("cuda:{}: {} failed: {} ({}).", number, what, cudaGetErrorString(error), cudaGetErrorName(error)));
}

/// Makes a device the calling thread's current one, for as long as it lives.
class Current {
 public:
  explicit Current(int number) : number_(number), before_(number) {
    error_ = cudaGetDevice(&before_);
    if (error_ == cudaSuccess && before_ != number) error_ = cudaSetDevice(number);
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    if (before_ != number_) failed(cudaSetDevice(before_));
  }

  [[nodiscard]] cudaError_t error() const { return error_; }

 private:
  int number_;
  int before_;
  cudaError_t error_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(int number, void* stream) : Device(describe_device(number)), stream_(static_cast<cudaStream_t>(stream)) {
    load_kernels(std::make_index_sequence<std::variant_size_v<Kernel>>());
    if (stream != nullptr) return;
    // It is ordered with the default stream, on which a host that names none has filled its arrays.
    call("making a stream", [&] { return cudaStreamCreate(&stream_); });
    owns_stream_ = true;
  }

  ~CudaDevice() override {
    free(workspace_);
    const Current current(info().number);
    if (owns_stream_) failed(cudaStreamDestroy(stream_));
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    call("taking memory", [&] {
      const cudaError_t error = cudaMalloc(&memory, bytes);
      if (error == cudaErrorMemoryAllocation) fail_for_memory(bytes);
      return error;
    });
    return memory;
  }

  void release(void* memory) noexcept override { free(memory); }

  bool holds(const void* memory) override {
    cudaPointerAttributes found{};
    call("looking up an address", [&] { return cudaPointerGetAttributes(&found, memory); });
    return found.type == cudaMemoryTypeDevice ? found.device == info().number : found.devicePointer == memory;
  }

  void clear(void* memory, std::size_t bytes) override {
    call("clearing memory", [&] { return cudaMemsetAsync(memory, 0, bytes, stream_); });
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    call("a copy, or a kernel before it,",
         [&] { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_); });
    wait();
  }

  void wait() override {
    call("a kernel", [&] { return cudaStreamSynchronize(stream_); });
  }

  void launch(const Kernel& kernel, const Launch& shape) override {
    std::visit(
        [&]<class Which>(const Which& which) {
          void* argument = const_cast<Which*>(&which);
          call("launching a kernel", [&] {
            return cudaLaunchKernel(entry<Which>(), static_cast<unsigned>(shape.blocks),
                                    static_cast<unsigned>(shape.threads), &argument, shape.shared_bytes, stream_);
          });
        },
        kernel);
  }

  void exclusive_sum(std::uint32_t* numbers, std::int32_t count) override {
    call_cub("a scan", [&](void* workspace, std::size_t& bytes) {
      return cub_exclusive_sum(workspace, bytes, numbers, count, stream_);
    });
  }

  std::array<std::int32_t, 2> partition(const BankView& bank, const std::int32_t* queue, std::int32_t count,
                                        const Parts& parts) override {
    call_cub("a partition", [&](void* workspace, std::size_t& bytes) {
      return cub_partition(workspace, bytes, bank, queue, count, parts, static_cast<std::int32_t*>(workspace_),
                           stream_);
    });
    std::array<std::int32_t, 2> sizes{};
    copy(sizes.data(), workspace_, sizeof sizes);
    return sizes;
  }

 private:
  template <class Call>
  void call(std::string_view what, const Call& runtime_call) {
    const Current current(info().number);
    check(current.error(), info().number, "choosing the device");
    check(runtime_call(), info().number, what);
  }

  /// The workspace starts with room for results.
  template <class Call>
  void call_cub(std::string_view what, const Call& algorithm) {
    constexpr std::size_t results = 256;
    std::size_t bytes = 0;
    call(what, [&] { return algorithm(nullptr, bytes); });
    if (results + bytes > workspace_bytes_) {
      const std::size_t wanted = std::max<std::size_t>(results + bytes, 1 << 18);
      free(std::exchange(workspace_, allocate(wanted)));
      workspace_bytes_ = wanted;
    }
    call(what, [&] { return algorithm(static_cast<std::byte*>(workspace_) + results, bytes); });
  }

  /// Finds out now, and not in a step, if this build has no code for the device.
  template <std::size_t... Index>
  void load_kernels(std::index_sequence<Index...> /*all*/) {
    (load_kernel<std::variant_alternative_t<Index, Kernel>>(), ...);
  }

  template <class Which>
  void load_kernel() {
    cudaFuncAttributes attributes{};
    call("loading the kernels", [&] { return cudaFuncGetAttributes(&attributes, entry<Which>()); });
    if (!std::is_base_of_v<BinnedPieces, Which>) return;
    call("asking for shared memory", [&] {
      return cudaFuncSetAttribute(entry<Which>(), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(info().shared_bytes));
    });
  }

  void free(void* memory) noexcept {
    const Current current(info().number);
    if (memory != nullptr) failed(cudaFree(memory));
  }

  [[noreturn]] void fail_for_memory(std::size_t bytes) const {
    std::size_t available = 0;
    std::size_t total = 0;
    cudaMemGetInfo(&available, &total);
    cudaGetLastError();
    const auto gb = [](std::size_t size) { return static_cast<double>(size) * 1e-9; };
    throw RunError(
        fmt::format("cuda:{} ({}) has too little memory: {:.3g} GB more are needed, and {:.3g} of its {:.3g} GB are "
                    "free. Use fewer cells or particles, or set tallies.cell_errors = false.",
                    info().number, info().name, gb(bytes), gb(available), gb(total)));
  }

  cudaStream_t stream_;
  bool owns_stream_ = false;
  void* workspace_ = nullptr;
  std::size_t workspace_bytes_ = 0;
};

}  // namespace

DeviceCount count_devices() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (!failed(error) && count > 0) return {count, ""};
  if (error == cudaErrorInsufficientDriver) {
    return {0, fmt::format("there is no NVIDIA driver for CUDA {} or later", CUDART_VERSION / 1000)};
  }
  return {0, error == cudaSuccess ? "CUDA finds no GPU" : fmt::format("CUDA says: {}", cudaGetErrorString(error))};
}

DeviceInfo describe_device(int number) {
  constexpr std::int64_t static_shared_bytes = 1024;
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, number), number, "reading its properties");
  return {number,
          device.name,
          static_cast<double>(device.totalGlobalMem),
          device.multiProcessorCount,
          std::int64_t{device.multiProcessorCount} * device.maxThreadsPerMultiProcessor,
          static_cast<std::int64_t>(device.sharedMemPerBlockOptin) - static_shared_bytes};
}

std::unique_ptr<Device> open_device(int number, void* stream) { return std::make_unique<CudaDevice>(number, stream); }

}  // namespace neutral::core::gpu
