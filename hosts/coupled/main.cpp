// The program neutral-coupled: its ledger, and what it reports.

#include <fmt/format.h>

#include <numeric>

#include "coupled/deck.h"
#include "diffusion/program/deck.h"
#include "hydro/program/deck.h"
#include "neutral/io/summary.h"
#include "neutral/io/text.h"

namespace neutral::coupled {
namespace {

using Members = io::Value::Members;

class Run : public io::Simulation {
 public:
  explicit Run(io::SimulationDeck& shared)
      : deck_(shared),
        coupling_(deck_.start()),
        sinks_(deck_.regions, shared.mesh),
        start_(coupling_.energy()),
        heating_power_(coupling_.matter.total_heating()) {}

  Step step(std::size_t number, const Progress& progress) override {
    const io::TimeSteps& time = deck_.shared.time;
    const double dt = time.length(number, coupling_.transport ? coupling_.transport->time() : time.edges[number - 1]);
    const Report report = coupling_.advance(dt, [&](double share) { progress(time.done(number, share)); });
    sinks_.check([this](CellArray<double> into) {
      coupling_.fetch_temperature();
      coupling_.matter.copy(coupling_.matter.temperature.cells(), into);
    });
    count(report, dt);
    return {time.edges[number],
            number == time.count(),
            {{"deposited", joules_per_ev * report.transport.totals.energy_deposition.mean},
             {"alive", report.transport.alive},
             {"cycles", report.hydro.cycles},
             {"iterations", report.diffusion.iterations}}};
  }

  std::vector<io::CellField> fields() override {
    std::vector<io::CellField> fields;
    if (coupling_.hydro) fields = hydro::fields_of(*coupling_.hydro, deck_.shared.mesh, deck_.regions);
    coupling_.fetch_temperature();
    const Matter& matter = coupling_.matter;
    fields.push_back(
        {"temperature", "K", [&matter](CellArray<double> into) { matter.copy(matter.temperature.cells(), into); }});
    fields.push_back(
        {"heating", "W/m^3", [&matter](CellArray<double> into) { matter.copy(matter.power.cells(), into); }});
    return fields;
  }

  std::vector<io::Figures> results() override {
    const std::string units = deck_.steady() ? "W" : "J";
    std::vector<io::Figures> figures;
    if (coupling_.transport) {
      record_.options = coupling_.transport->options();
      record_.totals = coupling_.transport->totals(Period::run);
      record_.zones = io::read_zones(*deck_.transport, *coupling_.transport, Period::run);
      const Ledger energy = neutron_energy();
      figures.push_back(neutron_ledger(energy, units));
      figures.push_back(deposit_figures(energy, units));
    }
    figures.push_back(matter_ledger(units));
    if (deck_.diffusion) figures.push_back(diffusion::face_figures(*deck_.diffusion, conducted_, units));
    const double percent = 100.0 / (seconds_.transport + seconds_.hydro + seconds_.diffusion + seconds_.coupling);
    figures.push_back({"time_percent",
                       "Share of the time",
                       "%",
                       {{"transport", percent * seconds_.transport},
                        {"hydro", percent * seconds_.hydro},
                        {"diffusion", percent * seconds_.diffusion},
                        {"coupling", percent * seconds_.coupling}},
                       3});
    return figures;
  }

  [[nodiscard]] Members config() const override {
    const fields::Options& options = coupling_.matter.options();
    Members config = io::machine_config(options.device, options.simd, options.threads);
    const io::Names names = packages();
    config.push_back({"packages", io::Value::Array(names.begin(), names.end())});
    return config;
  }

  [[nodiscard]] std::string problem_text() const override {
    return fmt::format("{}, {}; {}", io::counted(deck_.regions.materials().size(), "material"),
                       deck_.steady() ? "the steady state" : io::steps_text(deck_.shared.time),
                       io::join(packages(), "and"));
  }

  std::string add_to_summary(io::Value& summary) const override {
    summary.put("per_second", deck_.steady());
    if (!deck_.transport) return {};
    io::Value& transport = summary.put("transport", io::run_tree(*deck_.transport, record_, 0.0));
    for (const char* whole_runs : {"files_read", "files_written", "warnings", "total_seconds", "memory_bytes"})
      transport.erase(whole_runs);
    return "Transport\n" + io::results_text(*deck_.transport, record_);
  }

  std::vector<io::XdmfField> add_to_file(io::Hdf5Writer& file, bool end) const override {
    if (!deck_.transport || !(end || deck_.transport->each_step)) return {};
    return io::write_tallies(file, *deck_.transport, *coupling_.transport, end ? Period::run : Period::last_step);
  }

  [[nodiscard]] std::string deck_text(const io::Value& tree) const override { return deck_.text(tree); }

