#include "neutral/solver.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "algorithms/stuck.h"
#include "neutral/names.h"
#include "solver/backend.h"
#include "solver/require.h"
#include "solver/validate.h"
#include "tally/reports.h"

namespace neutral {
namespace {

/// What a step changes, besides the backend.
struct Progress {
  double time = 0.0;
  double time_rounding =
      0.0;  ///< what the sum of steps has lost, so that thousands of them still meet a source's times
  std::int64_t steps = 0;
  std::vector<core::Sums> last_step;
  std::vector<core::Sums> run;
  std::vector<double> last_zones;  ///< [batch][bin]
  std::vector<double> run_zones;
};

void require_cells(const std::string& key, std::size_t size, const Mesh& mesh) {
  if (static_cast<std::int64_t>(size) != mesh.cell_count()) {
    throw InputError(key, fmt::format("the array has {} values, but the mesh has {} cells.", size, mesh.cell_count()));
  }
}

void require_array(const std::string& key, const void* data) {
  if (data == nullptr) throw InputError(key, "the array is null. It needs a value for each cell.");
}

core::Cells painted_cells(const Problem& problem, core::Setup& setup) {
  for (std::size_t n = 0; n < problem.regions.size(); ++n) {
    const auto* values = std::get_if<CellValues>(&problem.regions[n].density);
    if (values == nullptr) continue;
    const std::string key = fmt::format("regions.{}.density", n);
    require_array(key, values->get());
    require_cells(key, (*values)->size(), problem.mesh);
    core::require_densities(key, cell_array((*values)->data(), problem.mesh), problem.mesh, setup.team, "");
  }
  core::Cells cells = core::paint_regions(
      problem, [&](const std::string& material) { return setup.materials.number(material); }, setup.team);
  setup.scoring.measure_zones(setup.axes, cells);
  return cells;
}

/// Population control hides a growing population in its weights.
void require_bounded_weight(const std::vector<core::Sums>& run, const std::vector<core::Sums>& step) {
  double born = 0.0;
  double alive = 0.0;
  for (std::size_t batch = 0; batch < run.size(); ++batch) {
    born += run[batch][core::sum::born] + step[batch][core::sum::born];
    alive += step[batch][core::sum::end];
  }
  if (alive > born * static_cast<double>(limits::multiplication)) core::fail_as_unbounded();
}

std::unique_ptr<core::Backend> make_backend(const Problem& problem, core::Setup& setup) {
  core::Cells cells = painted_cells(problem, setup);
  if (setup.options.device == "cpu") return core::make_cpu_backend(setup, std::move(cells));
  return core::make_cuda_backend(setup, cells, problem.sources.front().box);
}

void require_reach(const std::string& key, Memory memory, const Options& options) {
  if (memory == Memory::device && options.device == "cpu") {
    throw InputError(key, "the array is marked Memory::device, but the solver runs on the CPU.");
  }
}

}  // namespace

struct Solver::State {
  State(const Problem& problem, const Options& options)
      : setup(problem, plan(problem, options, Timing::stepped).options),
        sources(problem.sources),
        source_range(core::source_range(problem, setup.options)),
        backend(make_backend(problem, setup)) {
    now.last_step.resize(setup.options.batches);
    now.run = now.last_step;
    now.last_zones.resize(setup.options.batches * setup.scoring.bins());
    now.run_zones = now.last_zones;
  }

