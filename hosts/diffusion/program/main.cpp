// The program neutral-diffusion.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "diffusion/program/deck.h"
#include "neutral/io/params.h"
#include "neutral/io/summary_parts.h"

namespace neutral::diffusion {
namespace {

using Members = io::Value::Members;

/// Steps of `dt`, of which the one that would pass `sim_end` is cut short.
io::Value time_table(const io::Node& root) {
  const io::Node dt = root.at("dt");
  const io::Node iterations = root.at("iterations");
  const double end = root.find("sim_end") ? root.at("sim_end").positive() : infinity;
  // What is left over from rounding makes no step.
  const double needed = end / dt.positive() * (1.0 - 1e-12);
  if (static_cast<double>(iterations.count(1)) <= needed || needed > io::max_steps) {
    return Members{{"step", dt.value()}, {"steps", iterations.value()}};
  }
  io::Value::Array edges{0.0};
  for (std::int64_t n = 1; static_cast<double>(n) < needed; ++n)
    edges.emplace_back(static_cast<double>(n) * dt.number());
  edges.emplace_back(end);
  return Members{{"edges", edges}};
}

/// A deck of the mini-app hot.
io::Value translate_params(const std::filesystem::path& path, std::vector<io::Override>& overrides,
                           io::InputFiles& files) {
  const io::ParamsDeck deck(path, {"conductivity", "heat_capacity", "max_inners"},
                            {{"time.step", "dt"}, {"time.steps", "iterations"}}, overrides, files);
  const io::Node& root = deck.root();
  const io::Value capacity = root.at("heat_capacity").value();
  const io::Value conductivity = root.at("conductivity").value();
  const io::Value material = Members{{"heat_capacity", capacity}, {"conductivity", conductivity}};
  io::Value run = Members{{"write_every", std::int64_t{deck.visit_dump() ? 1 : 0}}};
  if (const auto most = root.find("max_inners")) run.put("max_iterations", most->value());
  const io::Value mesh = deck.mesh();
  const io::Value regions = deck.regions_of("solid", {"density", "temperature"});
  const io::Value time = time_table(root);
  return io::placed(Members{{"mesh", mesh},
                            {"materials", Members{{"solid", material}}},
                            {"regions", regions},
                            {"time", time},
                            {"run", run}},
                    root.origin());
}

class Conduction : public io::Simulation {
 public:
  explicit Conduction(io::SimulationDeck& deck)
      : deck_(deck), problem_(read_problem(deck.mesh, deck.root().find("boundary"))), solver_(problem_, read_form()) {
    const io::Regions regions(deck.root(), deck.mesh, deck.files);
    regions.allow({"density", "temperature", "heating"});
    materials_ = regions.materials().size();
    if (io::is_params(deck.path)) regions.require_filled("A .params deck must fill the mesh.");
    solver_.set_heat_capacity(cell_array(cell_capacities(regions, steady()).data(), deck.mesh));
    solver_.set_conductivity(cell_array(cell_conductivities(regions).data(), deck.mesh));
    solver_.set_temperature(cell_array(cell_temperatures(regions, steady()).data(), deck.mesh));
    if (regions.any_has("heating")) {
      solver_.set_source(cell_array(regions.field("heating", io::Range::finite, 0.0).data(), deck.mesh));
    }
    sinks_ = SinkWatch(regions, deck.mesh);
    deck.warnings = regions.warnings();
    start_ = solver_.heat();
  }

  Step step(std::size_t number, const Progress& progress) override {
    const io::TimeSteps& time = deck_.time;
    const StepReport report = solver_.advance(time.length(number, solver_.time()));
    sinks_.check([this](CellArray<double> into) { solver_.get_temperature(into); });
    progress(time.done(number, 1.0));
    iterations_ += report.iterations;
    sum_.source += report.ledger.source;
    for (std::size_t face = 0; face < face_count; ++face) sum_.faces.at(face) += report.ledger.faces.at(face);
    return {
        time.edges[number], number == time.count(), {{"iterations", report.iterations}, {"residual", report.residual}}};
  }

  std::vector<io::CellField> fields() override {
    return {{"temperature", "K", [this](CellArray<double> into) { solver_.get_temperature(into); }}};
  }

  std::vector<io::Figures> results() override {
    const double faces = std::accumulate(sum_.faces.begin(), sum_.faces.end(), 0.0);
    if (steady()) {
      return {{"ledger.energy",
               "Power",
               "W",
               {{"heating", sum_.source}, {"conducted_in", faces}, {"imbalance", sum_.source + faces}}},
              face_figures(problem_, sum_.faces, "W")};
    }
    const double end = solver_.heat();
    return {{"ledger.energy",
             "Energy",
             "J",
             {{"start", start_},
              {"heating", sum_.source},
              {"conducted_in", faces},
              {"end", end},
              {"imbalance", start_ - end + sum_.source + faces}}},
            face_figures(problem_, sum_.faces, "J")};
  }

  [[nodiscard]] Members config() const override {
    const Options& options = solver_.plan().options;
    Members config = io::machine_config(options.device, options.simd, options.threads);
    config.push_back({"tolerance", options.tolerance});
    config.push_back({"max_iterations", options.max_iterations});
    return config;
  }

  [[nodiscard]] std::string problem_text() const override {
    return io::counted(materials_, "material") + ", " + (steady() ? "the steady state" : io::steps_text(deck_.time));
  }

  std::string add_to_summary(io::Value& summary) const override {
    summary.put("iterations", iterations_);
    summary.put("per_second", steady());
    return io::summary_line("Solver", io::counted(iterations_, "iteration"));
  }

 private:
  [[nodiscard]] bool steady() const { return deck_.time.edges.back() == infinity; }

  /// What must be known before the solver takes its memory.
  Options read_form() {
    const io::Node root = deck_.root();
    for (const io::Node& material : root.at("materials").members()) material.allow({"heat_capacity", "conductivity"});
    if (const auto time = root.find("time")) deck_.time = io::read_time(*time);
    Options options = read_options(root.at("run"), deck_);
    constexpr double bytes_per_cell = 3 * sizeof(double) + io::Regions::bytes_per_cell;
    deck_.reserve(bytes_per_cell * static_cast<double>(deck_.mesh.cell_count()), plan(problem_, options).memory_bytes);
    return options;
  }

  io::SimulationDeck& deck_;
  Problem problem_;
  Solver solver_;
  SinkWatch sinks_;
  std::size_t materials_ = 0;
  double start_ = 0.0;
  Ledger sum_;
  std::int64_t iterations_ = 0;
};

}  // namespace
}  // namespace neutral::diffusion

int main(int argc, char** argv) {
  using namespace neutral;
  return io::run_simulation(
      {.name = "neutral-diffusion",
       .about = "Implicit heat conduction on a rectilinear mesh. Decks are TOML or .params.",
       .sections = {"boundary", "materials", "regions", "time"},
       .options = {{"tolerance", "X", "The relative residual at which a solve stops (default: 1e-9)"},
                   {"max_iterations", "N", "A solve that needs more fails the run (default: 2000)"}},
       .translate_params = diffusion::translate_params,
       .set_up = [](io::SimulationDeck& deck) -> std::unique_ptr<io::Simulation> {
         return std::make_unique<diffusion::Conduction>(deck);
       }},
      argc, argv);
}
