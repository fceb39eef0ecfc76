// What a host hands to a solver and reads back from it.

#include "support/support.h"

namespace neutral::test {
namespace {

double sum(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// A host's array, with every element that is no cell of the mesh left at `filler`.
class HostArray {
 public:
  enum class Order { ghosted, transposed, reversed };

  HostArray(const Mesh& mesh, Order order, double filler) : shape_(mesh.shape()) {
    const auto [nx, ny, nz] = shape_;
    storage_.assign((nx + 4) * (ny + 4) * (nz + 4) * 3, filler);
    switch (order) {
      case Order::ghosted:
        view_ = cell_array(storage_.data(), mesh, 2);
        break;
      case Order::transposed:
        view_ = {storage_.data() + 1, {3 * ny * nz, 3 * nz, 3}};
        break;
      case Order::reversed:
        view_ = {&storage_.back(), {-1, -nx - 1, -(nx + 1) * ny}};
        break;
    }
  }

  /// By its index in the order [z][y][x].
  double& operator[](std::int64_t cell) {
    return view_(cell % shape_[0], cell / shape_[0] % shape_[1], cell / shape_[0] / shape_[1]);
  }
  CellArray<double> view() const { return view_; }
  std::vector<double>& storage() { return storage_; }

 private:
  Shape shape_;
  std::vector<double> storage_;
  CellArray<double> view_;
};

void expect_as_plain_arrays(const Problem& problem, HostArray::Order order) {
  const std::vector<double> density = scrambled(problem.mesh.cell_count(), 1.0, 300.0);
  Solver plain(problem, test_options(500, 2));
  plain.set_density(density);
  const Outcome expected = run(plain, medley_step);

  Solver solver(problem, test_options(500, 2));
  HostArray host_density(problem.mesh, order, std::nan(""));
  for (std::int64_t cell = 0; cell < std::ssize(density); ++cell) host_density[cell] = density[cell];
  solver.set_density(host_density.view());
  // Setters copy, so the host may reuse its array at once.
  std::fill(host_density.storage().begin(), host_density.storage().end(), -1.0);
  EXPECT_TRUE(same_bits(run(solver, medley_step), expected));

  HostArray heat(problem.mesh, order, 5.0);
  HostArray expected_heat(problem.mesh, order, 5.0);
  solver.add_energy_deposition(heat.view());
  for (std::int64_t cell = 0; cell < std::ssize(density); ++cell) expected_heat[cell] += expected.deposition.mean[cell];
  EXPECT_TRUE(all_close(heat.storage(), expected_heat.storage(), 1e-12));
}

TEST(HostArrays, MayHaveGhostCellsAndAnyStrides) {
  using Order = HostArray::Order;
  for (const Shape& shape : {Shape{7, 5, 0}, {4, 6, 5}, {300, 270, 0}}) {
    for (const Order order : {Order::ghosted, Order::transposed, Order::reversed}) {
      SCOPED_TRACE(static_cast<int>(order));
      expect_as_plain_arrays(medley(Physics::standard, shape), order);
    }
  }
}

TEST(HostArrays, TakeTheLastDepositPerCellVolumeOrMass) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 2, 3}}, {3, 2, 4}, Boundary::reflective, Spacing::uneven);
  Solver solver(filled(mesh, pulse(extent(mesh)), OneSpeed{1.0, 0.3}), test_options(2000, 4));
  const std::vector<double> deposit = run(solver, time_to_fly(1.0), 2).last_deposition.mean;
  std::vector<double> density = scrambled(24, 0.5, 4.0);
  density[5] = 0.0;
  solver.set_density(density);
  const std::vector<double> volumes = each(cell_boxes(mesh), volume);

  for (const Per per : {Per::cell, Per::volume, Per::mass}) {
    std::vector heat(24, 1.0);
    std::vector expected(24, 1.0);
    solver.add_energy_deposition(heat, -1e-3, per);
    for (int cell = 0; cell < 24; ++cell) {
      const double divisor = (per == Per::cell ? 1.0 : volumes[cell]) * (per == Per::mass ? density[cell] : 1.0);
      if (divisor > 0.0) expected[cell] -= 1e-3 * deposit[cell] / divisor;
    }
    EXPECT_TRUE(all_close(heat, expected, 1e-13)) << static_cast<int>(per);
  }
}

