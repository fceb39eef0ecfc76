#pragma once

// What several kernels read and write, as plain values and pointers to device memory.

#include <array>
#include <cstdint>

#include "bank/bank.h"
#include "bank/census.h"
#include "bank/nursery.h"
#include "mesh/tiling.h"
#include "physics/model.h"
#include "tally/sums.h"

namespace neutral::core::gpu {

/// One of the built-in lookups.
struct Finder {
  enum class Kind { binary, unionised, hash };
  Kind kind = Kind::hash;
  HashView hash;
  UnionView all;

  [[nodiscard]] NEUTRAL_INLINE std::int32_t find(const TablesView& tables, std::int32_t table, double energy_ev) const {
    if (kind == Kind::hash) return hash.find(tables, table, energy_ev);
    if (kind == Kind::unionised) return all.interval(binary_search(all.energies, 0, all.points, energy_ev), table);
    const std::int32_t first = tables.first[table];
    return binary_search(tables.energies + first, 0, tables.first[table + 1] - first - 1, energy_ev);
  }
};

/// Each batch's sums, as [batch][name][replica]. Threads add to different replicas, so that they seldom wait in line.
struct SumsView {
  double* values = nullptr;
  std::uint32_t replicas = 1;  ///< a power of two

  double* zones = nullptr;  ///< [batch][replica][bin]
  std::int64_t zone_bins = 0;
  std::uint32_t zone_replicas = 1;  ///< a power of two
};

/// The open step's tallies, as [copy][score][cell].
struct TallyView {
  double* step = nullptr;
  std::int64_t cells = 0;
  int scores = 1;
  bool by_batch = false;  ///< each batch has a copy
  std::int32_t first_batch = 0;

  /// Private scratch stands in for a range of cells, as [replica][copy][score][cell]. A block adds to one replica.
  double* scratch = nullptr;
  std::int64_t scratch_first = 0;
  std::int64_t scratch_cells = 0;
  std::int64_t scratch_pitch = 0;  ///< between replicas
  std::uint32_t replicas = 1;      ///< a power of two

  [[nodiscard]] constexpr std::int32_t copy_of(std::int32_t batch) const { return by_batch ? batch - first_batch : 0; }
};

/// What the host reads back after a launch.
struct Status {
  std::uint32_t cursor = 0;          ///< the next piece of work that no thread has taken
  std::uint32_t segments = 0;        ///< in the list
  std::uint32_t waiting = 0;         ///< not 0 if some particle waits for a facet or a collision
  std::uint32_t finished = 0;        ///< particles of the wave
  std::uint64_t kept = 0;            ///< particles that were offered to a census, whether or not it had room
  unsigned long long offspring = 0;  ///< likewise, secondary particles that have yet to start
  std::uint32_t emigrants = 0;
  std::uint32_t stuck = 0;
  bool for_ever = false;
  Banked first_stuck{};
};

/// Particles in flight, of any batches.
struct WaveView {
  Model model;
  Finder finder;
  BankView bank;
  std::int32_t* batches = nullptr;
  std::int32_t size = 0;
  SumsView sums;
  TallyView tally;
  Status* status = nullptr;
  Nursery nursery;
};

struct CensusView {
  Banked* particles = nullptr;
  std::uint64_t capacity = 0;
};

/// Two numbers that are loaded or stored by one instruction.
struct alignas(16) Pair {
  double first;
  double second;
};

/// Tracks that wait to be scored, or their pieces. Each is a pair of ends for each axis, in cell units, and then its
/// group and what it spreads for each score.
struct SegmentList {
  Pair* records = nullptr;
  int pairs = 0;  ///< in a record

  static constexpr int pairs_for(int dimensions, int scores) { return dimensions + (scores + 2) / 2; }
  [[nodiscard]] constexpr Pair* operator[](std::int64_t index) const { return records + index * pairs; }
};

/// Pieces are scored in bins: one for each group, frame and tile.
///
/// A group is a batch, or 0 if all share one copy of the tallies. In rough terrain it is always a batch, since a
/// piece's energy is known only as it meets the density of each cell, and has to be added to its batch's total then.
///
/// Frame 0 is the mesh. On an even 2D mesh, segments that are steeper than the diagonal are in frame 1, where x and y
/// have changed places.
struct Bins {
  bool rough = false;
  int frames = 1;
  std::int32_t tiles = 1;  ///< in the frame that has more
  std::int32_t count = 1;
  std::int32_t replicas = 1;  ///< counters for each, a power of two: atomics on one cache line wait for each other
  std::array<Tiling, 2> tilings;
  std::array<TileGrid, 2> grids;
};

}  // namespace neutral::core::gpu
