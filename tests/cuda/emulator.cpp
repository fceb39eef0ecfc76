// A "GPU" that runs the kernels' bodies on the CPU. Linked before the library, it takes the place of the CUDA runtime.
// It is tiny, so that small problems need many waves, rounds and tiles. What it cannot show is a race between threads.

#include "emulator.h"

#include <atomic>
#include <cstring>
#include <map>
#include <new>
#include <utility>
#include <vector>

#include "algorithms/cuda/device.h"
#include "algorithms/cuda/kernels/banking.h"
#include "algorithms/cuda/kernels/cells.h"
#include "algorithms/cuda/kernels/column_scores.h"
#include "algorithms/cuda/kernels/events.h"
#include "algorithms/cuda/kernels/fly.h"
#include "algorithms/cuda/kernels/tallies.h"
#include "algorithms/cuda/kernels/tile_scores.h"
#include "neutral/error.h"

namespace neutral::core::gpu {
namespace {

std::atomic<std::int64_t> calls_until_failure = 0;
std::atomic<std::int64_t> allocated = 0;
std::atomic<std::int64_t> most_allocated = 0;
std::atomic<std::int64_t> copied = 0;

constexpr std::align_val_t alignment{256};
/// Read as doubles or as counts, these bytes spoil any result that uses memory which nothing has written.
constexpr int poison = 0x7F;

class Emulator final : public Device {
 public:
  Emulator() : Device(describe_device(0)) {}

  void* allocate(std::size_t bytes) override {
    fail_if_asked();
    void* memory = std::memset(::operator new(bytes, alignment), poison, bytes);
    blocks_[static_cast<const char*>(memory)] = static_cast<std::int64_t>(bytes);
    most_allocated = std::max<std::int64_t>(most_allocated, allocated += static_cast<std::int64_t>(bytes));
    return memory;
  }
  void release(void* memory) noexcept override {
    allocated -= blocks_.extract(static_cast<const char*>(memory)).mapped();
    ::operator delete(memory, alignment);
  }
  bool holds(const void* /*memory*/) override { return true; }
  void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
    copied += static_cast<std::int64_t>(bytes);
  }
  void wait() override {}

  void launch(const Kernel& kernel, const Launch& shape) override {
    fail_if_asked();
    std::visit(
        [&]<class Which>(const Which& which) {
          if (shape.blocks < 1 || shape.threads < 1 || shape.threads > Which::threads ||
              static_cast<std::int64_t>(shape.shared_bytes) > info().shared_bytes) {
            throw std::logic_error("a GPU would refuse this launch");
          }
          const auto blocks = static_cast<std::uint32_t>(std::min<std::int64_t>(shape.blocks * shape.threads, 3));
          std::vector<Pair> shared((shape.shared_bytes + sizeof(Pair) - 1) / sizeof(Pair), {1e300, 1e300});
          for (std::uint32_t block = blocks; block-- > 0;) {
            run(which, Thread{block, blocks, 0, 1, reinterpret_cast<double*>(shared.data())});
          }
        },
        kernel);
  }

  void exclusive_sum(std::uint32_t* numbers, std::int32_t count) override {
    std::uint32_t sum = 0;
    for (std::int32_t at = 0; at < count; ++at) sum += std::exchange(numbers[at], sum);
  }

  std::array<std::int32_t, 2> partition(const BankView& bank, const std::int32_t* queue, std::int32_t count,
                                        const Parts& parts) override {
    std::array<std::int32_t, 3> sizes{};
    for (std::int32_t at = 0; at < count; ++at) {
      const std::int32_t place = Queued{queue}(at);
      const int other = WaitsFor<Stage::collide>{bank}(place) ? 1 : 2;
      const int part = WaitsFor<Stage::cross_facets>{bank}(place) ? 0 : other;
      parts[part][sizes[part]++] = place;
    }
    return {sizes[0], sizes[1]};
  }

 private:
  static void fail_if_asked() {
    if (calls_until_failure > 0 && --calls_until_failure == 0) throw RunError("the emulated GPU fails, as was asked");
  }

  std::map<const char*, std::int64_t> blocks_;
};

}  // namespace

DeviceCount count_devices() { return {1, ""}; }

DeviceInfo describe_device(int number) {
  return {.number = number,
          .name = "emulated GPU",
          .memory_bytes = 1e9,
          .multiprocessors = 1,
          .threads = 128,
          .shared_bytes = 20'000};
}

std::unique_ptr<Device> open_device(int /*number*/, void* /*stream*/) { return std::make_unique<Emulator>(); }

}  // namespace neutral::core::gpu

namespace neutral::test {

using namespace core::gpu;

void fail_device_after(std::int64_t calls) { calls_until_failure = calls; }
DeviceUsage device_usage() { return {allocated, most_allocated.exchange(allocated)}; }
std::int64_t bytes_copied() { return copied; }

}  // namespace neutral::test
