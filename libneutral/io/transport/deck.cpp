#include "neutral/io/deck.h"

#include <fmt/format.h>

#include <algorithm>

#include "neutral/io/deck_tree.h"
#include "neutral/io/empty_regions.h"
#include "neutral/io/memory.h"
#include "neutral/io/params.h"
#include "neutral/io/text.h"
#include "neutral/limits.h"
#include "sections.h"
#include "source/sources.h"

namespace neutral::io {
namespace {

constexpr auto sections =
    std::to_array<std::string_view>({"mesh", "boundary", "materials", "regions", "sources", "time", "tallies", "run"});

/// Takes out the overrides that name entries of a .params deck.
Value read_tree(const std::filesystem::path& path, std::vector<Override>& overrides, InputFiles& files) {
  files.add(path);
  return is_params(path) ? translate_params(path, overrides, files) : read_toml(path);
}

Value overridden(Value tree, const std::vector<Override>& overrides) {
  apply_overrides(tree, overrides, option_names(), {sections.begin(), sections.end()});
  return tree;
}

Plan plan_of(const Deck& deck) {
  try {
    return plan(deck.problem, deck.run.options, deck.timing());
  } catch (const InputError&) {
    if (!deck.hosted) throw;
    // A host needs no [time] to take steps, so its sources need not suit a steady solve.
    return plan(deck.problem, deck.run.options, Timing::stepped);
  }
}

/// Such a run would give nothing but zeros.
void require_emission(const Node& sources, const Deck& deck) {
  const double end = deck.time.edges.back();
  const auto emits = [&](const Source& source) { return core::emits(source, 0.0, end); };
  if (std::none_of(deck.problem.sources.begin(), deck.problem.sources.end(), emits)) {
    sources.fail(fmt::format("none emits a neutron during the run, which is [0, {:g}) s. At least one must.", end));
  }
}

/// Sets the estimate, and refuses a deck that cannot fit.
void estimate_memory(Deck& deck) {
  constexpr double program_bytes = 30e6;
  constexpr double bytes_per_step = 10e3;  // its report, in the summary's tree and text
  const Options& settled = deck.plan.options;
  const Ranks ranks = deck.ranks();
  const bool errors = deck.has_cell_errors();
  // One score at a time is fetched for writing, and the first rank takes one block of it at a time from the others.
  const auto cell_arrays = static_cast<double>(deck.cell_files.size() + (errors ? 2 : 1) + (settled.block ? 1 : 0));
  const auto cells = static_cast<double>(deck.problem.mesh.cell_count());
  const auto own_cells =
      settled.block ? static_cast<double>(mesh_of(deck.problem.mesh, *settled.block).cell_count()) : cells;
  // A checkpoint, which is about half a solver, passes through memory. A restart maps its file as well.
  const double solvers = deck.run.restart ? 2.0 : (deck.run.checkpoint ? 1.5 : 1.0);
  deck.memory_bytes = solvers * deck.plan.memory_bytes + program_bytes + table_bytes(deck.problem) +
                      cell_arrays * own_cells * sizeof(double) +
                      static_cast<double>(deck.time.count()) * bytes_per_step;

  const std::string advice = fmt::format(
      "It has {:g} cells and {:g} particles: use fewer{}{}.", cells, static_cast<double>(deck.plan.options.particles),
      ranks.size() > 1 && !settled.block ? ", or --parallel decomposed, which gives each rank a part of the mesh" : "",
      errors ? ", or set tallies.cell_errors = false, which keeps one mesh in place of one for each batch" : "");
  const bool particles_dominate = deck.timing() == Timing::stepped && deck.plan.options.particles > 10 * cells;
  const char* const key = particles_dominate ? "run.particles" : "mesh";
  require_memory(deck.memory_bytes, follow(deck.tree, key).value->origin, key, advice, ranks.size_on_node());
  if (const auto& device = deck.plan.device; device && device->memory_bytes > device->memory_limit_bytes) {
    throw BadInput(
        follow(deck.tree, key).value->origin, key,
        fmt::format("needs an estimated {} of memory on the {}, which has {}. {}", format_bytes(device->memory_bytes),
                    device->name, format_bytes(device->memory_limit_bytes), advice));
  }
}

void check_checkpoints(const Node& run, Deck& deck) {
  if (deck.hosted && (deck.run.checkpoint || deck.run.restart)) {
    run.at(deck.run.restart ? "restart" : "checkpoint")
        .fail("is for the program's own runs. A host calls write_checkpoint and read_checkpoint.");
  }
  if (deck.run.checkpoint_interval && !run.find("checkpoint")) {
    run.at("checkpoint_interval").fail("has no effect without `checkpoint`, which names the file.");
  }
  // One command line then serves a job's first start and every later one.
  if (std::error_code error; deck.run.checkpoint && deck.run.restart &&
                             deck.run.checkpoint->path == deck.run.restart->path &&
                             !std::filesystem::exists(deck.run.restart->path, error)) {
    deck.warnings.push_back(placed_message(deck.run.restart->origin, "run.restart",
                                           "that checkpoint is not there yet, so the run starts from the beginning."));
    deck.run.restart.reset();
  }
  if (deck.run.checkpoint && deck.time.count() == 1) {
    deck.warnings.push_back(
        placed_message(deck.run.checkpoint->origin, "run.checkpoint",
                       "is written between steps, so this run of one step has none until its end."));
  }
}

Deck read_own_deck(const std::filesystem::path& path, Value tree, InputFiles files, const Caller& caller,
                   const std::vector<Override>& overrides) {
  Deck deck;
  deck.path = path;
  deck.hosted = caller.hosted;
  deck.tree = overridden(std::move(tree), overrides);
  deck.files = std::move(files);
  const Node root(deck.tree);
  root.allow({sections.begin(), sections.end()});
  deck.run = read_run(root.at("run"), caller.options);
  deck.problem.mesh = read_bounded_mesh(root);
  read_materials(root, deck);
  if (const auto regions = root.find("regions")) read_regions(*regions, deck);
  if (!deck.hosted || root.find("sources")) read_sources(root.at("sources"), deck);
  if (const auto time = root.find("time")) deck.time = read_time(*time);
  if (const auto tallies = root.find("tallies")) read_tallies(*tallies, deck);
  try {
    deck.plan = plan_of(deck);
    // Resampled tables can be large, so they are made only for a deck that is otherwise sound.
    if (deck.run.table_points) {
      resample_tables(root.at("run").at("table_points"), deck.problem);
      deck.plan = plan_of(deck);
    }
  } catch (const InputError& error) {
    throw locate(deck, error);
  }
  if (!deck.hosted) require_emission(root.at("sources"), deck);
  estimate_memory(deck);
  if (const auto regions = root.find("regions")) {
    std::vector<Shape> shapes;
    for (const Region& region : deck.problem.regions) shapes.push_back(region.shape);
    deck.warnings = empty_region_warnings(*regions, shapes, deck.problem.mesh);
  }
  check_checkpoints(root.at("run"), deck);
  return deck;
}

}  // namespace

bool Deck::per_second() const {
  const auto has_rate = [](const Source& source) { return std::holds_alternative<Rate>(source.emission); };
  return timing() == Timing::steady && std::any_of(problem.sources.begin(), problem.sources.end(), has_rate);
}

Extents Deck::extents() const { return extents_of(problem.mesh); }

Deck read_deck(const std::filesystem::path& path, const std::vector<Override>& overrides, const Caller& caller) {
  InputFiles files;
  std::vector<Override> left = overrides;
  Value tree;
  Ranks(caller.options).together([&] { tree = read_tree(path, left, files); });
  return read_deck(path, std::move(tree), std::move(files), caller, left);
}

Deck read_deck(const std::filesystem::path& path, Value tree, InputFiles files, const Caller& caller,
               const std::vector<Override>& overrides) {
  const Ranks ranks(caller.options);
  Deck deck;
  ranks.together([&] { deck = read_own_deck(path, std::move(tree), std::move(files), caller, overrides); });
  deck.memory_bytes = ranks.max(deck.memory_bytes);
  return deck;
}

RunSettings read_run_settings(const std::filesystem::path& path, const std::vector<Override>& overrides) {
  InputFiles files;
  std::vector<Override> left = overrides;
  Value tree = read_tree(path, left, files);
  tree = overridden(std::move(tree), left);
  return read_run(Node(tree).at("run"));
}

BadInput locate(const Deck& deck, const InputError& error) {
  Value tree = deck.tree;
  std::string key = error.key();
  const auto respell = [&](std::string_view solvers, std::string_view decks) {
    const std::string_view rest = follow(tree, key).rest;
    if (rest.starts_with(solvers)) key.replace(key.size() - rest.size(), solvers.size(), decks);
  };
  respell("components.0.", "");
  if (follow(tree, key).value->find("point") != nullptr) {
    respell("lower", "point");
    respell("upper", "point");
  }
  return {follow(tree, key).value->origin, key, error.reason()};
}

}  // namespace neutral::io
