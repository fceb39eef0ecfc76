#include "source/cell_births.h"

#include <algorithm>

#include "bank/population.h"
#include "random/poisson.h"

namespace neutral::core {
namespace {

constexpr std::int64_t cells_per_piece = 1 << 14;

/// Births of one batch in one cell.
struct Entry {
  std::int32_t cell;  ///< in its piece
  std::int32_t batch;
  std::int64_t count;
};

/// A cell with few births draws their number and deals them out. One with many draws each batch's number, so that a
/// rank can leave out the batches of others.
void sample_cell(std::int32_t cell, double mean, const Words<std::uint64_t>& key, const BatchShares& shares,
                 std::vector<Entry>& entries) {
  const auto batches = static_cast<double>(shares.batches);
  if (mean >= std::min(0.5 * batches, 10.0)) {
    for (auto batch = static_cast<std::int32_t>(shares.first_batch()); batch < shares.end_batch(); ++batch) {
      Stream<double> stream{key, static_cast<std::uint64_t>(batch) << 32};
      if (const std::int64_t count = sample_poisson(mean / batches, stream)) entries.push_back({cell, batch, count});
    }
    return;
  }
  Stream<double> stream{key, 0};
  const std::int64_t first = std::ssize(entries);
  for (std::int64_t left = sample_poisson(mean, stream); left > 0; --left) {
    const auto batch = static_cast<std::int32_t>(draw(Rng::philox, stream).a * batches);
    if (batch < shares.first_batch() || batch >= shares.end_batch()) continue;
    const auto same =
        std::find_if(entries.begin() + first, entries.end(), [&](auto& one) { return one.batch == batch; });
    ++(same != entries.end() ? *same : entries.emplace_back(Entry{cell, batch, 0})).count;
  }
}

}  // namespace

std::vector<Births> sample_cells(const SourceShapes& shapes, const CellSampling& sampling, StepSources& sources) {
  const Axes& axes = sampling.axes;
  const Index3 extent = axes.mesh().shape();
  const std::int64_t cells = cell_count(extent);
  const std::int64_t pieces = (cells + cells_per_piece - 1) / cells_per_piece;
  const double neutrons = shaped_neutrons(shapes, sources);
  // No particle has this identity.
  const auto step_key = added_identity(sampling.seed, static_cast<std::uint64_t>(sampling.step), ~std::uint64_t{0});
  const auto key_of = [&](std::int64_t item, std::int64_t cell) {
    const std::int64_t index = item % pieces * cells_per_piece + cell;
    const bool is_whole = cells == axes.whole_cells();
    return item / pieces * axes.whole_cells() + (is_whole ? index : axes.index_in_whole(cell_at(extent, index)));
  };

  std::vector<std::vector<Entry>> found(pieces * sources.shaped().size());
  sampling.team.for_each(std::ssize(found), [&](std::int64_t item, int /*thread*/) {
    const StepSources::Shaped& active = sources.shaped()[item / pieces];
    const SourceShape& shape = shapes.at(active.source);
    const auto weights = shape.weights.span().subspan(item % pieces * cells_per_piece);
    const double particles = active.neutrons / neutrons * sampling.particles;
    for (std::int32_t cell = 0; cell < std::min(std::ssize(weights), cells_per_piece); ++cell) {
      if (weights[cell] == 0.0) continue;
      sample_cell(cell, weights[cell] / shape.sum * particles,
                  {step_key[0], step_key[1] + static_cast<std::uint64_t>(key_of(item, cell))}, sampling.shares,
                  found[item]);
    }
    found[item].shrink_to_fit();
  });

  std::vector<std::int64_t> places(sampling.shares.batches + 1);
  std::vector<Births> births(sampling.shares.batches);
  for (const auto& entries : found) {
    for (const Entry& entry : entries) {
      ++places[entry.batch + 1];
      births[entry.batch].count += entry.count;
    }
  }
  std::vector<std::int64_t> numbers;
  for (std::int32_t batch = 0; batch < std::ssize(births); ++batch) {
    places[batch + 1] += places[batch];
    numbers.push_back(batch == 0 ? 0 : numbers.back() + births[batch - 1].count);
    births[batch] = {batch, true, numbers.back(), births[batch].count};
  }
  std::vector<double> first_numbers(places.back());
  std::vector<double> keys(places.back());
  for (std::int64_t item = 0; item < std::ssize(found); ++item) {
    for (const Entry& entry : found[item]) {
      const std::int64_t place = places[entry.batch]++;
      first_numbers[place] = static_cast<double>(numbers[entry.batch]);
      keys[place] = static_cast<double>(key_of(item, entry.cell));
      numbers[entry.batch] += entry.count;
    }
  }
  sources.place_in_cells(std::move(first_numbers), std::move(keys));
  return births;
}

double shaped_sources_bytes(const Problem& own, const Options& settled) {
  const auto shaped = std::ranges::count_if(own.sources, [](const Source& source) { return source.shape.has_value(); });
  const auto cells = static_cast<double>(own.mesh.cell_count()) * static_cast<double>(shaped);
  const BatchShares shares = BatchShares::of(settled);
  const double entries = std::min(cells * static_cast<double>(shares.end_batch() - shares.first_batch()),
                                  static_cast<double>(held_by_rank(settled)));
  return cells * sizeof(double) + entries * (sizeof(Entry) + 2 * sizeof(double));
}

}  // namespace neutral::core
