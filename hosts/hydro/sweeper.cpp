#include "hydro/sweeper.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "fields/exchange.h"
#include "fields/loops.h"
#include "hydro/kernels.h"
#include "simd/dispatch.h"

namespace neutral::hydro {
namespace {

using fields::cell_count;
using fields::pieces;

/// The inverse widths and then the slope weights, each with a ghost at either end.
std::vector<double> axis_tables(const std::vector<double>& widths) {
  const Index count = std::ssize(widths);
  const auto width = [&](Index n) { return widths[std::clamp<Index>(n, 0, count - 1)]; };
  std::vector<double> tables(2 * (count + 2));
  for (Index n = -1; n <= count; ++n) {
    const Index image = std::clamp<Index>(n, 0, count - 1);
    tables[n + 1] = 1.0 / width(image);
    tables[count + n + 3] = width(image) / (2.0 * width(image) + (width(image - 1) + width(image + 1)));
  }
  return tables;
}

std::array<int, 2> other_axes(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

Shape face_shape(const Shape& shape, int axis) { return {shape[other_axes(axis)[0]], shape[other_axes(axis)[1]], 2}; }

Verdict worse(const Verdict& a, const Verdict& b) {
  return {std::max(a.rate, b.rate), std::max(a.troubled, b.troubled)};
}

Index scratch_size(const Fluid& fluid) {
  return scratch_margin + scratch_sets * (fluid.variables() + 1) * scratch_pitch;
}

}  // namespace

Sweeper::Sweeper(const fields::Executor& executor, const fields::Grid& grid, const Problem& problem, const Fluid& fluid)
    : executor_(executor), grid_(grid), fluid_(fluid), boundary_(problem.boundary), results_(executor, 1) {
  Index most_faces = 0;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    tables_[axis] = {executor, axis_tables(grid.widths(axis))};
    axes_[axis] = {tables_[axis].data() + 1, tables_[axis].data() + grid.shape()[axis] + 3};
    most_faces = std::max(most_faces, cell_count(face_shape(grid.shape(), axis)));
  }
  faces_ = {executor, face_values * most_faces};
  if (!executor.on_gpu()) scratch_ = {executor, executor.threads() * scratch_size(fluid)};
}

Sweeper::Outcome Sweeper::run(Sweep sweep) {
  const int axis = sweep.axis;
  const Shape& shape = grid_.shape();
  const auto sign = [&](int side) { return boundary_[2 * axis + side] == Boundary::reflecting ? -1.0 : 1.0; };
  sweep.fluid = fluid_;
  sweep.shape = shape;
  sweep.along = axes_[axis];
  sweep.lower_sign = sign(0);
  sweep.upper_sign = sign(1);
  sweep.faces = {faces_.data(), face_shape(shape, axis)};
  Outcome outcome = attempt(sweep);
  if (!outcome.unphysical || outcome.rate * sweep.dt > 1.0) return outcome;

  if (!has_sloped_) sloped_ = {executor_, shape, {1, 1, grid_.dimensions() - 2}};
  has_sloped_ = true;
  Shape with_ghosts = shape;
  with_ghosts[axis] += 2;
  fields::View<double> from_ghost = sloped_.view();
  from_ghost.data -= sloped_.cells().stride[axis];
  fields::fill(executor_, with_ghosts, from_ghost, 1.0);
  sweep.sloped = sloped_.view();

  constexpr int most_rounds = 8;  // flattening a cell can trouble the next
  for (int round = 0; outcome.unphysical; ++round) {
    const Flatten flatten{fluid_, sweep.to, shape, axis, sloped_.view()};
    const auto [changed, number] = fields::reduce<fields::Greatest>(executor_, with_ghosts, flatten);
    outcome.unphysical = fields::cell_numbered(shape, static_cast<Index>(number));
    if (changed == 0.0 || round == most_rounds) break;
    outcome = attempt(sweep);
  }
  return outcome;
}

Sweeper::Outcome Sweeper::attempt(const Sweep& sweep) {
  Results* const results = results_.data();
  if (executor_.on_gpu()) {
    on_gpu(sweep);
  } else {
    results->verdict = on_cpu(sweep);
  }
  const auto [first, second] = other_axes(sweep.axis);
  const SumOutflow sum{sweep.faces, {grid_.view().width[first], grid_.view().width[second]}};
  fields::reduce_into<fields::Sum>(executor_, sweep.faces.shape, sum, results->outflow.data());
  Results found;
  executor_.copy(&found, results, sizeof found);
  return {found.verdict.rate, found.outflow, found.verdict.troubled > 0.0 ? std::optional(Shape{}) : std::nullopt};
}

/// No result depends on how the mesh is cut.
Verdict Sweeper::on_cpu(const Sweep& sweep) {
  const Shape& shape = sweep.shape;
  const TileSweeper sweep_tile = core::dispatch(shape[0] < 8 ? Simd::scalar : executor_.simd(),
                                                [&](auto target) { return tile_sweeper<target()>(sweep); });
  constexpr Index least_cells = 1024;  // for a thread
  const Index threads = std::min<Index>(executor_.threads(), pieces(cell_count(shape), least_cells));

  Shape tiles{pieces(shape[0], longest_run), shape[1], shape[2]};
  if (sweep.axis > 0) {
    // A tile repeats about two cells' work at its ends. Each thread gets as many as the next, where that can be.
    tiles[sweep.axis] = 1;
    const Index bands = threads / std::gcd(threads, cell_count(tiles));
    tiles[sweep.axis] =
        std::min(std::max(bands, sweep.axis + 1 == fluid_.dimensions ? threads : 1), pieces(shape[sweep.axis], 16));
  }
  const auto edge = [&](int axis, Index n) {
    const Index unit = axis == 0 ? 8 : 1;
    return std::min(shape[axis], pieces(shape[axis], unit) * n / tiles[axis] * unit);
  };

  std::vector<Verdict> verdicts(threads);
  executor_.share(threads, [&](Index part, int /*thread*/) {
    double* const scratch = scratch_.data() + part * scratch_size(fluid_);
    Verdict worst;
    for (Index n = cell_count(tiles) * part / threads; n < cell_count(tiles) * (part + 1) / threads; ++n) {
      const Shape tile = fields::cell_numbered(tiles, n);
      Shape first{};
      Shape size{};
      for (int axis = 0; axis < 3; ++axis) {
        first[axis] = edge(axis, tile[axis]);
        size[axis] = edge(axis, tile[axis] + 1) - first[axis];
      }
      worst = worse(worst, sweep_tile(sweep, first, size, scratch));
    }
    verdicts[part] = worst;
  });
  return std::accumulate(verdicts.begin(), verdicts.end(), Verdict{}, worse);
}

void Sweeper::on_gpu(const Sweep& sweep) {
  constexpr Index shared_bytes = 48 << 10;
  const Index bytes = 3 * (fluid_.variables() + 1) * Index{sizeof(double)};
  const int threads = std::min<int>(fields::gpu::block_threads, std::bit_floor<unsigned>(shared_bytes / bytes));
  const int across = sweep.axis == 0 ? 1 : std::min<Index>(threads / 32, std::bit_ceil<std::uint64_t>(sweep.shape[0]));
  const int along = threads / across;
  Shape tiles = sweep.shape;
  tiles[0] = pieces(tiles[0], across);
  tiles[sweep.axis] = pieces(tiles[sweep.axis], along - 4);

  Verdict* const verdict = &results_.data()->verdict;
  fields::gpu::clear(executor_.gpu(), verdict, sizeof(Verdict));
  const fields::gpu::Launch launch{
      {cell_count(tiles), 1, 1}, {threads, 1, 1}, static_cast<std::size_t>(threads * bytes)};
  const std::array counts{static_cast<std::uint32_t>(tiles[0]), static_cast<std::uint32_t>(tiles[1])};
  if (fluid_.mixed()) {
    fields::gpu::launch(executor_.gpu(), launch, SweepOnGpu<true>{sweep, across, along, counts, verdict});
  } else {
    fields::gpu::launch(executor_.gpu(), launch, SweepOnGpu<false>{sweep, across, along, counts, verdict});
  }
}

}  // namespace neutral::hydro
