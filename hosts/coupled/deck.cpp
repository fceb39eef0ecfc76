#include "coupled/deck.h"

#include <fmt/format.h>

#include <algorithm>

#include "coupled/fluids.h"
#include "diffusion/program/deck.h"
#include "hydro/program/deck.h"
#include "neutral/io/text.h"
#include "xs/evaluated/reactions.h"

namespace neutral::coupled {
namespace {

using io::Node;
using io::Range;

// The keys that transport does not know.
io::Names material_keys() { return {"heat_capacity", "conductivity", "gamma", "p_infinity", "reference"}; }
io::Names region_keys() { return {"temperature", "pressure", "velocity", "heating"}; }

/// A package's table, unless it is switched off.
std::optional<Node> package(io::SimulationDeck& deck, const char* name, const io::Names& keys) {
  const Node table = deck.root().at(name);
  table.allow(keys);
  const auto enabled = table.find("enabled");
  return !enabled || enabled->boolean() ? std::optional(table) : std::nullopt;
}

/// Gives each package a table, and each region its density and temperature. It comes first, since it moves the values
/// that a Node points to.
Node complete(io::SimulationDeck& deck) {
  for (const char* name : {"transport", "hydro", "diffusion"}) {
    if (deck.tree.find(name) == nullptr) deck.tree.put(name, io::placed(io::Value::Members{}, deck.tree.origin));
  }
  replace_pressures(deck.root());
  return deck.root();
}

/// Transport refuses the other keys that it does not know, but could not suggest these.
void take_out(const Node& table, const io::Names& keys) {
  for (const std::string_view key : keys) table.value().erase(key);
  for (const Node& member : table.members()) {
    if (const std::string nearest = io::suggestion(member.name(), keys); !nearest.empty())
      member.fail("unknown key." + nearest);
  }
}

io::Value transport_tree(io::Value tree) {
  for (const char* name : {"transport", "hydro", "diffusion"}) tree.erase(name);
  const Node root(tree);
  root.at("run").value().erase("write_every");
  for (const Node& material : root.at("materials").members()) take_out(material, material_keys());
  for (const Node& region : root.at("regions").items()) take_out(region, region_keys());
  return tree;
}

/// With transport off, its keys may stay in the deck, but nothing else would refuse a stray one.
void refuse_unknown_keys(const Node& materials) {
  io::Names keys = material_keys();
  keys.insert(keys.end(), {"mass_ratio", "scatter", "capture", "components", "one_speed", "nuclides", "elements",
                           "enrichment", "fractions", "temperature", "mixes"});
  for (const Node& material : materials.members()) material.allow(keys);
}

void refuse_motion(const io::Regions& regions) {
  for (const Node& region : regions.nodes()) {
    if (const auto velocity = region.find("velocity")) velocity->fail("has no effect, since hydro is switched off.");
  }
}

/// Fluids come to share cells, which takes a tally for each.
void let_mix(io::Deck& deck, const std::vector<Node>& fluids) {
  for (Material& material : deck.problem.materials) {
    material.mixes =
        std::any_of(fluids.begin(), fluids.end(), [&](const Node& fluid) { return fluid.name() == material.name; });
  }
  const double before = deck.plan.memory_bytes;
  deck.plan = plan(deck.problem, deck.run.options, deck.timing());
  deck.memory_bytes += deck.plan.memory_bytes - before;
}

void refuse_fission(const Problem& problem, const Node& materials) {
  const auto splits = [](const nuclear::Reaction& reaction) {
    return core::evaluated::channel_of(reaction.mt) == core::evaluated::Channel::fission;
  };
  for (const Material& material : problem.materials) {
    const auto* evaluated = std::get_if<Evaluated>(&material.makeup);
    if (evaluated == nullptr) continue;
    for (const Evaluated::Part& part : evaluated->parts) {
      if (std::none_of(part.nuclide->reactions.begin(), part.nuclide->reactions.end(), splits)) continue;
      materials.at(material.name)
          .fail(fmt::format(
              "holds {}, which is fissionable. This program is for source-driven heating, and takes no such material.",
              part.nuclide->name));
    }
  }
}

/// The library names its options as the deck of neutral-diffusion does.
InputError in_diffusion_table(const InputError& error) {
  const bool own = error.key() == "run.tolerance" || error.key() == "run.max_iterations";
  return {own ? "diffusion" + error.key().substr(3) : error.key(), error.reason()};
}

void require_steady_state(const Deck& deck) {
  const Node root = deck.shared.root();
  if (deck.hydro || !deck.diffusion) {
    root.fail("lacks [time]. Only diffusion has a steady state to solve for: it must be on, and hydro off.");
  }
  if (deck.transport && !deck.transport->per_second()) {
    root.at("sources").fail("a run without [time] finds the steady state, so the sources need a rate.");
  }
}

double last_birth(const Problem& problem) {
  double last = 0.0;
  for (const Source& source : problem.sources) {
    const auto* pulse = std::get_if<Pulse>(&source.emission);
    last = std::max(last, pulse != nullptr ? pulse->time : std::get<Rate>(source.emission).stop);
  }
  return last;
}

/// Writes `over` into `tree`, and keeps the rest.
void overlay(io::Value& tree, io::Value& over) {  // NOLINT(misc-no-recursion): as deep as a deck
  const Node node(over);
  if (node.is_table() && Node(tree).is_table()) {
    for (const Node& member : node.members()) {
      io::Value* known = tree.find(member.name());
      overlay(known != nullptr ? *known : tree.put(member.name(), {}), member.value());
    }
  } else if (node.is_list() && Node(tree).is_list()) {
    const std::vector<Node> items = Node(tree).items();
    const std::vector<Node> others = node.items();
    for (std::size_t n = 0; n < items.size(); ++n) overlay(items[n].value(), others.at(n).value());
  } else {
    tree = over;
  }
}

}  // namespace

Deck::Deck(io::SimulationDeck& common) : shared(common), regions(complete(common), common.mesh, common.files) {
  const Node root = shared.root();
  const auto transport_table = package(shared, "transport", {"enabled"});
  const auto hydro_table = package(shared, "hydro", {"enabled", "boundary", "courant", "max_step"});
  const auto diffusion_table = package(shared, "diffusion", {"enabled", "boundary", "tolerance", "max_iterations"});
  if (!transport_table && !hydro_table && !diffusion_table)
    root.fail("switches off all three packages. At least one must be on.");
  if (const auto time = root.find("time")) shared.time = io::read_time(*time);
  io::Names keys = region_keys();
  keys.emplace_back("density");
  regions.allow(keys);
  if (!transport_table) refuse_unknown_keys(root.at("materials"));
  if (!hydro_table) refuse_motion(regions);

  const auto cells = static_cast<double>(shared.mesh.cell_count());
  double host_bytes = cells * (3 * sizeof(double) + io::Regions::bytes_per_cell);
  double device_bytes = 0.0;
  io::Value neutrons = transport_tree(shared.tree);
  if (transport_table) {
    transport = io::read_deck(shared.path, std::move(neutrons), shared.files);
    refuse_fission(transport->problem, root.at("materials"));
    if (hydro_table && regions.materials().size() > 1) let_mix(*transport, regions.materials());
    shared.files = transport->files;
    if (transport->each_step && shared.write_every == 0) shared.write_every = 1;
    host_bytes += transport->memory_bytes;
  }
  if (hydro_table) {
    for (const Node& material : regions.materials()) {
      if (!material.find("gamma"))
        material.fail("lacks the key \"gamma\", which hydro needs. For solids, set hydro.enabled = false.");
    }
    hydro = hydro::read_problem(shared.mesh, regions, hydro_table->find("boundary"), *hydro_table);
    max_hydro_step = hydro::read_max_step(*hydro_table);
    for (const Node& material : regions.materials())
      fluids.push_back(read_fluid(material, diffusion_table.has_value()));
    host_bytes += hydro::start_bytes(*hydro);
    device_bytes += hydro::memory_bytes(*hydro);
  }
  if (diffusion_table) {
    diffusion = diffusion::read_problem(shared.mesh, diffusion_table->find("boundary"));
    diffusion_options = diffusion::read_options(*diffusion_table, shared);
    try {
      device_bytes += diffusion::plan(*diffusion, diffusion_options).memory_bytes;
    } catch (const InputError& error) {
      throw in_diffusion_table(error);
    }
  }
  if (steady()) require_steady_state(*this);
  shared.reserve(host_bytes, device_bytes + cells * Matter::bytes_per_cell(fluids.size()));
  shared.warnings = transport ? transport->warnings : regions.warnings();
}

Coupling Deck::start() const {
  const Mesh& mesh = shared.mesh;
  const fields::Options machine{shared.device, shared.simd, shared.threads};
  Coupling coupling{.matter = Matter(mesh, machine), .max_hydro_step = max_hydro_step};
  Matter& matter = coupling.matter;
  const auto put = [&](const std::vector<double>& values, Matter::Field& field) {
    matter.copy(cell_array(values.data(), mesh), field.cells());
  };
  put(regions.field("heating", Range::finite, 0.0), matter.heating);

  if (hydro) {
    regions.require_filled("With hydro, the fluid must fill the mesh.");
    const std::vector<double> density = regions.field("density", Range::positive);
    const std::vector<std::int32_t> materials = regions.cell_materials();
    std::vector<double> energy = regions.field("temperature", Range::positive);
    for (std::size_t cell = 0; cell < energy.size(); ++cell) {
      const Fluid& fluid = fluids[materials[cell]];
      energy[cell] =
          fluid.heat_capacity * energy[cell] + (fluid.p_infinity + fluid.stored_at(density[cell])) / density[cell];
    }
    hydro::set_state(coupling.hydro.emplace(*hydro, machine), *hydro, regions, density, energy);
    for (std::size_t n = 0; n < fluids.size(); ++n) matter.add_fluid(regions.materials()[n].name(), fluids[n]);
  } else {
    put(diffusion::cell_capacities(regions, steady()), matter.capacity);
    put(diffusion::cell_temperatures(regions, steady()), matter.temperature);
    if (diffusion) put(diffusion::cell_conductivities(regions), matter.conductivity);
  }
  if (diffusion) {
    coupling.diffusion.emplace(*diffusion, diffusion_options);
    if (!hydro) coupling.tell_diffusion();
  }
  if (transport) {
    coupling.transport = io::make_solver(*transport);
    coupling.sources_end = last_birth(transport->problem);
  }
  return coupling;
}

std::string Deck::text(const io::Value& tree) const {
  if (!transport) return io::to_toml(tree);
  io::Deck whole = *transport;
  io::Value settled = std::exchange(whole.tree, tree);
  overlay(whole.tree, settled);
  return io::deck_as_run(whole);
}

}  // namespace neutral::coupled
