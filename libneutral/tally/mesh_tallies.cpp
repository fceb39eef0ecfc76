#include "tally/mesh_tallies.h"

#include <algorithm>
#include <array>

#include "parallel/batch_shares.h"
#include "tally/scoring.h"
#include "tally/statistics.h"

namespace neutral::core {
namespace {

constexpr std::int64_t between_threads = 16;  ///< pointers, so that no two threads write to one cache line

}  // namespace

TallyShape TallyShape::of(const Problem& problem, const Options& settled) {
  TallyShape shape{static_cast<int>(cell_scores(problem.tallies).size() + mixing_materials(problem).size()),
                   settled.batches, problem.tallies.cell_errors && settled.batches > 1};
  if (!shape.by_batch) return shape;
  const BatchShares shares = BatchShares::of(settled);
  shape.first_batch = shares.first_batch();
  shape.copies = shares.end_batch() - shape.first_batch;
  return shape;
}

MeshTallies::MeshTallies(const Tiling& tiling, const TallyShape& shape, const Team& team)
    : tiling_(tiling),
      shape_(shape),
      team_(team),
      pitch_((tiling.cells() + 15) / 16 * 16 + 8),  // an odd number of cache lines
      step_(start_of(shape.copies, 0)),
      run_(step_.size()),
      last_(start_of(shape.has_errors() ? 2 : 1, 0)),
      reached_(tiling.count() * shape.copies),
      last_reached_(tiling.count()),
      rows_(team.threads() * (shape.copies + between_threads)) {
  for (Buffer<double>* buffer : {&step_, &run_, &last_}) team.touch(std::as_writable_bytes(buffer->span()));
}

MeshTallies::Rows MeshTallies::rows_of(int thread) const {
  return Rows(rows_).subspan(thread * (shape_.copies + between_threads), shape_.copies);
}

void MeshTallies::mark_all(std::int64_t copy) {
  for (std::int64_t tile = 0; tile < tiling_.count(); ++tile) mark(copy, tile);
}

bool MeshTallies::reached(std::int64_t tile) const {
  const auto flags = std::span(reached_).subspan(tile * shape_.copies, shape_.copies);
  return std::ranges::find(flags, 1) != flags.end();
}

void MeshTallies::step_rows(std::int64_t tile, int score, std::int64_t at, Rows rows) const {
  for (std::int64_t copy = 0; copy < shape_.copies; ++copy) {
    rows[copy] = reached(copy, tile) ? &step_[start_of(copy, score) + at] : nullptr;
  }
}

void MeshTallies::begin_step() {
  // A strip of tiles along x is taken row by row, which reads memory in order.
  const std::int64_t across = tiling_.tiles[0];
  team_.for_each(tiling_.count() / across, [&](std::int64_t strip, int thread) {
    for_each_row(tiling_.tile(strip * across), [&](Index3 cell) {
      for (std::int64_t tile = strip * across; tile < (strip + 1) * across; ++tile, cell[0] += tiling_.side[0]) {
        close_row(tile, tiling_.index_of(cell), std::min(tiling_.side[0], tiling_.shape[0] - cell[0]), rows_of(thread));
      }
    });
  });
  for (std::int64_t tile = 0; tile < tiling_.count() && step_kept_; ++tile) last_reached_[tile] = reached(tile) ? 1 : 0;
  std::ranges::fill(reached_, 0);
  step_kept_ = false;
}

/// Adds a row of a kept step to the run, and clears it for the next.
void MeshTallies::close_row(std::int64_t tile, std::int64_t at, std::int64_t count, Rows rows) {
  if (!reached(tile)) return;
  for (int score = 0; score < shape_.scores; ++score) {
    if (step_kept_) {
      step_rows(tile, score, at, rows);
      summarise(rows, shape_.batches, count, &last_[start_of(0, score) + at],
                shape_.has_errors() ? &last_[start_of(1, score) + at] : nullptr);
    }
    for (std::int64_t copy = 0; copy < shape_.copies; ++copy) {
      if (!reached(copy, tile)) continue;
      double* step = &step_[start_of(copy, score) + at];
      double* run = &run_[start_of(copy, score) + at];
      for (std::int64_t n = 0; n < count && step_kept_; ++n) run[n] += step[n];
      std::fill_n(step, count, 0.0);
    }
  }
}

void MeshTallies::read(int score, Period period, bool errors, const Visit& visit) const {
  errors = errors && shape_.has_errors();
  team_.for_each(tiling_.count(), [&](std::int64_t tile, int thread) {
    if (period == Period::last_step && !step_kept_) {
      if (last_reached_[tile] != 0) read_summary(tile, score, errors, visit);
    } else if (period == Period::run || reached(tile)) {
      read_batches(tile, score, period, errors, rows_of(thread), visit);
    }
  });
}

void MeshTallies::take_copy(std::int64_t copy, double* to) {
  team_.for_each(shape_.scores, [&](std::int64_t score, int /*thread*/) {
    double* step = step_array(copy, static_cast<int>(score));
    std::copy_n(step, tiling_.cells(), to + score * tiling_.cells());
    std::fill_n(step, tiling_.cells(), 0.0);
  });
  for (std::int64_t tile = 0; tile < tiling_.count(); ++tile) reached_[tile * shape_.copies + copy] = 0;
}

void MeshTallies::add_copy(std::int64_t copy, const double* from) {
  mark_all(copy);
  team_.for_each(shape_.scores, [&](std::int64_t score, int /*thread*/) {
    double* step = step_array(copy, static_cast<int>(score));
    std::transform(step, step + tiling_.cells(), from + score * tiling_.cells(), step, std::plus());
  });
}

void MeshTallies::read_run(std::int64_t copy, int score, double* to) const {
  const double* run = &run_[start_of(copy, score)];
  const double* step = &step_[start_of(copy, score)];
  for (std::int64_t n = 0; n < tiling_.cells(); ++n) to[n] = step_kept_ ? run[n] + step[n] : run[n];
}

void MeshTallies::restore(const StoredTallies& stored) {
  const std::int64_t cells = tiling_.cells();
  for (const auto& [from, to] : {std::pair(&stored.run, &run_), {&stored.last, &last_}}) {
    for (std::int64_t n = 0; n < from->size() / cells; ++n) std::copy_n(&(*from)[n * cells], cells, &(*to)[n * pitch_]);
  }
  std::ranges::fill(last_reached_, 1);
  step_kept_ = false;
}

void MeshTallies::read_summary(std::int64_t index, int score, bool errors, const Visit& visit) const {
  const Tile tile = tiling_.tile(index);
  for_each_row(tile, [&](const Index3& first) {
    const std::int64_t at = tiling_.index_of(first);
    visit({first, tile.size[0], &last_[start_of(0, score) + at], errors ? &last_[start_of(1, score) + at] : nullptr});
  });
}

void MeshTallies::read_batches(std::int64_t index, int score, Period period, bool errors, Rows rows,
                               const Visit& visit) const {
  constexpr std::int64_t most = 256;
  const Tile tile = tiling_.tile(index);
  std::array<double, most> mean{};
  std::array<double, most> std_err{};
  std::vector<double> so_far(period == Period::run ? std::min(tile.size[0], most) * shape_.copies : 0);
  double* const wanted_errors = errors ? std_err.data() : nullptr;
  const auto read_row = [&](const Index3& first, std::int64_t count) {
    const std::int64_t at = tiling_.index_of(first);
    step_rows(index, score, at, rows);
    for (std::int64_t copy = 0; copy < shape_.copies && period == Period::run; ++copy) {
      const double* run = &run_[start_of(copy, score) + at];
      const double* step = step_kept_ ? rows[copy] : nullptr;
      if (step != nullptr) std::transform(run, run + count, step, &so_far[copy * count], std::plus());
      rows[copy] = step != nullptr ? &so_far[copy * count] : run;
    }
    summarise(rows, shape_.batches, count, mean.data(), wanted_errors);
    visit({first, count, mean.data(), wanted_errors});
  };
  for_each_row(tile, [&](const Index3& first) {
    for (std::int64_t done = 0; done < tile.size[0]; done += most) {
      read_row({first[0] + done, first[1], first[2]}, std::min(most, tile.size[0] - done));
    }
  });
}

}  // namespace neutral::core
