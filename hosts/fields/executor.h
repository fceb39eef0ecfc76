#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "neutral/cell_array.h"
#include "neutral/fields/options.h"

namespace neutral::core {
class Team;
}

namespace neutral::fields {

using Index = std::int64_t;
/// Cells along x, y and z.
using Shape = std::array<Index, 3>;

constexpr Index cell_count(const Shape& shape) { return shape[0] * shape[1] * shape[2]; }
/// The cell with this number, in the order [z][y][x].
constexpr Shape cell_numbered(const Shape& shape, Index number) {
  return {number % shape[0], number / shape[0] % shape[1], number / shape[0] / shape[1]};
}
/// How many pieces of `size` cover `count`.
constexpr Index pieces(Index count, Index size) { return (count + size - 1) / size; }

/// Memory of an executor. It may outlive the executor.
using Block = std::shared_ptr<void>;

/// A CPU's threads, or one GPU. Work on a GPU is queued on CUDA's default stream, and may go on after a call returns.
/// One thread may use an executor at a time. Failures of a device throw RunError.
class Executor {
 public:
  /// Throws InputError for what this build or machine lacks. For the CPU it never starts CUDA.
  explicit Executor(Options options = {});

  /// With nothing left unset.
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool on_gpu() const { return gpu_ >= 0; }
  /// CUDA's number for the device.
  [[nodiscard]] int gpu() const { return gpu_; }
  [[nodiscard]] Memory memory() const { return on_gpu() ? Memory::device : Memory::host; }
  [[nodiscard]] Simd simd() const { return options_.simd.value_or(Simd::scalar); }
  [[nodiscard]] int threads() const { return static_cast<int>(options_.threads.value_or(1)); }

  /// Zeroed, and on a cache line.
  [[nodiscard]] Block allocate(std::size_t bytes) const;
  /// Between the host's memory and the executor's, in any direction. It returns when all earlier work is done.
  void copy(void* to, const void* from, std::size_t bytes) const;
  void wait() const;

  /// Calls work(item, thread) on the CPU for each item of [0, count). Each thread takes one run of adjacent items.
  void share(Index count, const std::function<void(Index item, int thread)>& work) const;

  /// Room for the partial results of a reduction, and after them its result.
  [[nodiscard]] double* partials() const { return static_cast<double*>(partials_.get()); }
  static constexpr Index most_partials = 2048;
  static constexpr Index most_results = 16;

 private:
  Options options_;
  int gpu_ = -1;
  std::shared_ptr<const core::Team> team_;
  Block partials_;
};

}  // namespace neutral::fields
