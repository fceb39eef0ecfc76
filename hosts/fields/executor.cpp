#include "fields/executor.h"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "fields/gpu.h"
#include "neutral/limits.h"
#include "neutral/names.h"
#include "simd/dispatch.h"
#include "solver/require.h"
#include "support/buffer.h"
#include "support/team.h"

namespace neutral::fields {
namespace {

int gpu_number(const std::string& device) {
  if (device == "cpu") return -1;
  const gpu::Found found = gpu::find();
  std::string offered = found.count > 0 ? "cpu, cuda" : "cpu";
  for (int number = 0; number < found.count; ++number) {
    const std::string name = fmt::format("cuda:{}", number);
    if (device == name || device == "cuda") return number;
    offered += ", " + name;
  }
  const std::string why = device.starts_with("cuda") && found.count == 0 ? ", but " + found.why_none : "";
  throw InputError("run.device", fmt::format("is '{}'{}. This build and machine offer: {}.", device, why, offered));
}

}  // namespace

Executor::Executor(Options options) : options_(std::move(options)), gpu_(gpu_number(options_.device)) {
  const std::vector<Simd> usable = core::usable_simd();
  options_.simd = options_.simd.value_or(usable.front());
  if (std::ranges::count(usable, simd()) == 0) {
    throw InputError("run.simd",
                     fmt::format("is '{}', but this CPU has nothing wider than '{}'.", name(simd()), name(usable[0])));
  }
  const std::int64_t count = options_.threads.value_or(omp_get_max_threads());
  core::require_count("run.threads", count, 1, limits::threads);
  options_.threads = count;
  team_ = std::make_shared<core::Team>(count, Schedule::fixed);
  partials_ = allocate((most_partials + 1) * most_results * sizeof(double));
}

Block Executor::allocate(std::size_t bytes) const {
  if (on_gpu()) return gpu::allocate(gpu_, bytes);
  Block block = core::allocate_pages(bytes);
  team_->touch({static_cast<std::byte*>(block.get()), bytes});
  return block;
}

void Executor::copy(void* to, const void* from, std::size_t bytes) const {
  if (on_gpu()) {
    gpu::copy(gpu_, to, from, bytes);
  } else if (bytes > 0) {
    std::memcpy(to, from, bytes);
  }
}

void Executor::wait() const {
  if (on_gpu()) gpu::wait(gpu_);
}

void Executor::share(Index count, const std::function<void(Index, int)>& work) const { team_->for_each(count, work); }

gpu::Launch gpu::cover(const Shape& shape, Index most_blocks) {
  constexpr Index most_along = 65535;
  Launch launch;
  launch.threads[0] = std::min<Index>(std::bit_ceil<std::uint64_t>(shape[0]), block_threads / 2);
  launch.threads[1] = block_threads / launch.threads[0];
  for (int axis = 0; axis < 3; ++axis) {
    launch.blocks[axis] =
        std::clamp<Index>(pieces(shape[axis], launch.threads[axis]), 1, std::min(most_blocks, most_along));
    most_blocks /= launch.blocks[axis];
  }
  return launch;
}

}  // namespace neutral::fields
