#include "solver/state.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace neutral::core {
namespace {

constexpr const char* differs_by_rank =
    "the values by cell differ from rank to rank. Replicated ranks must each give those of the whole mesh; to give "
    "only "
    "a block's, make run.parallel 'decomposed'. Nothing was changed.";

std::string shape_key(std::size_t source) { return fmt::format("sources.{}.shape", source); }

SourceShapes make_shapes(const std::vector<Source>& sources, const Setup& setup) {
  const Mesh& mesh = setup.axes.mesh();
  SourceShapes shapes;
  for (std::size_t n = 0; n < sources.size(); ++n) {
    if (!sources[n].shape) continue;
    const CellValues values = sources[n].shape.value_or(nullptr);
    if (!values) {
      shapes[n] = {Buffer<double>(mesh.cell_count())};
      continue;
    }
    require_cells(shape_key(n), values->size(), mesh);
    shapes[n] = make_shape(shape_key(n), cell_array(values->data(), mesh), Per::cell, setup.axes, nullptr, setup.team);
  }
  return shapes;
}

void require_same_on_all(const Ranks& ranks, const Fingerprint& fingerprint, const Options& options) {
  const auto require = [&](std::string_view key, double value) {
    if (!ranks.same(value))
      throw InputError(std::string(key), "differs from rank to rank. All ranks must give the same.");
  };
  for (std::size_t part = 0; part < fingerprint.size(); ++part) {
    require(fingerprint_parts[part], static_cast<double>(fingerprint[part] >> 11));
  }
  require("run.parallel", static_cast<int>(options.parallel));
  require("run.particles", static_cast<double>(options.particles));
  require("run.census_particles", static_cast<double>(options.census_particles.value_or(0)));
  require("run.max_events", static_cast<double>(options.max_events.value_or(0)));
}

}  // namespace

SolverState::SolverState(const Problem& problem, const Options& options, Ranks& all) : ranks(all), post(ranks) {
  Options settled = plan(problem, options, Timing::stepped).options;
  if (settled.block) {
    all.describe(
        fmt::format(", whose cell (0, 0, 0) is ({}) in the whole mesh", fmt::join(settled.block->lower, ", ")));
  }
  ranks = all;
  if (settled.parallel == Parallel::decomposed) blocks = all;
  const OwnProblem own(problem, settled);
  setup = std::make_unique<Setup>(problem.mesh, own.get(), std::move(settled));
  Cells cells = paint_regions(own.get(), setup->materials.numbering(), setup->team);
  zone_volumes = setup->scoring.zone_volumes(setup->axes, cells.view);
  if (setup->shares.ranks > 1) {
    painted = signature_of(NewDensity{cell_array(cells.density.data(), own.get().mesh)}, cells.view, setup->team);
  }
  shapes = make_shapes(problem.sources, *setup);
  backend = setup->options.device == "cpu"
                ? make_cpu_backend(*setup, std::move(cells))
                : make_cuda_backend(*setup, cells, problem.sources.empty() ? Box{} : problem.sources.front().box);
  fingerprint = fingerprint_of(problem, setup->options);
  for (const Material* material : mixing_materials(problem)) mixing_names.push_back(material->name);
  sources = problem.sources;
  source_range = core::source_range(problem, setup->options);
  now.last_step.resize(setup->options.batches);
  now.run = now.last_step;
  now.last_zones.resize(setup->options.batches * setup->scoring.bins());
  now.run_zones = now.last_zones;
}

void SolverState::join(const Problem& problem) {
  require_same_on_all(ranks, fingerprint, setup->options);
  require_same_cells("regions", painted);
  if (setup->options.parallel == Parallel::decomposed) {
    const std::vector<double> corners = gather_corners(setup->axes.block(), ranks);
    ranks.together([&] { owners = std::make_unique<Owners>(problem.mesh.shape(), corners, ranks.rank()); });
  }
  blocks.sum(zone_volumes);
  zones_measured = true;
  setup->scoring.require_zones_filled(zone_volumes, problem.regions.empty() || !mixing_names.empty());
  for (auto& [source, shape] : shapes) {
    std::string key;
    ranks.together([&key, number = source] { key = shape_key(number); });
    add_up(key, shape);
    const bool given = std::exchange(sources[source].shape, CellValues()) != CellValues();
    if (ranks.sum(given && shape.sum == 0.0 ? 1.0 : 0.0) > 0.0) {
      throw InputError(key, "is 0 in every cell. At least one must be > 0.");
    }
  }
}

void SolverState::add_up(const std::string& key, SourceShape& shape) const {
  core::add_up(shape, setup->axes, setup->team, blocks);
  if (!ranks.same(shape.sum)) throw InputError(key, differs_by_rank);
  if (shape.sum > limits::magnitude) {
    throw InputError(key, fmt::format("the cells' strengths add up to more than the limit, {}.", limits::magnitude));
  }
}

void SolverState::require_same_cells(const std::string& key, double signature) const {
  if (setup->shares.ranks == 1) return;
  std::array bounds{signature, -signature};
  ranks.max(bounds);
  if (bounds[0] + bounds[1] > 1e-9 * bounds[0]) throw InputError(key, differs_by_rank);
}

int SolverState::part_of(const std::string& key, std::string_view material) const {
  const auto found = std::ranges::find(mixing_names, material);
  if (found != mixing_names.end()) return static_cast<int>(found - mixing_names.begin());
  throw InputError(key,
                   fmt::format("is '{}'. It must be a material whose `mixes` is set in the problem: {}{}.", material,
                               fmt::join(mixing_names, ", "), mixing_names.empty() ? "there are none" : ""));
}

void SolverState::measure_zones() {
  if (zones_measured) return;
  ranks.together([&] {
    backend->read_cells(
        [&](const CellsView& cells) { zone_volumes = setup->scoring.zone_volumes(setup->axes, cells); });
  });
  blocks.sum(zone_volumes);
  zones_measured = true;
}

}  // namespace neutral::core
