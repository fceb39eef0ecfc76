#include "support/busy_host.h"

#include "support/nuclides.h"
#include "support/statistics.h"

namespace neutral::test {
namespace {

constexpr std::array<const char*, 3> mixing{"m0", "m3", "fuel"};

}  // namespace

BusyHost::BusyHost(const Shape& shape, Spacing spacing) : problem(medley(Physics::standard, shape, spacing)) {
  const auto nuclide = std::make_shared<const Nuclide>(nuclide_with_everything("X40", 40.0));
  problem.materials.push_back({"fuel", Evaluated{{{nuclide}}}, true});
  problem.materials[0].mixes = problem.materials[3].mixes = true;
  problem.sources.push_back({.energy = Watt{0.988e6, 2.249e-6},
                             .emission = Rate{0.5 / medley_step},
                             .shape = by_cell(scrambled(problem.mesh.cell_count(), 1e-3, 1.0))});
  problem.tallies.scores.push_back(Score::absorption);
  problem.tallies.zones = {
      {.name = "fuel", .material = "fuel", .scores = {Score::fluence, Score::energy_deposition}},
      {.name = "left", .box = layer(problem.mesh, -0.3, 0.2), .scores = {Score::absorption}, .by_nuclide = true},
      {.name = "out", .faces = {Face::x_max}, .scores = {Score::leakage}}};
}

void BusyHost::feed(Solver& solver) const {
  const Mesh& mesh = problem.mesh;
  const std::int64_t cells = mesh.cell_count();
  const std::vector<double> density = scrambled(cells + 1, 20.0, 900.0);
  const auto own = [&](const auto& values) { return own_cells(values.data(), mesh, solver); };
  if (solver.steps_taken() == 0) solver.set_density(own(density));
  if (solver.steps_taken() != 1) return;

  std::vector<std::int32_t> material(cells);
  for (std::int64_t n = 0; n < cells; ++n) material[n] = n < cells / 4 ? 2 : static_cast<std::int32_t>(n / 7 % 5) - 1;
  solver.set_materials(own(material), own(density));
  std::array<std::vector<double>, 3> fractions;
  std::vector<Part> parts;
  for (std::int64_t part = 0; part < 3; ++part) {
    fractions[part] = scrambled(cells + 2 + part, 1e-3, 0.33);
    for (double& fraction : fractions[part]) fraction = fraction < 0.01 ? 0.0 : fraction * (part == 1 ? 1e-3 : 1.0);
    parts.push_back({mixing[part], own(fractions[part]), own(density)});
  }
  solver.set_mixture(parts);
  solver.set_source(3, own(scrambled(cells + 5, 1e3, 1e5)), Per::mass);

  // The ranks give parts of one list, in its order.
  const auto& ranks = solver.options().communicator;
  constexpr int count = 50;
  std::vector<Birth> births;
  for (int n = 0; n < count; ++n) {
    if (ranks && n * ranks->size() / count != ranks->rank()) continue;
    births.push_back(
        {{0.69 - 0.02 * n, 0.11 + 0.015 * n, 0.3}, {1.0, 25.0 - n, 3.0}, 2 * mev, 0.01, 0.04 * n * medley_step});
  }
  solver.add_particles(births);
}

std::vector<StepReport> BusyHost::step_to(Solver& solver, std::int64_t steps) const {
  std::vector<StepReport> reports;
  while (solver.steps_taken() < steps) {
    feed(solver);
    reports.push_back(checked_advance(solver, medley_step));
  }
  return reports;
}

BusyHost::Findings BusyHost::read(const Solver& solver, std::vector<StepReport> steps) const {
  Findings findings{gather_outcome(solver, problem.mesh, std::move(steps)), {}};
  for (const char* material : mixing) {
    std::vector<double> heat(solver.mesh().cell_count());
    solver.add_energy_deposition(material, heat, 2.0, Per::mass);
    findings.further.push_back(gather_cells(heat, problem.mesh, solver));
  }
  for (const Zone& zone : problem.tallies.zones) {
    for (const Score score : zone.scores) {
      findings.further.push_back(each(solver.zone_tally(zone.name, score, Period::run).bins, &Estimate::mean));
    }
  }
  return findings;
}

BusyHost::Findings BusyHost::run(const Options& options) const {
  Solver solver = solver_on_rank(problem, options);
  std::vector<StepReport> steps = step_to(solver, 3);
  return read(solver, std::move(steps));
}

testing::AssertionResult same_findings(const BusyHost::Findings& found, const BusyHost::Findings& expected,
                                       double tolerance) {
  testing::AssertionResult result = same_histories(found.outcome, expected.outcome, tolerance);
  for (std::size_t n = 0; result && n < expected.further.size(); ++n) {
    result = all_close(found.further[n], expected.further[n], tolerance) << " in further finding " << n;
  }
  return result;
}

}  // namespace neutral::test
