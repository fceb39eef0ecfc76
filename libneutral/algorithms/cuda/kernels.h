#pragma once

// Every kernel, as the arguments that it is launched with. Its body is the function run(kernel, thread) in kernels/.

#include <cstdint>
#include <type_traits>
#include <variant>

#include "algorithms/cuda/presets.h"
#include "algorithms/cuda/views.h"
#include "mesh/cubes.h"
#include "mesh/refills.h"
#include "mesh/terrain_view.h"
#include "neutral/cell_array.h"
#include "tally/mesh_tallies.h"

namespace neutral::core::gpu {

/// The most threads in a block, and how many such blocks a multiprocessor must have the registers for.
template <int Threads, int Blocks = 1>
struct Bounds {
  static constexpr int threads = Threads;
  static constexpr int blocks = Blocks;
};

// kernels/banking.h

/// Births, and how many of the others come before them.
struct PlacedBirths {
  Births births;
  std::int64_t before;
};

/// Fills a wave with particles from number `first`. Those that are stored come first, then migrants, and then births.
struct StartWave : Bounds<128> {
  WaveView wave;
  std::int64_t first;
  const Banked* stored;
  std::int64_t stored_count;
  bool secondary;  ///< they were made in this step, and are not from the census
  const Migrant* migrants = nullptr;
  std::int64_t migrant_count = 0;
  const PlacedBirths* births = nullptr;
  std::int64_t birth_runs = 0;
};

/// Moves the particles that reached census into it, as far as it has room. The others stay as they are, but for those
/// that have departed.
struct Collect : Bounds<256> {
  WaveView wave;
  CensusView census;
  Migrant* emigrants;  ///< with room for the whole wave
};

struct ControlPopulation : Bounds<256> {
  Rng rng;
  const Banked* from;
  std::int64_t size;
  const double* targets;  ///< each batch's weight
  CensusView to;
  SumsView sums;
  Status* status;
};

/// Adds up replicas that are in the order [count / width][replica][width].
struct TotalSums : Bounds<32> {
  const double* values;
  std::int64_t replicas;
  std::int64_t width;
  std::int64_t count;
  double* totals;
};

// kernels/events.h

enum class Stage { find_events, cross_facets, collide, reach_census };

/// One stage, for those of the queued particles that wait for it. Without a queue they are the first `count`.
template <int Dims, Preset Fixed, Stage Which>
struct Pass : Bounds<256, 2> {
  WaveView wave;
  const std::int32_t* queue;
  std::int32_t count;
};

/// A thread takes each of the queued particles through up to `events` events.
template <int Dims, Preset Fixed>
struct Follow : Bounds<128, 3> {
  WaveView wave;
  const std::int32_t* queue;
  std::int32_t count;
  std::int32_t events;
};

/// A block of threads takes each `block_size` particles through up to `rounds` rounds of passes.
template <int Dims, Preset Fixed>
struct FollowBlocks : Bounds<256, 2> {
  WaveView wave;
  std::int32_t block_size;
  std::int32_t rounds;
};

// kernels/fly.h

struct FlyArguments {
  WaveView wave;
  TerrainView terrain;
  SegmentList segments;
  std::uint32_t enough_segments;  ///< the list has room for one more from each thread
  double most_direct_faces;       ///< a track that crosses no more is scored at once
  std::int32_t turns;             ///< after which particles go back to the bank, finished or not
};

/// Flies and collides the wave's particles, and lists their long tracks.
template <int Dims, Preset Fixed>
struct Fly : std::conditional_t<is_large(Fixed), Bounds<384>, Bounds<128, 4>>, FlyArguments {
  /// The code of a large kernel does not fit in the instruction cache. If warps keep in step, one fetch serves them
  /// all.
  static constexpr bool in_step = is_large(Fixed);
};

// kernels/binning.h

/// Cuts segments into pieces. Each piece takes the next place of its bin, and is stored there if there is a list.
template <int Dims>
struct BinPieces : Bounds<256, 3> {
  GridView grid;
  Bins bins;
  SegmentList segments;
  std::int64_t count;
  std::uint32_t* places;
  SegmentList pieces;
};

// kernels/tile_scores.h and kernels/column_scores.h

struct BinnedPieces {
  GridView grid;
  Bins bins;
  int plain_score;  ///< the one that is not weighted by density, or -1
  SegmentList pieces;
  const std::uint32_t* ends;  ///< of each replica of each bin
  std::uint32_t count;
  std::uint32_t chunk;  ///< pieces that a block takes at a time
  TallyView tally;
  SumsView sums;
  Status* status;
};

/// A block holds a tile in shared memory, and a thread walks a piece.
template <int Dims, bool Even>
struct ScoreTiles : Bounds<1024>, BinnedPieces {};

/// A warp holds a strip of a tile in shared memory, and a lane owns a column of it.
struct ScoreColumns : Bounds<32>, BinnedPieces {
  static constexpr int strip = 32;
  static constexpr int at_once = 4;
  /// A strip with two spare rows, and three pairs for each piece of a list.
  static constexpr std::size_t shared_bytes(std::int64_t rows) {
    return (rows + 2) * strip * sizeof(double) + sizeof(Pair) * 3 * (strip + at_once);
  }
};

// kernels/cells.h

/// What is learnt of a field of densities. All bits 0 is the state before any cell is seen.
struct Findings {
  std::uint64_t bad_cells;
  std::uint64_t first_bad_from_end;  ///< the count of cells, less its index
  std::uint64_t greatest_density;    ///< as bits, which rise with the value
  std::uint64_t greatest_attenuation;
  double signature;
};

/// `Given` is one of Refill's kinds.
template <class Given>
struct CheckCells : Bounds<256> {
  Given given;
  CellsView cells;
  bool signs;
  Findings* findings;
};

template <class Given>
struct FillCells : Bounds<256> {
  Given given;
  CellsView cells;
};

/// Copies an array into the order [z][y][x].
struct PackCells : Bounds<256> {
  CellArray<const double> from;
  Index3 shape;
  double* to;
};

struct Survey : Bounds<256> {
  Fillings fillings;
  Change* planes;  ///< all that changes across each: those of x, then y, then z
  Findings* findings;
};

/// One pass of a CubeSurvey.
struct SurveyCubes : Bounds<256> {
  CubeSurvey survey;
  std::int64_t side;
  bool joins;
  Index3 cubes;
};

// kernels/tallies.h

/// Adds private scratch to the step's arrays.
struct MergeScratch : Bounds<256> {
  TallyView tally;
  std::int64_t arrays;
};

/// As MeshTallies has them.
struct TallyArrays {
  TallyShape shape;
  std::int64_t cells;
  double* step;
  double* run;
  double* last;
  bool step_kept;
};

/// Adds a kept step to the run, and clears its arrays for the next.
struct CloseStep : Bounds<256> {
  TallyArrays arrays;
};

/// Writes the mean, or the standard error, of each cell.
struct ReadTally : Bounds<256> {
  TallyArrays arrays;
  int score;
  Period period;
  bool errors;
  double* to;
};

/// Writes the sum of two arrays, which may be either of them.
struct AddArrays : Bounds<256> {
  const double* one;
  const double* other;
  std::int64_t count;
  double* to;
};

struct AddDeposition : Bounds<256> {
  TallyArrays arrays;
  GridView grid;
  CellsView cells;
  CellArray<double> heat;
  double scale;
  Per per;
  int part;
  int score;
  const double* deposits;  ///< to be used in place of the score, or null
};

template <class... Lists>
struct Joined;
template <class... Kernels>
struct Joined<std::variant<Kernels...>> {
  using Type = std::variant<Kernels...>;
};
template <class... First, class... Second, class... Rest>
struct Joined<std::variant<First...>, std::variant<Second...>, Rest...>
    : Joined<std::variant<First..., Second...>, Rest...> {};

template <int Dims, Preset Fixed>
using EventKernels = std::variant<Pass<Dims, Fixed, Stage::find_events>, Pass<Dims, Fixed, Stage::cross_facets>,
                                  Pass<Dims, Fixed, Stage::collide>, Pass<Dims, Fixed, Stage::reach_census>,
                                  Follow<Dims, Fixed>, FollowBlocks<Dims, Fixed>>;

using Kernel = Joined<
    EventKernels<2, Preset::any>, EventKernels<3, Preset::any>, EventKernels<2, Preset::tables>,
    EventKernels<3, Preset::tables>,
    std::variant<Fly<2, Preset::any>, Fly<3, Preset::any>, Fly<2, Preset::evaluated>, Fly<3, Preset::evaluated>,
                 Fly<2, Preset::tables>, Fly<3, Preset::tables>, Fly<2, Preset::miniapp>>,
    std::variant<BinPieces<2>, BinPieces<3>, ScoreTiles<2, false>, ScoreTiles<3, false>, ScoreTiles<3, true>,
                 ScoreColumns>,
    std::variant<StartWave, Collect, ControlPopulation, TotalSums, CheckCells<NewDensity>, CheckCells<NewMaterials>,
                 CheckCells<NewMixture>, FillCells<NewDensity>, FillCells<NewMaterials>, FillCells<NewMixture>,
                 PackCells, Survey, SurveyCubes, MergeScratch, CloseStep, ReadTally, AddArrays, AddDeposition>>::Type;

}  // namespace neutral::core::gpu
