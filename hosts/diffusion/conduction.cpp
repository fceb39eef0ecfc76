#include "diffusion/conduction.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "diffusion/islands.h"

namespace neutral::diffusion {
namespace {

using fields::for_each;
using fields::reduce;
using fields::Sum;

constexpr std::string_view unchanged = "The solver is as it was before the step.";

[[noreturn]] void fail_out_of_range() {
  throw RunError(
      fmt::format("advance: the solve broke down. The fields, the cells' sizes and dt span too wide a range for double "
                  "precision. {}",
                  unchanged));
}

}  // namespace

CellFields::CellFields(const Executor& executor, const Spacing& spacing)
    : layout(spacing.shape(), spacing.dimensions()) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> padded = spacing.widths(axis);
    padded.insert(padded.begin(), 1.0);
    padded.insert(padded.end(), 2, 1.0);
    widths[axis] = {executor, padded};
  }
  for (Values* array : {&capacity, &conductivity, &source, &temperature, &gained}) *array = {executor, layout.size()};
}

Medium CellFields::medium() const {
  return {.layout = layout,
          .widths = {widths[0].data() + 1, widths[1].data() + 1, widths[2].data() + 1},
          .capacity = capacity.data(),
          .conductivity = conductivity.data(),
          .source = source.data(),
          .temperature = temperature.data()};
}

Conduction::Conduction(const Executor& executor, const Problem& problem, const Options& options)
    : executor_(executor),
      tolerance_(options.tolerance),
      max_iterations_(options.max_iterations),
      multigrid_(executor, Spacing(problem.mesh)),
      vectors_(executor, multigrid_.finest().layout) {
  for (int face = 0; face < 2 * problem.mesh.dimensions(); ++face) {
    if (const auto& held = problem.face_temperature[face]) walls_.push_back({face / 2, face % 2 == 1, *held});
  }
}

double Conduction::bytes(const Spacing& spacing) {
  const auto places = static_cast<double>(Layout(spacing.shape(), spacing.dimensions()).size());
  return Multigrid::bytes(spacing) +
         (CellFields::array_count + ConjugateGradients::array_count) * places * sizeof(double);
}

void Conduction::assemble(const Medium& medium, double dt) {
  Level& level = multigrid_.finest();
  double* const right_side = vectors_.product.data();
  for (int axis = 0; axis < level.layout.dimensions; ++axis) {
    for_each(executor_, level.layout.faces(axis), Conduct{medium, step_along(axis), level.conductance[axis].data()});
  }
  with_constant(level.deep(), [&](auto deep) {
    for_each(executor_, level.layout.cells(),
             Load<deep()>{medium, level.matrix(), 1.0 / dt, level.sink.data(), level.load.data(), right_side});
  });
  for (const Wall& wall : walls_) {
    for_each(executor_, wall.cells(level.layout.shape),
             LoadWall{medium, wall, level.conductance[wall.axis].data(), level.load.data(), right_side});
  }
}

fields::Result<Survey> Conduction::survey(const Medium& medium, double dt) const {
  const Level& level = multigrid_.finest();
  const auto found =
      reduce<fields::Greatest>(executor_, level.layout.cells(),
                               Survey{level.matrix(), medium.source, level.load.data(), vectors_.product.data()});
  const bool steady = std::isinf(dt);
  if (found[Survey::stranded] > 0.0) {
    const Shape& shape = level.layout.shape;
    const auto number = static_cast<Index>(found[Survey::stranded]) - 1;
    throw InputError("advance",
                     fmt::format("cell ({}, {}, {}) has a source, but it conducts to nothing and {}. The heat "
                                 "must have somewhere to go.",
                                 number % shape[0], number / shape[0] % shape[1], number / shape[0] / shape[1],
                                 steady ? "a steady solve stores none" : "has no heat capacity"));
  }
  // Where every cell is linked the mesh is one region, which any wall or sink holds.
  const bool held = found[Survey::blocking] == 0.0 && (!walls_.empty() || found[Survey::storing] > 0.0);
  if (found[Survey::floating] > 0.0 && !held) {
    if (const std::optional<Shape> cell = find_island(executor_, level)) {
      throw InputError(
          "advance", fmt::format("cell ({}, {}, {}) is in a region that conducts to no face of fixed temperature{}, so "
                                 "its {}temperature is not determined. Hold a face, or give the region {}.",
                                 (*cell)[0], (*cell)[1], (*cell)[2], steady ? "" : " and has no heat capacity",
                                 steady ? "steady " : "", steady ? "no conductivity" : "a heat capacity"));
    }
  }
  return found;
}

