#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "diffusion/conduction.h"
#include "fields/exchange.h"
#include "mesh/shapes.h"
#include "neutral/diffusion.h"
#include "neutral/limits.h"
#include "neutral/names.h"
#include "solver/require.h"

namespace neutral::diffusion {
namespace {

constexpr double most = limits::magnitude;

fields::Options placement(const Options& options) { return {options.device, options.simd, options.threads}; }

void validate(const Problem& problem, const Options& options) {
  core::validate_mesh(problem.mesh);
  for (int face = 0; face < static_cast<int>(face_count); ++face) {
    const std::optional<double>& temperature = problem.face_temperature[face];
    if (!temperature) continue;
    const std::string key = fmt::format("boundary.{}", name(static_cast<Face>(face)));
    core::require_finite(key, *temperature);
    if (face >= 2 * problem.mesh.dimensions()) {
      throw InputError(key, fmt::format("is held at {} K, but a 2D mesh has no such face.", *temperature));
    }
  }
  constexpr double tightest = 1e-16;
  const bool in_range = options.tolerance >= tightest && options.tolerance < 1.0;
  if (!in_range) {
    throw InputError("run.tolerance",
                     fmt::format("is {}. It must be at least {}, and below 1.", options.tolerance, tightest));
  }
  core::require_count("run.max_iterations", options.max_iterations, 1, 1'000'000'000);
}

}  // namespace

Plan plan(const Problem& problem, const Options& options) {
  validate(problem, options);
  const fields::Options settled = Executor(placement(options)).options();
  Plan made{options, Conduction::bytes(Spacing(problem.mesh))};
  made.options.simd = settled.simd;
  made.options.threads = settled.threads;
  return made;
}

class Solver::State {
 public:
  State(Problem given, const Options& options)
      : problem(std::move(given)),
        plan(diffusion::plan(problem, options)),
        executor(placement(plan.options)),
        cells(executor, Spacing(problem.mesh)),
        conduction(std::in_place, executor, problem, options) {}

  void set(const std::string& key, CellArray<const double> from, const fields::Rule& rule, Values& to) const {
    const Shape& shape = cells.layout.shape;
    const fields::Input input(executor, key, shape, from);
    fields::require_cells(executor, key, shape, input.cells(), rule);
    fields::for_each(executor, shape, Import{cells.layout, input.cells(), to.data()});
    executor.wait();
  }

  void get(const std::string& key, const Values& from, CellArray<double> to) const {
    const fields::Output output(executor, key, cells.layout.shape, to);
    fields::for_each(executor, cells.layout.shape, Export{cells.layout, from.data(), output.cells()});
    output.finish();
    executor.wait();
  }

  StepReport advance(double dt) {
    if (!conduction) conduction.emplace(executor, problem, plan.options);
    try {
      return conduction->advance(cells, dt);
    } catch (...) {
      conduction.reset();  // its arrays may hold NaN, which would spoil later steps
      throw;
    }
  }

  Problem problem;
  Plan plan;
  Executor executor;
  CellFields cells;
  std::optional<Conduction> conduction;
  double time = 0.0;
};

Solver::Solver(const Problem& problem, const Options& options) : state_(std::make_unique<State>(problem, options)) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

void Solver::set_heat_capacity(CellArray<const double> capacity) {
  state_->set("set_heat_capacity", capacity,
              {"heat capacity", "J/m^3/K", 0.0, most, "Heat capacity must be from 0 to 1e100."},
              state_->cells.capacity);
}

void Solver::set_conductivity(CellArray<const double> conductivity) {
  state_->set("set_conductivity", conductivity,
              {"conductivity", "W/m/K", 0.0, most, "Conductivity must be from 0 to 1e100."},
              state_->cells.conductivity);
}

void Solver::set_temperature(CellArray<const double> temperature) {
  state_->set("set_temperature", temperature,
              {"temperature", "K", -most, most, "Temperature must be finite, and at most 1e100 in size."},
              state_->cells.temperature);
}

void Solver::set_source(CellArray<const double> source) {
  state_->set("set_source", source,
              {"source", "W/m^3", -most, most, "A source must be finite, and at most 1e100 in size."},
              state_->cells.source);
}

StepReport Solver::advance(double dt) {
  if (dt != infinity) core::require_positive("advance: dt", dt);
  const auto start = std::chrono::steady_clock::now();
  StepReport report = state_->advance(dt);
  if (dt != infinity) state_->time += dt;
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

void Solver::get_temperature(CellArray<double> temperature) const {
  state_->get("get_temperature", state_->cells.temperature, temperature);
}

void Solver::get_heat_gained(CellArray<double> heat) const {
  state_->get("get_heat_gained", state_->cells.gained, heat);
}

double Solver::heat() const {
  return fields::reduce<fields::Sum>(state_->executor, state_->cells.layout.cells(), Heat{state_->cells.medium()})[0];
}

double Solver::time() const { return state_->time; }
const Plan& Solver::plan() const { return state_->plan; }

}  // namespace neutral::diffusion
