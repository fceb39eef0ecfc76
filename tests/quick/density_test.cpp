// Regions, densities and materials: what fills each cell, and what the particles make of it.

#include "support/support.h"

namespace neutral::test {
namespace {

constexpr Box cube{{0, 0, 0}, {1, 1, 1}};
constexpr OneSpeed absorber{0.0, 1.0};

/// Each cell's absorption in 1/m, as deposit over track length shows it.
std::vector<double> absorption_seen(Solver& solver) {
  const Outcome outcome = run(solver, time_to_fly(3.0));
  std::vector<double> seen = each(cell_boxes(solver.mesh()), volume);
  for (std::size_t cell = 0; cell < seen.size(); ++cell) {
    seen[cell] = outcome.deposition.mean[cell] / (mev * outcome.fluence.mean[cell] * seen[cell]);
  }
  return seen;
}

TEST(Regions, TakeCellsByTheirCentresAndLaterOnesOverwrite) {
  const Sphere sphere{{0.6, 0.55, 0.4}, 0.33};
  const Cylinder cylinder{{0.4, 0.4, 0.5}, 0.17, {1, 2, 2}, 0.71};
  for (const Shape& shape : {Shape{17, 13, 0}, {11, 9, 10}}) {
    const Mesh mesh = make_mesh(cube, shape, Boundary::reflective, Spacing::uneven);
    Problem problem = empty(mesh, pulse(cube));
    add_region(problem, layer(mesh, 0.13, 0.77), absorber, thin);
    add_region(problem, sphere, OneSpeed{0.0, 2.0}, thin);
    add_region(problem, cylinder, absorber, 3 * thin);
    problem.regions.push_back({layer(mesh, 0.52, 0.64), "void"});

    const auto expected = each(cell_boxes(mesh), [&](const Box& cell) {
      const auto offset_from = [&](const Vector& centre) {
        Vector offset{};
        for (int i = 0; i < mesh.dimensions(); ++i) offset[i] = 0.5 * (cell.lower[i] + cell.upper[i]) - centre[i];
        return offset;
      };
      const double x = offset_from({})[0];
      const Vector in_sphere = offset_from(sphere.centre);
      const Vector in_cylinder = offset_from(cylinder.centre);
      const double height = dot(in_cylinder, unit(cylinder.axis));
      if (x >= 0.52 && x < 0.64) return 0.0;
      if (std::abs(height) < 0.355 && dot(in_cylinder, in_cylinder) - height * height < 0.17 * 0.17) return 3 * thin;
      if (dot(in_sphere, in_sphere) < 0.33 * 0.33) return 2 * thin;
      return x >= 0.13 && x < 0.77 ? thin : 0.0;
    });
    Solver solver(problem, test_options(5000, 1));
    EXPECT_TRUE(all_close(absorption_seen(solver), expected, 1e-9)) << describe(mesh);
  }
}

TEST(Regions, LeaveVoidCellsVoidWhateverDensityIsSet) {
  const Mesh mesh = make_mesh(cube, {3, 1}, Boundary::reflective);
  Problem problem = empty(mesh, pulse(cube));
  add_region(problem, layer(mesh, 0.0, 0.6), absorber, 0.0);
  Solver solver(problem, test_options(100, 1));
  solver.set_density(std::vector{thin, 2 * thin, 1e30});
  EXPECT_TRUE(all_close(absorption_seen(solver), {thin, 2 * thin, 0.0}, 1e-9));
}

TEST(Materials, HundredsAreKeptApart) {
  const Mesh mesh = make_mesh(cube, {30, 20}, Boundary::reflective);
  Problem problem = empty(mesh, pulse(cube));
  const std::vector<Box> cells = cell_boxes(mesh);
  const std::vector<double> strength = scrambled(600, 1.0, 9.0);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    // Each table has a grid of its own, and passes through the cell's strength at 1 MeV.
    const double reach = 1e3 * (cell + 1);
    const Table table{{1.0, mev - reach, mev + reach, 3 * mev},
                      {50.0, 0.5 * strength[cell], 1.5 * strength[cell], 0.0}};
    if (cell % 3 == 0) {
      add_region(problem, cells[cell], OneSpeed{0.0, strength[cell]}, thin);
    } else {
      add_region(problem, cells[cell], Mixture{{.mass_ratio = 5.0, .capture = table}}, thin * density_of_unit_barn(5));
    }
  }
  const auto expected = each(strength, [](double value) { return value * thin; });
  for_each_tracker(test_options(2000, 1), [&](Options options) {
    for (const std::string& lookup : offer().lookups) {
      options.lookup = lookup;
      Solver solver(problem, options);
      EXPECT_TRUE(all_close(absorption_seen(solver), expected, constants_tolerance)) << lookup;
    }
  });
}

TEST(DensityInEveryCell, AttenuatesABeamByItsOpticalDepth) {
  const Ray ray{{0.02, 0.11, 0.93}, {0.8, 0.61, -0.53}};
  for (const Shape& shape : {Shape{7, 5, 6}, {331, 257, 0}, {47, 39, 53}}) {
    for (const Spacing spacing : {Spacing::even, Spacing::uneven}) {
      const Mesh mesh = make_mesh(cube, shape, Boundary::vacuum, spacing);
      SCOPED_TRACE(describe(mesh));
      const std::vector<double> density = scrambled(mesh.cell_count(), 0.01, 8.0);
      double passing = 1.0;
      double length = 0.0;
      for (const Path::Segment& segment : trace(mesh, ray).segments) {
        const double absorbed = -passing * std::expm1(-density[segment.cell] * segment.length);
        length += absorbed / density[segment.cell];
        passing -= absorbed;
      }
      Problem problem = filled(mesh, point_pulse(ray.from, Beam{ray.along}), absorber, by_cell(density));
      problem.tallies.cell_errors = false;
      const Totals totals = run(problem, test_options(50'000)).totals;
      EXPECT_TRUE(agrees(totals.leakage, passing));
      EXPECT_TRUE(agrees(totals.track_length, length));
      EXPECT_TRUE(agrees(totals.energy_deposition, (1.0 - passing) * mev));
    }
  }
}

/// A beam that enters at the lower end of x, in a slab whose halves differ in density.
Problem two_layers(const Mesh& mesh, const OneSpeed& material, double first_density, double second_density) {
  const double from = mesh.x.front();
  const double to = mesh.x.back();
  Problem problem = filled(mesh, pulse(layer(mesh, from, from), Beam{{1, 0, 0}}), material, first_density);
  add_region(problem, layer(mesh, 0.5 * (from + to), to), material, second_density);
  return problem;
}

TEST(DensityContrast, AThinLayerKeepsItsDepositBesideOne1e30TimesDenser) {
  const Mesh mesh = slab(even_edges(1.0, 3.0, 4));
  const double half = std::exp(-0.5);
  const double both = std::exp(-1.0);
  for_each_tracker(test_options(20'000), [&](const Options& options) {
    EXPECT_TRUE(cells_agree(run(two_layers(mesh, absorber, thin, 1.0), options).deposition,
                            {{0.5 * thin * mev}, {0.5 * thin * mev}, {(1 - half) * mev}, {(half - both) * mev}}));
    EXPECT_TRUE(
        cells_agree(run(two_layers(mesh, absorber, 1.0, thin), options).deposition,
                    {{(1 - half) * mev}, {(half - both) * mev}, {both * thin * mev / 2}, {both * thin * mev / 2}}));
  });
}

// The free path in the wall is far below the spacing of positions there.
TEST(DensityContrast, AWallOfDensity1e30AbsorbsAtItsSurface) {
  for (const std::int64_t cells : {4, 70'000}) {
    Problem problem = two_layers(slab(even_edges(1.0, 3.0, cells)), absorber, 1.0, 1e30);
    problem.tallies.cell_errors = false;
    for_each_tracker(test_options(cells == 4 ? 20'000 : 200), [&](const Options& options) {
      const Outcome outcome = run(problem, options);
      const double arriving = std::exp(-1.0);
      // Each arrival scores an exponential variable of mean 1.
      const double error = std::sqrt(arriving * (2.0 - arriving) / options.particles) * standard_errors_allowed;
      EXPECT_NEAR(outcome.deposition.mean[cells / 2] / mev, arriving, error);
      EXPECT_NEAR(outcome.fluence.mean[cells / 2] * (2.0 / cells) * 1e30, arriving, error);
      EXPECT_GT(outcome.deposition.mean[cells / 2], 0.0);
      EXPECT_EQ(outcome.deposition.mean[cells / 2 + 1], 0.0);
      EXPECT_NEAR(outcome.totals.absorption.mean, 1.0, 1e-12);
    });
  }
}

// With the surface at x = 0, positions resolve the free path. Chandrasekhar's H(1) is 1.25125956 for c = 0.5.
TEST(DensityContrast, AWallOfDensity1e30HasTheAlbedoOfAHalfSpace) {
  const double albedo = 1.0 - 1.25125956 * std::sqrt(0.5);
  const Problem problem = two_layers(slab({-1.0, 0.0, 1.0}), OneSpeed{0.5, 0.5}, 0.0, 1e30);
  for_each_tracker(test_options(50'000), [&](const Options& options) {
    const Totals totals = run(problem, options).totals;
    EXPECT_TRUE(agrees(leakage_through(totals, Face::x_min), albedo));
    EXPECT_TRUE(agrees(totals.energy_deposition, (1.0 - albedo) * mev));
  });
}

TEST(OpaqueMedium, SharesASourceOnACornerAmongItsCellsAlikeWithEveryTracker) {
  const Mesh mesh = make_mesh(cube, {10, 10}, Boundary::vacuum);
  for (const double density : {1e4, 1e8, 1e12, 1e30}) {
    SCOPED_TRACE(density);
    const Problem problem = filled(mesh, point_pulse({mesh.x[3], mesh.y[7], 0.0}), OneSpeed{0.7, 0.3}, density);
    const Outcome plain = run(problem, reference_options(test_options(200, 1)));
    for_each_tracker(test_options(200, 1), [&](const Options& options) {
      EXPECT_TRUE(same_histories(run(problem, options), plain, promised_tolerance));
    });
  }
}

TEST(Void, HasFluenceButNoCollisionsOrDeposit) {
  const Problem problem = empty(make_mesh(cube, {5, 5, 5}, Boundary::reflective), pulse(cube));
  for_each_tracker(test_options(500), [&](const Options& options) {
    const Outcome outcome = run(problem, options, time_to_fly(10.0));
    EXPECT_EQ(outcome.steps[0].collisions, 0);
    EXPECT_EQ(outcome.steps[0].alive, 500);
    EXPECT_EQ(outcome.deposition.mean, std::vector<double>(125));
    EXPECT_NEAR(mean_of(outcome.fluence.mean).mean, 10.0, 10.0 * constants_tolerance);
  });
}

}  // namespace
}  // namespace neutral::test
