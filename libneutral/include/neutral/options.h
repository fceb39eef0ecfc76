#pragma once

// How a problem is to be solved: the deck's [run] table. What is left unset is chosen by the solver ("auto").

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "neutral/communicator.h"
#include "neutral/particle.h"
#include "neutral/plugin.h"

namespace neutral {

enum class Physics { standard, miniapp };
enum class Layout { aos, soa, aosoa };
enum class TallyMode { atomic, private_scratch };
enum class Rng { philox, threefry, pcg };
enum class Capture { analog, implicit };
enum class Schedule { dynamic, fixed };
enum class Simd { avx512, avx2, scalar };
enum class Parallel { replicated, decomposed };

struct Options {
  // These decide the histories.
  Physics physics = Physics::standard;
  std::int64_t particles = 100'000;  ///< born in each step in which a source is active
  std::int64_t batches = 16;         ///< 1 gives no error bars
  std::uint64_t seed = 0;
  std::optional<Rng> rng{};
  std::optional<Capture> capture{};
  std::optional<std::int64_t> census_particles{};  ///< default: `particles`; 0 turns population control off
  std::optional<double> energy_floor{};            ///< eV; default: the tables' first energy, or 1e-5
  /// Facets and collisions of one particle in one step. Default: 1e10, but 1e7 for a step's first few particles.
  std::optional<std::int64_t> max_events{};

  // These decide only the speed.
  std::string device = "cpu";    ///< "cpu", "cuda" or "cuda:N"
  std::string tracker = "auto";  ///< one of offer().trackers, or a plug-in's name
  std::string lookup = "auto";   ///< one of offer().lookups, or a plug-in's name
  std::optional<Layout> layout{};
  std::optional<std::int64_t> lane_width{};  ///< for Layout::aosoa, which it implies
  std::optional<std::int64_t> block_size{};  ///< for the tracker "blocked", which it implies
  std::optional<TallyMode> tally{};
  Schedule schedule = Schedule::dynamic;
  std::optional<Simd> simd{};
  std::optional<std::int64_t> threads{};  ///< default: OpenMP's

  /// On a GPU: the host's cudaStream_t, which must outlive the solver. All work is then queued on it, behind the
  /// host's. By default the solver has a stream of its own, which is ordered with CUDA's default stream.
  void* stream = nullptr;

  Plugins plugins{};
  /// Sees every event, one history after another. It implies the tracker "histories", on one CPU thread.
  std::function<void(const Observation&)> observer{};

  // These decide how ranks share the work. With the device "cuda", the ranks of a machine take its GPUs in turn.
  std::shared_ptr<Communicator> communicator{};  ///< none for one process
  Parallel parallel = Parallel::replicated;
  std::optional<Block> block{};  ///< decomposed: this rank's cells; default: an even split
};

/// What this build offers on this machine.
struct Offer {
  std::vector<std::string> trackers;
  std::vector<std::string> lookups;
  std::vector<Simd> simd;  ///< the fastest first
  std::vector<std::string> devices;
  std::int64_t threads = 1;
};
Offer offer();

}  // namespace neutral
