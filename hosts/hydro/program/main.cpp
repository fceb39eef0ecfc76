// The program neutral-hydro.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hydro/program/deck.h"
#include "neutral/io/params.h"
#include "neutral/io/summary_parts.h"

namespace neutral::hydro {
namespace {

using Members = io::Value::Members;

/// A deck of the mini-app flow. Its `dt` is only a guess at the first step, which needs none here.
io::Value translate_params(const std::filesystem::path& path, std::vector<io::Override>& overrides,
                           io::InputFiles& files) {
  const io::ParamsDeck deck(path, {}, {{"time.cycles", "iterations"}, {"time.end", "sim_end"}}, overrides, files);
  const io::Node& root = deck.root();
  if (const auto dt = root.find("dt")) io::read_in(*dt, io::Range::positive);
  io::Value time = Members{{"cycles", root.at("iterations").value()}};
  if (const auto end = root.find("sim_end")) time.put("end", end->value());
  io::Value run = Members{{"write_every", std::int64_t{deck.visit_dump() ? 1 : 0}}};
  if (const auto most = root.find("max_dt")) run.put("max_step", most->value());
  const io::Value mesh = deck.mesh();
  const io::Value regions = deck.regions_of("gas", {"density", "energy"});
  return io::placed(Members{{"mesh", mesh},
                            {"materials", Members{{"gas", Members{{"gamma", 1.4}}}}},
                            {"regions", regions},
                            {"time", time},
                            {"run", run}},
                    root.origin());
}

/// Internal, in J/kg, from the energy or the pressure that each region gives.
std::vector<double> read_energy(const io::Regions& regions, const Problem& problem,
                                const std::vector<double>& density) {
  for (const io::Node& region : regions.nodes()) {
    region.exclude({"energy"}, {"pressure"});
    if (!region.find("energy") && !region.find("pressure")) region.fail(R"(lacks the key "energy" or "pressure".)");
  }
  std::vector<double> energy = regions.field("energy", io::Range::positive, 0.0);
  if (!regions.any_has("pressure")) return energy;
  const std::vector<double> pressure = regions.field("pressure", io::Range::finite, 0.0);
  const std::vector<std::int32_t> materials = regions.cell_materials();
  for (std::size_t cell = 0; cell < energy.size(); ++cell) {
    const auto [gamma, p_infinity] = problem.materials[materials[cell]];
    if (energy[cell] == 0.0) energy[cell] = (pressure[cell] + gamma * p_infinity) / ((gamma - 1.0) * density[cell]);
  }
  return energy;
}

class Flow : public io::Simulation {
 public:
  explicit Flow(io::SimulationDeck& deck)
      : deck_(deck),
        regions_(deck.root(), deck.mesh, deck.files),
        problem_(read_form()),
        solver_(problem_, {deck.device, deck.simd, deck.threads}) {
    regions_.require_filled("The fluid must fill the mesh.");
    const std::vector<double> density = regions_.field("density", io::Range::positive);
    set_state(solver_, problem_, regions_, density, read_energy(regions_, problem_, density));
    if (regions_.any_has("heating")) {
      solver_.set_energy_source(cell_array(regions_.field("heating", io::Range::finite, 0.0).data(), deck.mesh));
    }
    deck.warnings = regions_.warnings();
    start_ = solver_.totals();
  }

  Step step(std::size_t number, const Progress& progress) override {
    const io::TimeSteps& time = deck_.time;
    const double now = solver_.time();
    const double dt = by_cycles_ ? end_ - now : time.length(number, now);
    const auto monitor = [&](const Report& so_far) {
      const double cycles = static_cast<double>(sum_.cycles + so_far.cycles) / static_cast<double>(cycles_);
      progress(by_cycles_ ? std::max(cycles, (now + so_far.elapsed) / end_) : time.done(number, so_far.elapsed / dt));
      return true;
    };
    const Report report = solver_.advance(dt, {std::min(step_cycles_, cycles_ - sum_.cycles), max_step_, monitor});
    sum_.cycles += report.cycles;
    sum_.source_energy += report.source_energy;
    sum_.mass_out += report.mass_out;
    sum_.energy_out += report.energy_out;
    const Members summary{{"cycles", report.cycles}, {"repeated_cycles", report.repeated_cycles}};
    if (!by_cycles_) return {time.edges[number], number == time.count(), summary};
    const bool at_end = report.elapsed == dt || solver_.time() >= end_;
    return {at_end ? end_ : solver_.time(), at_end || sum_.cycles == cycles_, summary};
  }

  std::vector<io::CellField> fields() override { return fields_of(solver_, deck_.mesh, regions_); }