TEST(Tallies, StepsAddUpToTheRunAndCellsToTheTotalsWhileTheDensityChanges) {
  for (const Shape& shape : {Shape{9, 8, 7}, {300, 270, 0}}) {
    const Problem problem = medley(Physics::standard, shape, Spacing::uneven);
    const std::vector<double> volumes = each(cell_boxes(problem.mesh), volume);
    Solver solver(problem, test_options(2000, 4));
    std::vector<double> heat(volumes.size());
    double leakage = 0.0;
    for (int step = 1; step <= 3; ++step) {
      const StepReport report = checked_advance(solver, medley_step);
      solver.set_density(scrambled(problem.mesh.cell_count(), step, 300.0 * step));
      solver.add_energy_deposition(heat);
      const Totals& totals = report.totals;
      const std::vector<double> fluence = solver.tally(Score::fluence, Period::last_step).mean;
      const double length = std::inner_product(fluence.begin(), fluence.end(), volumes.begin(), 0.0);
      const double by_face =
          sum(each(std::vector(totals.leakage_by_face.begin(), totals.leakage_by_face.end()), &Estimate::mean));
      EXPECT_NEAR(length / totals.track_length.mean, 1.0, 1e-10);
      EXPECT_TRUE(all_close({by_face, report.weight.leaked, -report.weight.collisions},
                            {totals.leakage.mean, totals.leakage.mean, totals.absorption.mean}, 1e-12));
      EXPECT_EQ(solver.totals(Period::last_step).track_length.mean, totals.track_length.mean);
      leakage += totals.leakage.mean;
    }
    EXPECT_TRUE(all_close(solver.tally(Score::energy_deposition, Period::run).mean, heat, 1e-12));
    EXPECT_NEAR(solver.totals(Period::run).energy_deposition.mean / sum(heat), 1.0, 1e-10);
    EXPECT_NEAR(solver.totals(Period::run).leakage.mean, leakage, 1e-12);
  }
}

TEST(Tallies, WithOneBatchHaveNoErrorBars) {
  const Outcome outcome = run(medley(Physics::standard, {9, 8}), test_options(100, 1), medley_step);
  EXPECT_TRUE(outcome.deposition.std_err.empty());
  EXPECT_FALSE(outcome.totals.energy_deposition.std_err);
  EXPECT_FALSE(outcome.steps[0].totals.leakage.std_err);
}

TEST(Tallies, WithoutCellErrorsKeepTheirMeansAndTheErrorsOfTotals) {
  for (const Shape& shape : {Shape{9, 8, 7}, {300, 270, 0}}) {
    Problem problem = medley(Physics::standard, shape);
    for_each_tracker(test_options(503, 5), [&](const Options& options) {
      problem.tallies.cell_errors = true;
      Outcome expected = run(problem, options, medley_step, 2);
      for (CellTally* tally : {&expected.deposition, &expected.fluence, &expected.last_deposition})
        tally->std_err.clear();
      problem.tallies.cell_errors = false;
      EXPECT_TRUE(same_histories(run(problem, options, medley_step, 2), expected));
    });
  }
}

TEST(Tallies, DepositionIsTheSameWhateverElseIsScored) {
  for (const Shape& shape : {Shape{9, 8, 7}, {300, 270, 0}, {45, 41, 43}}) {
    Problem problem = medley(Physics::standard, shape);
    const CellTally expected = run(problem, reference_options(test_options(503, 2)), medley_step).deposition;
    for (const Score score : {Score::energy_deposition, Score::fluence}) {
      problem.tallies.scores = {score};
      for_each_tracker(test_options(503, 2), [&](const Options& options) {
        Solver solver(problem, options);
        solver.advance(medley_step);
        EXPECT_TRUE(all_close(solver.tally(Score::energy_deposition, Period::run).mean, expected.mean, 1e-9));
      });
    }
  }
}

// Promise 5. Single precision would lose the difference between the two densities altogether.
TEST(Precision, IsDouble) {
  const Mesh mesh = slab({0.0, 1.0, 2.0});
  const Problem problem = filled(mesh, point_pulse({0.0, 0.5, 0.0}, Beam{{1, 0, 0}}), OneSpeed{0.0, 1.0},
                                 by_cell({1e-90, 1e-90 * (1.0 + 1e-10)}));
  for_each_tracker(test_options(8, 1), [&](const Options& options) {
    const std::vector<double> deposit = run(problem, options).deposition.mean;
    EXPECT_NEAR(deposit[0] / (1e-90 * mev), 1.0, 1e-14);
    EXPECT_NEAR(deposit[1] / deposit[0] - 1.0, 1e-10, 1e-14);
  });
}

TEST(Counts, GoBeyond32Bits) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 0}}, {4096, 64}, Boundary::reflective);
  Problem problem = empty(mesh, pulse(layer(mesh, 0.3, 0.3), Beam{{1, 0, 0}}));
  problem.tallies = {};
  const StepReport report = Solver(problem, test_options(11'000, 1)).advance(time_to_fly(100.0));
  EXPECT_EQ(report.facets, std::int64_t{11'000} * 100 * 4096);
}

TEST(Plan, TakesSizesBeyond32BitsWithoutAllocating) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {3000, 3000, 3000}, Boundary::vacuum);
  const Options options = reference_options(test_options(1'000'000'000'000, 1));
  const Problem problem = filled(mesh, pulse(extent(mesh)), OneSpeed{1.0, 1.0});
  const double steady = plan(problem, options, Timing::steady).memory_bytes;
  EXPECT_GT(steady, 2.7e10 * 16);
  // A steady solve stores no census, whereas a stepped run must hold at least position and direction.
  EXPECT_LT(steady, 2.7e10 * 100);
  EXPECT_GT(plan(problem, options, Timing::stepped).memory_bytes, 1e12 * 48);
}

}  // namespace
}  // namespace neutral::test
