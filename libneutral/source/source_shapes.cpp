#include "source/source_shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace neutral::core {
namespace {

constexpr std::int64_t cells_per_piece = 1 << 14;

std::int64_t pieces_of(std::int64_t cells) { return (cells + cells_per_piece - 1) / cells_per_piece; }

}  // namespace

SourceShape make_shape(const std::string& key, CellArray<const double> values, Per per, const Axes& axes,
                       const double* density, const Team& team) {
  const Mesh& mesh = axes.mesh();
  const BadCells bad = find_bad_cells(team, mesh.shape(), [&](const Index3& cell) {
    return at(values, cell) >= 0.0 && at(values, cell) <= limits::magnitude;
  });
  if (bad.count > 0) {
    refuse_cells(key, bad, fmt::format("the strength {}", at(values, bad.first)),
                 fmt::format("It must be finite, >= 0 and at most {}. The source is as it was.", limits::magnitude));
  }
  SourceShape shape{Buffer<double>(mesh.cell_count())};
  const auto weights = cell_array(shape.weights.data(), mesh);
  const CellArray<const double> densities{density, weights.stride};
  for_each_cell(team, mesh.shape(), [&](const Index3& cell) {
    const double volume = per == Per::cell ? 1.0 : axes.volume(cell);
    at(weights, cell) = at(values, cell) * (per == Per::mass ? volume * at(densities, cell) : volume);
  });
  return shape;
}

void add_up(SourceShape& shape, const Axes& axes, const Team& team, const Ranks& blocks) {
  const std::span<const double> weights = shape.weights.span();
  std::mutex mutex;
  const auto for_each_piece = [&](const auto& visit) {
    team.for_each(pieces_of(std::ssize(weights)), [&](std::int64_t piece, int /*thread*/) {
      const auto rest = weights.subspan(piece * cells_per_piece);
      visit(rest.first(std::min<std::size_t>(rest.size(), cells_per_piece)));
    });
  };
  double greatest = 0.0;
  for_each_piece([&](std::span<const double> piece) {
    const double most = std::ranges::max(piece);
    const std::scoped_lock lock(mutex);
    greatest = std::max(greatest, most);
  });
  blocks.max({&greatest, 1});
  if (greatest > limits::magnitude) {
    shape.sum = infinity;
    return;
  }

  // Each weight is cut into parts that are multiples of fixed powers of two, so coarse that all their sums are exact.
  const int headroom = 1 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(axes.whole_cells())));
  std::array<double, 4> shifts{};
  int exponent = 0;
  std::frexp(greatest, &exponent);
  for (double& shift : shifts) {
    shift = std::ldexp(1.5, exponent + headroom);
    exponent += headroom - 52;
  }
  std::array<double, 4> sums{};
  for_each_piece([&](std::span<const double> piece) {
    std::array<double, 4> own{};
    for (double rest : piece) {
      for (std::size_t n = 0; n < own.size(); ++n) {
        const double part = (rest + shifts[n]) - shifts[n];
        own[n] += part;
        rest -= part;
      }
    }
    const std::scoped_lock lock(mutex);
    std::ranges::transform(sums, own, sums.begin(), std::plus());
  });
  blocks.sum(sums);
  shape.sum = std::accumulate(sums.rbegin(), sums.rend(), 0.0);
}

double shaped_neutrons(const SourceShapes& shapes, const StepSources& sources) {
  double neutrons = 0.0;
  for (const auto& active : sources.shaped()) neutrons += shapes.at(active.source).sum > 0.0 ? active.neutrons : 0.0;
  return neutrons;
}

}  // namespace neutral::core
