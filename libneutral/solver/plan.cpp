// Settles what is left to "auto". No choice depends on a timing, the number of threads or the free memory.

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <thread>

#include "algorithms/trackers.h"
#include "bank/population.h"
#include "neutral/limits.h"
#include "neutral/names.h"
#include "parallel/blocks.h"
#include "simd/dispatch.h"
#include "solver/backend.h"
#include "solver/devices.h"
#include "solver/require.h"
#include "solver/validate.h"
#include "source/cell_births.h"
#include "support/float_environment.h"
#include "tally/scoring.h"
#include "tally/shared_mesh.h"
#include "xs/materials.h"

namespace neutral {
namespace core {
namespace {

/// `name` must be built in or a plug-in's, and no plug-in may hide one that is built in.
template <class Plugged>
void require_known(const std::string& key, const std::string& name, std::vector<std::string> known,
                   const std::map<std::string, Plugged>& plugged) {
  known.emplace_back("auto");
  for (const auto& [added, callable] : plugged) {
    if (std::ranges::count(known, added) > 0 || !callable) {
      throw InputError(
          key, fmt::format("the plug-in '{}' is empty or has a built-in name. It needs a name of its own.", added));
    }
    known.push_back(added);
  }
  if (std::ranges::count(known, name) == 0) {
    throw InputError(key, fmt::format("is '{}'. It must be one of: {}.", name, fmt::join(known, ", ")));
  }
}

void settle_physics(const Problem& problem, Options& options) {
  require_count("run.batches", options.batches, 1, limits::batches);
  require_count("run.particles", options.particles, 1, limits::particles);
  if (options.particles < options.batches) {
    throw InputError("run.particles", fmt::format("is {}, fewer than the {} batches. Each batch needs a particle.",
                                                  options.particles, options.batches));
  }
  require_count("run.max_events", options.max_events.value_or(1), 1, limits::particles);
  if (options.physics == Physics::miniapp) {
    validate_for_miniapp(problem);
    const auto refuse = [](const std::string& key, bool given, std::string_view why) {
      if (given) throw InputError(key, fmt::format("does not apply to the mini-app model, which {}.", why));
    };
    refuse("run.capture", options.capture == Capture::analog, "has its own implicit capture");
    refuse("run.census_particles", options.census_particles > 0, "plays no weight games");
    refuse("run.energy_floor", options.energy_floor.has_value(), "ends particles below 1 eV");
    options.capture = Capture::implicit;
    options.census_particles = options.census_particles.value_or(0);
    options.rng = options.rng.value_or(Rng::threefry);
  } else {
    options.capture = options.capture.value_or(Capture::implicit);
    options.census_particles = options.census_particles.value_or(options.particles);
    options.rng = options.rng.value_or(Rng::philox);
    options.energy_floor = options.energy_floor.value_or(data_range(problem).default_floor());
    require_positive("run.energy_floor", *options.energy_floor);
  }
  require_count("run.census_particles", *options.census_particles, 0, limits::particles);
}

void settle_tracker(Options& options) {
  require_known("run.tracker", options.tracker, tracker_names(), options.plugins.trackers);
  if (options.tracker == "auto")
    options.tracker = options.observer ? "histories" : (options.block_size ? "blocked" : "tiled");
  if (options.observer && options.tracker != "histories") {
    throw InputError("run.tracker", fmt::format("is '{}', but only 'histories' takes an observer.", options.tracker));
  }
  if (options.tracker == "blocked") {
    options.block_size = options.block_size.value_or(options.device == "cpu" ? 64 : 128);
    require_count("run.block_size", *options.block_size, 1, limits::particles);
  } else if (options.block_size) {
    throw InputError("run.block_size",
                     fmt::format("is {}, but only the tracker 'blocked' has blocks, and this is '{}'.",
                                 *options.block_size, options.tracker));
  }
}

/// Scratch that holds the whole mesh spares nearly every atomic add. On a larger mesh it only stands in their way.
/// The reference tracker stays plain.
void settle_tally(const Problem& problem, Options& options) {
  const bool fits = problem.mesh.cell_count() * TallyShape::of(problem, options).scores <= SharedMesh::most_scratch;
  const bool scratch =
      options.tracker == "tiled" || (options.device == "cpu" && options.tracker != "histories" && fits);
  options.tally = options.tally.value_or(scratch ? TallyMode::private_scratch : TallyMode::atomic);
}

void settle_layout(Options& options) {
  if (!options.layout) {
    const bool one_by_one = options.tracker == "histories" && options.device == "cpu";
    options.layout = options.lane_width ? Layout::aosoa : (one_by_one ? Layout::aos : Layout::soa);
  }
  if (options.layout == Layout::aosoa) {
    options.lane_width = options.lane_width.value_or(options.device == "cpu" ? 8 : 32);
    require_count("run.lane_width", *options.lane_width, 1, limits::lane_width);
  } else if (options.lane_width) {
    throw InputError("run.lane_width",
                     fmt::format("is {}, but only the layout 'aosoa' has a lane width, and this is '{}'.",
                                 *options.lane_width, name(*options.layout)));
  }
}

void settle_block(const Mesh& mesh, Options& options) {
  if (options.parallel == Parallel::replicated) {
    if (!options.block) return;
    throw InputError("run.block", "is given, but run.parallel is 'replicated', where each rank has the whole mesh.");
  }
  if (options.observer) throw InputError("run.parallel", "is 'decomposed', but an observer needs whole histories.");
  const Ranks ranks(options.communicator);
  Block block = options.block ? *options.block : even_block(mesh.shape(), ranks.rank(), ranks.size());
  if (mesh.dimensions() == 2) {
    block.lower[2] = 0;
    block.upper[2] = 1;
  }
  options.block = block;
}

/// Ranks that are not bound to cores of their own would each take them all.
std::int64_t default_threads(const Options& options) {
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  const int ranks = options.communicator ? options.communicator->size_on_node() : 1;
  return ranks == 1 ? omp_get_max_threads() : std::clamp(cores / ranks, 1, omp_get_max_threads());
}

void settle_machine(Options& options) {
  settle_device(options);
  const std::vector<Simd> simd = usable_simd();
  options.simd = options.simd.value_or(simd.front());
  if (std::ranges::count(simd, *options.simd) == 0) {
    throw InputError("run.simd", fmt::format("is '{}', which this CPU lacks. The widest that it has is '{}'.",
                                             name(*options.simd), name(simd.front())));
  }
  options.threads = options.observer ? 1 : options.threads.value_or(default_threads(options));
  require_count("run.threads", *options.threads, 1, limits::threads);
}

}  // namespace
}  // namespace core

Offer offer() {
  return {core::tracker_names(), core::lookup_names(), core::usable_simd(), core::device_names(),
          omp_get_max_threads()};
}

Plan plan(const Problem& problem, const Options& options, Timing timing) {
  const core::DefaultFloatEnvironment environment;
  core::validate_problem(problem);
  if (timing == Timing::steady) core::validate_for_steady(problem.sources);
  Plan result{options, 0.0, {}};
  Options& settled = result.options;
  core::settle_physics(problem, settled);
  core::settle_machine(settled);
  core::settle_tracker(settled);
  core::settle_block(problem.mesh, settled);
  const core::OwnProblem of_rank(problem, settled);
  const Problem& own = of_rank.get();
  core::settle_tally(own, settled);
  core::settle_layout(settled);
  core::require_known("run.lookup", settled.lookup, core::lookup_names(), settled.plugins.lookups);
  if (settled.lookup == "auto") settled.lookup = "hash";
  result.spectrum_cut = core::validate_spectra(problem, settled);
  result.memory_bytes = core::materials_bytes(problem, settled) + core::zones_bytes(own, settled);
  result.memory_bytes += core::shaped_sources_bytes(own, settled);
  // Particles on their way to other ranks: as a tracker leaves them, as they are sent, and as they arrive.
  if (own.mesh.cell_count() < problem.mesh.cell_count()) {
    result.memory_bytes +=
        3.0 * sizeof(core::Migrant) * static_cast<double>(std::min<std::int64_t>(core::held_by_rank(settled), 1 << 18));
  }
  if (settled.device == "cpu") {
    result.memory_bytes += core::cpu_backend_bytes(own, settled, timing);
  } else {
    // Cells are painted on the host, and the CUDA runtime has memory of its own there.
    result.memory_bytes += core::cells_bytes(own) + 2e8;
    result.device = core::plan_device(own, settled, timing);
  }
  return result;
}

}  // namespace neutral