Change Conduction::solve(const Medium& medium, const fields::Result<Survey>& found, StepReport& report) {
  Level& level = multigrid_.finest();
  // After a long step, 0 can be a better guess than old temperatures that jump from cell to cell.
  const bool from_zero = found[Survey::largest_right_side] < found[Survey::largest_residual];
  const double largest = found[from_zero ? Survey::largest_right_side : Survey::largest_residual];
  const double unscale =
      largest == 0.0 ? 1.0 : std::exp2(std::logb(std::max(largest, std::numeric_limits<double>::min())));
  const auto squares = reduce<Sum>(executor_, level.layout.cells(),
                                   Guess{level.matrix(), 1.0 / unscale, flag(from_zero), medium.temperature,
                                         vectors_.product.data(), level.load.data(), vectors_.solution.data()});
  const double first = std::sqrt(squares[from_zero ? 1 : 0]);
  const double measure = std::sqrt(std::min(squares[0], squares[1]));

  const Convergence reached = vectors_.solve(executor_, multigrid_, first, tolerance_ * measure, max_iterations_);
  report.iterations = reached.iterations;
  report.residual = ratio(reached.residual, measure);
  if (!std::isfinite(reached.residual)) fail_out_of_range();
  if (reached.residual > tolerance_ * measure) {
    throw RunError(
        fmt::format("advance: the solve did not converge. After {} iterations (run.max_iterations) the relative "
                    "residual is {:.3g}, and it must be at most {} (run.tolerance). {}",
                    report.iterations, report.residual, tolerance_, unchanged));
  }
  return {medium, level.matrix(), vectors_.solution.data(), unscale, 0.0};
}

// The imbalance is the sum of the residual, and the shift is the best correction by a constant: it makes the error
// less.
Ledger Conduction::close_ledger(Change& change) const {
  const Layout& layout = change.medium.layout;
  const auto sums = reduce<Sum>(executor_, layout.cells(), Balance{change});
  double imbalance = sums[Balance::source] - sums[Balance::stored];
  double stiffness = sums[Balance::sink];
  Ledger ledger;
  std::array<double, face_count> conductances{};
  for (const Wall& wall : walls_) {
    const int face = 2 * wall.axis + (wall.upper ? 1 : 0);
    const auto [flow, conductance] = reduce<Sum>(executor_, wall.cells(layout.shape), WallFlow{change, wall});
    imbalance += ledger.faces[face] = flow;
    stiffness += conductances[face] = conductance;
  }
  change.shift = ratio(imbalance, stiffness);
  if (!std::isfinite(change.shift + sums[Balance::size])) fail_out_of_range();

  for (std::size_t face = 0; face < face_count; ++face) ledger.faces[face] -= change.shift * conductances[face];
  ledger.source = sums[Balance::source] + sums[Balance::unlinked_source];
  ledger.gained = sums[Balance::stored] + change.shift * sums[Balance::sink] + sums[Balance::unlinked_source];
  return ledger;
}

StepReport Conduction::advance(CellFields& cells, double dt) {
  const Medium medium = cells.medium();
  assemble(medium, dt);
  multigrid_.set_up(vectors_.solution);
  StepReport report;
  Change change = solve(medium, survey(medium, dt), report);
  report.ledger = close_ledger(change);
  for_each(executor_, cells.layout.cells(), Commit{change, cells.temperature.data(), cells.gained.data()});
  executor_.wait();

  if (std::isfinite(dt)) {
    report.ledger.gained *= dt;
    report.ledger.source *= dt;
    for (double& heat : report.ledger.faces) heat *= dt;
  }
  return report;
}

}  // namespace neutral::diffusion
