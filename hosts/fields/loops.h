#pragma once

// Loops over cells, from one source for CPU threads, SIMD lanes and CUDA.
//
// A kernel is a plain struct of numbers and views, with `NEUTRAL_INLINE operator()(Index i, Index j, Index k) const`.
// No call may read what another call of the same loop writes. On the CPU it is inlined into a loop along x for each
// instruction set, which the compiler vectorises. For the GPU, a .cu file names it: see kernels.cuh.

#include <algorithm>
#include <array>
#include <cstddef>
#include <tuple>

#include "fields/executor.h"
#include "fields/gpu.h"
#include "simd/target.h"

#if defined(__CUDACC__)
#define NEUTRAL_INDEPENDENT
#elif defined(__clang__)
#define NEUTRAL_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define NEUTRAL_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace neutral::fields {

/// Ways to fold numbers. Least and Greatest pass over NaN.
struct Sum {
  static constexpr double start = 0.0;
  NEUTRAL_INLINE static double fold(double so_far, double value) { return so_far + value; }
};
struct Least {
  static constexpr double start = infinity;
  NEUTRAL_INLINE static double fold(double so_far, double value) { return value < so_far ? value : so_far; }
};
struct Greatest {
  static constexpr double start = -infinity;
  NEUTRAL_INLINE static double fold(double so_far, double value) { return value > so_far ? value : so_far; }
};

/// A reduction's kernel returns a std::array<double, N>.
template <class Kernel>
using Result = decltype(std::declval<const Kernel&>()(0, 0, 0));
template <class Kernel>
inline constexpr int result_count = std::tuple_size_v<Result<Kernel>>;

namespace detail {

template <class Kernel>
struct Each {
  Shape shape;
  Kernel kernel;

  NEUTRAL_INLINE void rows(Index first, Index last, Index /*part*/) const {
    const Kernel local = kernel;  // which no store can change
    const Index count = shape[0];
    for (Index row = first; row < last; ++row) {
      const Index j = row % shape[1];
      const Index k = row / shape[1];
      NEUTRAL_INDEPENDENT
      for (Index i = 0; i < count; ++i) local(i, j, k);
    }
  }
};

/// Folds each part of the cells into partials[part * N + n].
template <class Fold, class Kernel>
struct Folding {
  Shape shape;
  Kernel kernel;
  double* partials;

  /// Cell i of each row joins a running value number i % width, whatever the instruction set.
  NEUTRAL_INLINE void rows(Index first, Index last, Index part) const {
    constexpr Index width = 128;
    constexpr int n_results = result_count<Kernel>;
    const Kernel local = kernel;
    const Index count = shape[0];
    alignas(64) double running[n_results][width];
    for (auto& lanes : running) std::fill_n(lanes, width, Fold::start);
    for (Index row = first; row < last; ++row) {
      const Index j = row % shape[1];
      const Index k = row / shape[1];
      for (Index start = 0; start < count; start += width) {
        const Index lanes = count - start < width ? count - start : width;
        NEUTRAL_INDEPENDENT
        for (Index lane = 0; lane < lanes; ++lane) {
          const Result<Kernel> values = local(start + lane, j, k);
          NEUTRAL_UNROLL
          for (int n = 0; n < n_results; ++n) running[n][lane] = Fold::fold(running[n][lane], values[n]);
        }
      }
    }
    for (int n = 0; n < n_results; ++n) {
      for (Index half = width / 2; half > 0; half /= 2) {
        for (Index lane = 0; lane < half; ++lane) {
          running[n][lane] = Fold::fold(running[n][lane], running[n][lane + half]);
        }
      }
      partials[part * n_results + n] = running[n][0];
    }
  }
};

/// Folds the partial results of all parts.
template <class Fold>
struct Finishing {
  const double* partials;
  Index parts;
  int n_results;
  double* results;
};

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma"), gnu::noinline]] void rows_avx512(const Loop& loop, Index first,
                                                                                          Index last, Index part) {
  loop.rows(first, last, part);
}
template <class Loop>
[[gnu::target("avx2,fma"), gnu::noinline]] void rows_avx2(const Loop& loop, Index first, Index last, Index part) {
  loop.rows(first, last, part);
}
#endif

/// Runs some rows on the calling thread, with the executor's instruction set.
template <class Loop>
void run_rows([[maybe_unused]] const Executor& executor, const Loop& loop, Index first, Index last, Index part) {
#ifdef __x86_64__
  if (executor.simd() == Simd::avx512) return rows_avx512(loop, first, last, part);
  if (executor.simd() == Simd::avx2) return rows_avx2(loop, first, last, part);
#endif
  loop.rows(first, last, part);
}

/// Cuts the rows into parts by the shape alone, and shares them among the threads. Returns their number.
template <class Loop>
Index run_on_cpu(const Executor& executor, const Loop& loop) {
  constexpr Index least_cells = 4096;  // or waking a thread costs more than it saves
  const Index rows = loop.shape[1] * loop.shape[2];
  const Index parts = std::min({rows, pieces(cell_count(loop.shape), least_cells), Executor::most_partials});
  executor.share(parts, [&](Index part, int /*thread*/) {
    run_rows(executor, loop, rows * part / parts, rows * (part + 1) / parts, part);
  });
  return parts;
}

}  // namespace detail

/// Calls kernel(i, j, k) for each cell, in any order.
template <class Kernel>
void for_each(const Executor& executor, const Shape& shape, const Kernel& kernel) {
  if (cell_count(shape) == 0) return;
  const detail::Each<Kernel> loop{shape, kernel};
  if (executor.on_gpu()) {
    gpu::launch(executor.gpu(), gpu::cover(shape, Index{1} << 20), loop);
  } else {
    detail::run_on_cpu(executor, loop);
  }
}

/// Folds each of the numbers that kernel(i, j, k) returns over all cells, into the executor's memory, and does not wait
/// for a GPU. The order is fixed by the shape: one for a CPU at any thread count and instruction set, and one for a
/// GPU.
template <class Fold, class Kernel>
void reduce_into(const Executor& executor, const Shape& shape, const Kernel& kernel, double* results) {
  constexpr int n_results = result_count<Kernel>;
  static_assert(n_results <= Executor::most_results);
  const detail::Folding<Fold, Kernel> loop{shape, kernel, executor.partials()};
  if (executor.on_gpu()) {
    const gpu::Launch launch = gpu::cover(shape, Executor::most_partials);
    gpu::launch(executor.gpu(), launch, loop);
    gpu::launch(executor.gpu(), {{n_results, 1, 1}, {gpu::block_threads, 1, 1}},
                detail::Finishing<Fold>{loop.partials, cell_count(launch.blocks), n_results, results});
    return;
  }
  const Index parts = detail::run_on_cpu(executor, loop);
  for (int n = 0; n < n_results; ++n) {
    double result = Fold::start;
    for (Index part = 0; part < parts; ++part) result = Fold::fold(result, loop.partials[part * n_results + n]);
    results[n] = result;
  }
}

/// The same, for the host.
template <class Fold, class Kernel>
Result<Kernel> reduce(const Executor& executor, const Shape& shape, const Kernel& kernel) {
  double* const folded = executor.partials() + Executor::most_partials * Executor::most_results;
  reduce_into<Fold>(executor, shape, kernel, folded);
  Result<Kernel> results{};
  executor.copy(results.data(), folded, sizeof results);
  return results;
}

}  // namespace neutral::fields
