#pragma once

#include <algorithm>

#include "algorithms/blocks.h"
#include "physics/leg.h"
#include "simd/compaction.h"

NEUTRAL_TARGET_BEGIN

/// The legs of a pool's particles through rough terrain. They are walked some cells at a time, and between such passes
/// those that have ended are dropped, so packs stay full.
template <int Dims>
class DepthWalks {
  enum Column : int {
    origin = 0,
    direction = Dims,
    cell = 2 * Dims,
    limit = 3 * Dims,
    settled,
    depth,
    density,
    total,
    place,
    count
  };
  static constexpr int lanes = Lanes<Pack>::count;
  static constexpr int most_steps = 24;

 public:
  explicit DepthWalks(std::int64_t capacity) : walks_(count, capacity) {}

  /// Queues the particles of `mask`, the first of which is at `first` in the pool.
  template <class View>
  NEUTRAL_INLINE void add(View p, MaskOf<Pack> mask, std::int64_t first, const Leg<Pack, Dims>& leg) {
    put(walks_.size, mask, depth_walk_of(p, leg), Lanes<Pack>::iota() + static_cast<double>(first));
    walks_.size += count_lanes(mask);
  }

  /// Leaves each particle with the budget that it has in its leg's last cell.
  void finish(const GridView& grid, const BankView& pool) {
    for (int steps = 2; walks_.size > 0; steps = std::min(steps + 1 + steps / 4, most_steps)) pass(grid, pool, steps);
  }

 private:
  NEUTRAL_INLINE void put(std::int64_t row, MaskOf<Pack> chosen, const DepthWalk<Pack, Dims>& walk, Pack where) {
    const PackRows rows = rows_at(walks_, row);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      rows.put(origin + axis, chosen, walk.rays[axis].origin);
      rows.put(direction + axis, chosen, walk.rays[axis].direction);
      rows.put(cell + axis, chosen, walk.cell[axis]);
    }
    rows.put(limit, chosen, walk.limit);
    rows.put(settled, chosen, walk.budget.settled);
    rows.put(depth, chosen, walk.budget.depth);
    rows.put(density, chosen, walk.budget.density);
    rows.put(total, chosen, walk.budget.total);
    rows.put(place, chosen, where);
  }

  NEUTRAL_INLINE DepthWalk<Pack, Dims> get(std::int64_t row) {
    const PackRows rows = rows_at(walks_, row);
    DepthWalk<Pack, Dims> walk;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      walk.rays[axis] = Ray<Pack>::from(rows[origin + axis], rows[direction + axis]);
      walk.cell[axis] = rows[cell + axis];
    }
    walk.limit = rows[limit];
    walk.budget = {rows[settled], rows[depth], rows[density], rows[total]};
    return walk;
  }

  /// The faces that a pack will reach in this pass, and the cells beyond them.
  struct Way {
    std::array<Pack, most_steps> distances;
    std::array<std::array<std::uint64_t, lanes>, most_steps> cells;

    NEUTRAL_INLINE void scout(const GridView& grid, DepthWalk<Pack, Dims>& walk, int step) {
      const auto crossing = walk.next_cell(grid);
      distances[step] = crossing.distance;
      store(to_word(crossing.cell_index), cells[step].data());
      asm("" : "+m"(cells[step]));  // loading each lane is faster than extracting it from the register
      for (const std::uint64_t index : cells[step]) __builtin_prefetch(grid.density + index);
    }
  };

  /// Each pack's way is scouted while the pack before it sums its depths, so memory and arithmetic work at once.
  void pass(const GridView& grid, const BankView& pool, int steps) {
    const std::int64_t size = walks_.size;
    for (int column = 0; column < count; ++column) rows_at(walks_, size).set(column, 0.0);
    Way way;
    DepthWalk<Pack, Dims> next = get(0);
    for (int step = 0; step < steps; ++step) way.scout(grid, next, step);
    std::int64_t kept = 0;
    for (std::int64_t row = 0; row < size; row += lanes) {
      DepthWalk<Pack, Dims> walk = next;
      const Pack where = rows_at(walks_, row)[place];
      const bool more = row + lanes < size;
      if (more) next = get(row + lanes);
      const auto present = lanes_before(row, size);
      auto going = present;
      for (int step = 0; step < steps; ++step) {
        going = walk.enter(going, way.distances[step], Lanes<Pack>::load_each(grid.density, way.cells[step].data()));
        if (more) way.scout(grid, next, step);
      }
      write_back(pool, present && !going, where, walk.budget);
      put(kept, going, walk, where);
      kept += count_lanes(going);
    }
    walks_.size = kept;
  }

  NEUTRAL_INLINE static void write_back(const BankView& pool, MaskOf<Pack> ended, Pack where,
                                        const Budget<Pack>& budget) {
    const std::array values{lanes_of(where), lanes_of(budget.settled), lanes_of(budget.depth),
                            lanes_of(budget.density)};
    for (std::uint32_t left = mask_bits(ended); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const Adjacent<double> p = particle_at(pool, static_cast<std::int64_t>(values[0][lane]));
      p.set(field::settled, values[1][lane]);
      p.set(field::depth, values[2][lane]);
      p.set(field::density, values[3][lane]);
    }
  }

  Columns walks_;
};

NEUTRAL_TARGET_END
