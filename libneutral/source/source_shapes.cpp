#include "source/source_shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "random/stream.h"
#include "simd/elementary.h"

namespace neutral::core {
namespace {

constexpr std::int64_t cells_per_piece = 1 << 14;

std::int64_t pieces_of(std::int64_t cells) { return (cells + cells_per_piece - 1) / cells_per_piece; }

/// Some of the births in one cell.
struct Entry {
  Index3 cell;
  std::uint64_t key;
  std::size_t emitter;
  std::int64_t batch;
  std::int64_t count;
};

/// Follows a Poisson process along [0, mean), of which each batch has an equal part. `first` is its first number.
void add_arrivals(Entry entry, double mean, double first, Stream<double> stream, std::int64_t batches,
                  std::vector<Entry>& entries) {
  const double batches_per_unit = static_cast<double>(batches) / mean;
  double at = minus_log(first);
  while (at < mean) {
    const std::int64_t batch = std::min(static_cast<std::int64_t>(at * batches_per_unit), batches - 1);
    if (entry.count > 0 && batch != entry.batch) {
      entries.push_back(entry);
      entry.count = 0;
    }
    entry.batch = batch;
    ++entry.count;
    at += minus_log(draw(Rng::philox, stream).a);
  }
  if (entry.count > 0) entries.push_back(entry);
}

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

void add_up(const std::string& key, SourceShape& shape, const Axes& axes, const Team& team, const Ranks& blocks) {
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
    throw InputError(key, fmt::format("gives a cell a strength of {}. The limit is {}.", greatest, limits::magnitude));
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

std::vector<Births> sample_cells(const SourceShapes& shapes, const CellSampling& sampling, StepSources& sources) {
  const Index3 extent = sampling.axes.mesh().shape();
  const std::int64_t cells = cell_count(extent);
  const std::int64_t pieces = pieces_of(cells);
  const double per_neutron = sampling.particles / shaped_neutrons(shapes, sources);
  const auto step = static_cast<std::uint64_t>(sampling.step);
  // No particle has this identity.
  const auto step_key = added_identity(sampling.seed, step, ~std::uint64_t{0});

  std::vector<std::vector<Entry>> found(pieces * sources.shaped().size());
  sampling.team.for_each(std::ssize(found), [&](std::int64_t item, int /*thread*/) {
    const StepSources::Shaped& active = sources.shaped()[item / pieces];
    const SourceShape& shape = shapes.at(active.source);
    const std::int64_t first = item % pieces * cells_per_piece;
    const auto first_key = 1 + std::distance(shapes.begin(), shapes.find(active.source)) * sampling.axes.whole_cells();
    for (std::int64_t index = first; index < std::min(first + cells_per_piece, cells); ++index) {
      if (shape.weights[index] == 0.0) continue;
      const double mean = shape.weights[index] / shape.sum * active.neutrons * per_neutron;
      const Index3 cell = cell_at(extent, index);
      const auto key = static_cast<std::uint64_t>(first_key + sampling.axes.index_in_whole(cell));
      Stream<double> stream{{step_key[0], step_key[1] + key}, 0};
      const double number = draw(Rng::philox, stream).a;
      if (1.0 - number >= mean) continue;  // which spares most cells the logarithm
      add_arrivals({cell, key, active.emitter, 0, 0}, mean, number, stream, sampling.batches, found[item]);
    }
  });

  std::vector<std::int64_t> places(sampling.batches + 1);
  std::vector<Births> births(sampling.batches);
  for (const auto& entries : found) {
    for (const Entry& entry : entries) {
      ++places[entry.batch + 1];
      births[entry.batch].count += entry.count;
    }
  }
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<std::int64_t> numbers;
  for (std::int32_t batch = 0; batch < sampling.batches; ++batch) {
    numbers.push_back(batch == 0 ? 0 : numbers.back() + births[batch - 1].count);
    births[batch] = {batch, true, numbers.back(), births[batch].count};
  }
  std::vector<double> records(places.back() * cell_births::width);
  std::vector<double> first_numbers(places.back());
  for (const auto& entries : found) {
    for (const Entry& entry : entries) {
      const std::int64_t place = places[entry.batch]++;
      first_numbers[place] = static_cast<double>(numbers[entry.batch]);
      numbers[entry.batch] += entry.count;
      double* const record = &records[place * cell_births::width];
      for (int axis = 0; axis < 3; ++axis) record[cell_births::cell + axis] = static_cast<double>(entry.cell[axis]);
      record[cell_births::emitter] = static_cast<double>(entry.emitter);
      record[cell_births::key] = static_cast<double>(entry.key);
    }
  }
  sources.place_in_cells(std::move(records), std::move(first_numbers));
  return births;
}

}  // namespace neutral::core