 private:
  [[nodiscard]] io::Names packages() const {
    io::Names names;
    if (deck_.transport) names.emplace_back("transport");
    if (deck_.hydro) names.emplace_back("hydro");
    if (deck_.diffusion) names.emplace_back("diffusion");
    return names;
  }

  void count(const Report& report, double dt) {
    record_.steps.push_back(report.transport);
    record_.transport_seconds += report.transport.seconds;
    deposited_ += joules_per_ev * report.transport.totals.energy_deposition.mean;
    heating_ += heating_power_ * (deck_.steady() ? 1.0 : dt);
    flowed_out_ += report.hydro.energy_out;
    for (std::size_t face = 0; face < face_count; ++face) conducted_.at(face) += report.diffusion.ledger.faces.at(face);
    seconds_.transport += report.seconds.transport;
    seconds_.hydro += report.seconds.hydro;
    seconds_.diffusion += report.seconds.diffusion;
    seconds_.coupling += report.seconds.coupling;
  }

  /// Transport's own ledger of kinetic energy over the run, in J.
  [[nodiscard]] Ledger neutron_energy() const {
    Ledger sum{.end = joules_per_ev * record_.steps.back().energy.end};
    for (const StepReport& step : record_.steps) {
      for (const auto entry : {&Ledger::born, &Ledger::collisions, &Ledger::games, &Ledger::leaked, &Ledger::cutoff}) {
        sum.*entry += joules_per_ev * step.energy.*entry;
      }
    }
    return sum;
  }

  static io::Figures neutron_ledger(const Ledger& energy, const std::string& units) {
    return {"ledger.neutrons",
            "Neutrons",
            units,
            {{"born", energy.born},
             {"collisions", energy.collisions},
             {"games", energy.games},
             {"leaked", energy.leaked},
             {"cutoff", energy.cutoff},
             {"in_flight", energy.end},
             {"imbalance", energy.imbalance()}}};
  }

  /// The deposit is estimated along tracks, apart from what collisions take. Its excess over that is what reactions
  /// release, and noise.
  [[nodiscard]] io::Figures deposit_figures(const Ledger& energy, const std::string& units) const {
    io::Figures figures{
        "ledger.deposit", "Deposit", units, {{"deposited", deposited_}, {"excess", deposited_ + energy.collisions}}};
    if (const auto error = record_.totals.energy_deposition.std_err) {
      figures.values.emplace_back("std_err", joules_per_ev * *error);
    }
    return figures;
  }

  /// Each entry comes from the package that it is about, and the two ends from the state.
  io::Figures matter_ledger(const std::string& units) {
    const double conducted = std::accumulate(conducted_.begin(), conducted_.end(), 0.0);
    const double given = deposited_ + heating_ + conducted - flowed_out_;
    io::Figures ledger{"ledger.energy",
                       "Matter",
                       units,
                       {{"deposited", deposited_}, {"heating", heating_}, {"conducted_in", conducted}}};
    if (deck_.steady()) {
      ledger.values.emplace_back("imbalance", given);
      return ledger;
    }
    const double end = coupling_.energy();
    ledger.values.insert(ledger.values.begin(), {"start", start_});
    ledger.values.insert(ledger.values.end(),
                         {{"flowed_out", flowed_out_}, {"end", end}, {"imbalance", start_ - end + given}});
    if (coupling_.hydro)
      ledger.values.insert(ledger.values.end() - 1, {"kinetic_at_end", coupling_.hydro->totals().kinetic_energy});
    return ledger;
  }

  Deck deck_;
  Coupling coupling_;
  diffusion::SinkWatch sinks_;
  double start_;
  double heating_power_;

  io::RunRecord record_;
  double deposited_ = 0.0;
  double heating_ = 0.0;
  double flowed_out_ = 0.0;
  std::array<double, face_count> conducted_{};
  Seconds seconds_;
};

/// Those of one process that writes no checkpoint.
std::vector<io::Flag> transport_options() {
  std::vector<io::Flag> flags;
  for (const io::RunOption& option : io::run_options()) {
    if (option.name.starts_with("checkpoint") || option.name == "restart" || option.name == "parallel") continue;
    flags.push_back({std::string(option.name), option.values, std::string(option.help)});
  }
  return flags;
}

}  // namespace
}  // namespace neutral::coupled

int main(int argc, char** argv) {
  using namespace neutral;
  return io::run_simulation({.name = "neutral-coupled",
                             .about = "Neutron heating, flow and heat conduction, on one mesh.",
                             .sections = {"boundary", "materials", "regions", "sources", "time", "tallies", "transport",
                                          "hydro", "diffusion"},
                             .options = coupled::transport_options(),
                             .translate_params = nullptr,
                             .set_up = [](io::SimulationDeck& deck) -> std::unique_ptr<io::Simulation> {
                               return std::make_unique<coupled::Run>(deck);
                             }},
                            argc, argv);
}