  std::vector<io::Figures> results() override {
    const Totals end = solver_.totals();
    const double start_energy = start_.internal_energy + start_.kinetic_energy;
    const double end_energy = end.internal_energy + end.kinetic_energy;
    io::Figures momentum{"momentum", "Momentum at the end", "kg m/s", {}};
    for (int axis = 0; axis < deck_.mesh.dimensions(); ++axis) {
      momentum.values.emplace_back(std::string(1, "xyz"[axis]), end.momentum.at(axis));
    }
    return {{"ledger.mass",
             "Mass",
             "kg",
             {{"start", start_.mass},
              {"flowed_out", sum_.mass_out},
              {"end", end.mass},
              {"imbalance", start_.mass - sum_.mass_out - end.mass}}},
            {"ledger.energy",
             "Energy",
             "J",
             {{"start", start_energy},
              {"heating", sum_.source_energy},
              {"flowed_out", sum_.energy_out},
              {"end", end_energy},
              {"kinetic_at_end", end.kinetic_energy},
              {"imbalance", start_energy - end_energy + sum_.source_energy - sum_.energy_out}}},
            momentum};
  }

  [[nodiscard]] Members config() const override {
    const Options& options = solver_.options();
    Members config = io::machine_config(options.device, options.simd, options.threads);
    config.push_back({"courant", problem_.courant});
    config.push_back({"max_step", std::isfinite(max_step_) ? io::Value(max_step_) : io::Value()});
    return config;
  }

  [[nodiscard]] std::string problem_text() const override {
    const std::string materials = io::counted(problem_.materials.size(), "material") + ", ";
    if (!by_cycles_) return materials + io::steps_text(deck_.time);
    if (cycles_ == unlimited) return materials + fmt::format("to {:g} s", end_);
    return materials + io::counted(cycles_, "cycle") + (std::isfinite(end_) ? fmt::format(" or to {:g} s", end_) : "");
  }

  std::string add_to_summary(io::Value& summary) const override {
    summary.put("cycles", sum_.cycles);
    return io::summary_line("Cycles", fmt::format("{}, to {:g} s", sum_.cycles, solver_.time()));
  }

 private:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  /// All that needs no memory for each cell.
  Problem read_form() {
    const io::Node root = deck_.root();
    regions_.allow({"density", "energy", "pressure", "velocity", "heating"});
    for (const io::Node& material : root.at("materials").members()) material.allow({"gamma", "p_infinity"});
    read_time(root.at("time"));
    max_step_ = read_max_step(root.at("run"));
    Problem problem = read_problem(deck_.mesh, regions_, root.find("boundary"), root.at("run"));
    deck_.reserve(start_bytes(problem), memory_bytes(problem));
    return problem;
  }

  void read_time(const io::Node& time) {
    time.allow({"end", "cycles", "step", "steps", "edges"});
    time.exclude({"end", "cycles"}, {"step", "steps", "edges"});
    by_cycles_ = time.find("end") || time.find("cycles");
    if (!by_cycles_) {
      deck_.time = io::read_time(time);
      return;
    }
    if (const auto end = time.find("end")) end_ = io::read_in(*end, io::Range::positive);
    if (const auto cycles = time.find("cycles")) cycles_ = cycles->count(1);
    // A step is then the cycles from one writing of the fields to the next.
    if (deck_.write_every > 0) step_cycles_ = std::exchange(deck_.write_every, 1);
    deck_.time.edges = {0.0};
  }

  io::SimulationDeck& deck_;
  io::Regions regions_;
  bool by_cycles_ = false;
  double end_ = infinity;
  std::int64_t cycles_ = unlimited;
  std::int64_t step_cycles_ = unlimited;
  double max_step_ = infinity;
  Problem problem_;
  Solver solver_;
  Totals start_;
  Report sum_;
};

}  // namespace
}  // namespace neutral::hydro

int main(int argc, char** argv) {
  using namespace neutral;
  return io::run_simulation(
      {.name = "neutral-hydro",
       .about = "Compressible flow of gases and liquids on a rectilinear mesh. Decks are TOML or .params.",
       .sections = {"boundary", "materials", "regions", "time"},
       .options = {{"courant", "X", "The share of a cell that the fastest wave crosses in a cycle (default: 0.8)"},
                   {"max_step", "SECONDS", "The longest cycle (default: no limit)"}},
       .translate_params = hydro::translate_params,
       .set_up = [](io::SimulationDeck& deck) -> std::unique_ptr<io::Simulation> {
         return std::make_unique<hydro::Flow>(deck);
       }},
      argc, argv);
}
