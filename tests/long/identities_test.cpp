// Exact identities: the flat flux in a reflecting box, and the mean chord of a convex body.

#include "support/support.h"

namespace neutral::test {
namespace {

constexpr Box body{{0, 0, 0}, {1, 2, 3}};

double volume_of(const Mesh& mesh) { return mesh.dimensions() == 3 ? 6.0 : 2.0; }

std::vector<Mesh> reflecting_boxes(const Shape& flat, const Shape& solid) {
  std::vector<Mesh> meshes;
  for (const Spacing spacing : {Spacing::even, Spacing::uneven}) {
    for (const Shape& shape : {flat, solid}) meshes.push_back(make_mesh(body, shape, Boundary::reflective, spacing));
  }
  return meshes;
}

void expect_flat(const CellTally& fluence, double value) {
  EXPECT_TRUE(cells_agree(fluence, std::vector(fluence.mean.size(), Truth{value})));
}

TEST(ReflectingBox, SteadyFluxIsSourceOverAbsorption) {
  for (const Mesh& mesh : reflecting_boxes({5, 4}, {3, 4, 2})) {
    SCOPED_TRACE(describe(mesh));
    const Problem problem = filled(mesh, {body, mev, Isotropic{}, Rate{7.0}}, OneSpeed{1.5, 0.5});
    for_each_capture(test_options(200'000), [&](const Options& options) {
      expect_flat(run(problem, options).fluence, 7.0 / volume_of(mesh) / 0.5);
    });
  }
}

TEST(ReflectingBox, PulseDecaysExponentiallyAndStaysFlat) {
  for (const Mesh& mesh : reflecting_boxes({5, 4}, {3, 4, 2})) {
    SCOPED_TRACE(describe(mesh));
    for_each_capture(test_options(100'000), [&](const Options& options) {
      Solver solver(filled(mesh, pulse(body), OneSpeed{1.5, 0.5}), options);
      for (int step = 0; step < 4; ++step) {
        const double length = (std::exp(-0.5 * step) - std::exp(-0.5 * (step + 1))) / 0.5;
        EXPECT_TRUE(agrees(checked_advance(solver, time_to_fly(1.0)).totals.track_length, length));
        expect_flat(solver.tally(Score::fluence, Period::last_step), length / volume_of(mesh));
      }
    });
  }
}

Problem patchwork_scatterer(const Mesh& mesh, double least_density, double most_density) {
  return filled(mesh, pulse(body), OneSpeed{1.0, 0.0},
                by_cell(scrambled(mesh.cell_count(), least_density, most_density)));
}

TEST(ReflectingBox, FluxStaysFlatWhereScatteringChangesFromCellToCell) {
  for (const Mesh& mesh : reflecting_boxes({5, 4}, {3, 4, 2})) {
    SCOPED_TRACE(describe(mesh));
    const Outcome outcome = run(patchwork_scatterer(mesh, 0.01, 30.0), test_options(100'000), time_to_fly(2.0), 2);
    EXPECT_NEAR(outcome.totals.track_length.mean, 4.0, 4.0 * constants_tolerance);
    expect_flat(outcome.fluence, 4.0 / volume_of(mesh));
  }
}

/// The cells are too many to judge one by one, so this judges where the particles end up and what they meet.
void expect_equilibrium(const Mesh& mesh, double least_density, double most_density) {
  Problem problem = patchwork_scatterer(mesh, least_density, most_density);
  problem.tallies.cell_errors = false;
  const std::vector<double>& density = *std::get<CellValues>(problem.regions[0].density);
  const std::vector<double> volumes = each(cell_boxes(mesh), volume);
  const double mean_density =
      std::inner_product(density.begin(), density.end(), volumes.begin(), 0.0) / volume_of(mesh);
  double faces_per_metre = 0.0;
  for (int axis = 0; axis < mesh.dimensions(); ++axis) faces_per_metre += 0.5 * mesh.shape()[axis] / body.upper[axis];

  // Counts have no error bars of their own, so independent runs give them one.
  std::vector<double> facets;
  std::vector<double> collisions;
  std::vector<Particle> census;
  Options options = test_options(1000, 1);
  for (int trial = 0; trial < 50; ++trial, ++options.seed) {
    const Outcome outcome = run(problem, options, time_to_fly(1.0));
    const std::vector<double>& fluence = outcome.fluence.mean;
    EXPECT_NEAR(std::inner_product(fluence.begin(), fluence.end(), volumes.begin(), 0.0), 1.0, constants_tolerance);
    facets.push_back(outcome.steps[0].facets / 1000.0);
    collisions.push_back(outcome.steps[0].collisions / 1000.0);
    census.insert(census.end(), outcome.census.begin(), outcome.census.end());
  }
  EXPECT_TRUE(agrees(mean_of(facets), faces_per_metre));
  EXPECT_TRUE(agrees(mean_of(collisions), mean_density));
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    EXPECT_TRUE(
        follows(each(census, [&](const Particle& p) { return p.position[axis]; }), uniform(0, body.upper[axis])));
  }
}

TEST(ReflectingBox, EventRatesOnManyTilesOfThinCells) {
  for (const Mesh& mesh : reflecting_boxes({300, 270}, {45, 41, 43})) {
    SCOPED_TRACE(describe(mesh));
    expect_equilibrium(mesh, 0.01, 1.0);
  }
}

TEST(ReflectingBox, EventRatesOnManyTilesOfThickCells) {
  for (const Mesh& mesh : reflecting_boxes({300, 270}, {45, 41, 43})) {
    SCOPED_TRACE(describe(mesh));
    expect_equilibrium(mesh, 0.1, 400.0);
  }
}

/// One neutron enters, evenly over the surface, with density 2 mu about the inward normal.
std::vector<Source> isotropic_bath(const Mesh& mesh) {
  const double surface = mesh.dimensions() == 3 ? 22.0 : 6.0;
  std::vector<Source> sources;
  for (int face = 0; face < 2 * mesh.dimensions(); ++face) {
    const int axis = face / 2;
    Box box = body;
    box.lower[axis] = box.upper[axis] = face % 2 * body.upper[axis];
    Vector inward{};
    inward[axis] = face % 2 == 0 ? 1.0 : -1.0;
    sources.push_back({box, mev, Cosine{inward}, Pulse{volume_of(mesh) / body.upper[axis] / surface}});
  }
  return sources;
}

TEST(MeanChord, IsFourVolumesOverSurfaceWithOrWithoutScattering) {
  for (const auto& [shape, chord] : {std::pair{Shape{3, 4, 5}, 12.0 / 11.0}, {Shape{3, 4, 0}, 4.0 / 3.0}}) {
    const Mesh mesh = make_mesh(body, shape, Boundary::vacuum, Spacing::uneven);
    for (const double density : {0.0, 3.0}) {
      SCOPED_TRACE(describe(mesh) + ", density " + std::to_string(density));
      Problem problem = filled(mesh, {}, OneSpeed{1.0, 0.0}, density);
      problem.sources = isotropic_bath(mesh);
      const Outcome outcome = run(problem, test_options(1'000'000));
      EXPECT_TRUE(agrees(outcome.totals.track_length, chord));
      expect_flat(outcome.fluence, chord / volume_of(mesh));
      // In equilibrium, as many leave through each face as enter there.
      for (std::size_t face = 0; face < problem.sources.size(); ++face) {
        EXPECT_TRUE(
            agrees(outcome.totals.leakage_by_face[face], std::get<Pulse>(problem.sources[face].emission).neutrons));
      }
    }
  }
}

}  // namespace
}  // namespace neutral::test