  core::Setup setup;
  std::vector<Source> sources;
  core::SourceRange source_range;
  std::unique_ptr<core::Backend> backend;
  Progress now;
  std::optional<Progress> before;  ///< while the last step can be undone
};

Solver::Solver(const Problem& problem, const Options& options) : state_(std::make_unique<State>(problem, options)) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

void Solver::set_density(CellArray<const double> density) {
  require_array("set_density", density.data);
  require_reach("set_density", density.memory, options());
  state_->backend->set_density(density);
}

void Solver::set_density(std::span<const double> density) {
  require_cells("set_density", density.size(), mesh());
  set_density(cell_array(density.data(), mesh()));
}

StepReport Solver::advance(double dt, const Monitor& monitor) {
  const auto started = std::chrono::steady_clock::now();
  State& state = *state_;
  if (dt == infinity) {
    core::validate_for_steady(state.sources);
  } else {
    core::require_positive("advance: dt", dt);
  }
  const core::StepSources sources(state.sources, state.source_range, state.now.time, dt);
  Progress next = state.now;
  ++next.steps;
  if (dt < infinity) {
    const double owed = dt + next.time_rounding;
    next.time += owed;
    next.time_rounding = owed - (next.time - state.now.time);
  }

  state.before.reset();
  core::StepOutcome outcome = state.backend->advance(sources, next.steps, dt, monitor);
  StepReport report;
  try {
    require_bounded_weight(next.run, outcome.batches);
    report = core::report_of(outcome.batches);
  } catch (...) {
    state.backend->undo_step();
    throw;
  }
  for (std::size_t batch = 0; batch < next.run.size(); ++batch) core::add_to(next.run[batch], outcome.batches[batch]);
  next.last_step = std::move(outcome.batches);
  for (std::size_t bin = 0; bin < outcome.zones.size(); ++bin) next.run_zones[bin] += outcome.zones[bin];
  next.last_zones = std::move(outcome.zones);
  state.before = std::exchange(state.now, std::move(next));
  report.alive = outcome.alive;
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return report;
}

void Solver::undo_step() {
  if (!state_->before) {
    throw InputError("undo_step",
                     "there is no step to undo. Only the last step can be, once, until the next advance().");
  }
  state_->backend->undo_step();
  state_->now = std::move(*state_->before);
  state_->before.reset();
}

void Solver::add_energy_deposition(CellArray<double> heat, double scale, Per per) const {
  require_array("add_energy_deposition", heat.data);
  require_reach("add_energy_deposition", heat.memory, options());
  core::require_finite("add_energy_deposition: scale", scale);
  state_->backend->add_energy_deposition(heat, scale, per);
}

void Solver::add_energy_deposition(std::span<double> heat, double scale, Per per) const {
  require_cells("add_energy_deposition", heat.size(), mesh());
  add_energy_deposition(cell_array(heat.data(), mesh()), scale, per);
}

CellTally Solver::tally(Score score, Period period) const {
  const core::Setup& setup = state_->setup;
  const auto number =
      static_cast<int>(std::ranges::find(setup.scoring.scores(), score) - setup.scoring.scores().begin());
  if (number == setup.tallies.scores) {
    throw InputError("tally", fmt::format("'{}' was not scored. List it in tallies.scores.", name(score)));
  }
  CellTally result;
  result.mean.resize(mesh().cell_count());
  if (setup.tallies.has_errors()) result.std_err.resize(result.mean.size());
  state_->backend->read_tally(number, period, result.mean.data(),
                              result.std_err.empty() ? nullptr : result.std_err.data());
  for (std::vector<double>* values : {&result.mean, &result.std_err}) {
    if (score != Score::fluence || values->empty()) continue;
    const auto cells = cell_array(values->data(), mesh());
    core::for_each_row(setup.team, {{0, 0, 0}, mesh().shape()}, [&](const core::Index3& first, std::int64_t count) {
      const double area = setup.axes.width(1, first[1]) * setup.axes.width(2, first[2]);
      for (std::int64_t i = first[0]; i < first[0] + count; ++i)
        cells(i, first[1], first[2]) /= setup.axes.width(0, i) * area;
    });
  }
  return result;
}

ZoneTally Solver::zone_tally(std::string_view zone, Score score, Period period) const {
  return state_->setup.scoring.read(zone, score,
                                    period == Period::run ? state_->now.run_zones : state_->now.last_zones);
}

Totals Solver::totals(Period period) const {
  return core::totals_of(period == Period::run ? state_->now.run : state_->now.last_step);
}

std::vector<Particle> Solver::census() const { return state_->backend->census(); }
double Solver::time() const { return state_->now.time; }
std::int64_t Solver::steps_taken() const { return state_->now.steps; }
const Mesh& Solver::mesh() const { return state_->setup.axes.mesh(); }
const Options& Solver::options() const { return state_->setup.options; }

}  // namespace neutral
