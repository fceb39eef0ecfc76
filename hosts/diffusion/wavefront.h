#pragma once

// Loops that follow one another over the same cells. Memory limits their speed, so on a CPU they move through the mesh
// together, each one layer behind the one before, and each layer is fetched once. The bits are those of separate loops.

#include <algorithm>

#include "diffusion/layout.h"

namespace neutral::diffusion {

/// Runs a kernel on the layers [first, last), which are rows in 2D and planes in 3D.
template <class Kernel>
void run_layers(const Executor& executor, const Layout& layout, const Kernel& kernel, Index first, Index last) {
  const fields::detail::Each<Kernel> loop{layout.one_colour(), kernel};
  const Index rows = layout.dimensions == 3 ? layout.shape[1] : 1;
  fields::detail::run_rows(executor, loop, first * rows, last * rows, 0);
}

/// Calls for_each over one colour with each kernel in turn. What one writes, the others may touch only from the same
/// layer or the next.
template <class... Kernels>
void in_turn(const Executor& executor, const Layout& layout, const Kernels&... kernels) {
  constexpr Index stages = sizeof...(kernels);
  constexpr Index batch_cells = 4096;
  const Index cells = fields::cell_count(layout.shape);
  const Index layers = layout.shape[layout.dimensions - 1];
  const Index parts = std::min<Index>(executor.threads(), fields::pieces(cells, 2 * batch_cells));
  if (executor.on_gpu() || layers < 2 * stages * parts) {
    (fields::for_each(executor, layout.one_colour(), kernels), ...);
    return;
  }
  // Kernel number `lag` runs on the layers that range(lag) gives.
  const auto run = [&](const auto& range) {
    Index lag = 0;
    const auto one = [&](const auto& kernel) {
      const auto [first, last] = range(lag++);
      run_layers(executor, layout, kernel, std::max<Index>(first, 0), std::min(last, layers));
    };
    (one(kernels), ...);
  };
  // Each thread keeps clear of its neighbours by the lag, and the seams that this leaves are closed afterwards.
  const Index batch = fields::pieces(batch_cells * layers, cells);
  executor.share(parts, [&](Index part, int /*thread*/) {
    const Index begin = layers * part / parts;
    const Index end = layers * (part + 1) / parts;
    for (Index front = begin; front < end; front += batch) {
      run([&](Index lag) { return std::pair(std::max(front - lag, begin + lag), std::min(front + batch, end) - lag); });
    }
  });
  executor.share(parts, [&](Index part, int /*thread*/) {
    const auto close = [&](Index seam) { run([&](Index lag) { return std::pair(seam - lag, seam + lag); }); };
    close(layers * part / parts);
    if (part + 1 == parts) close(layers);
  });
}

}  // namespace neutral::diffusion
