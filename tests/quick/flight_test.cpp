// Flights where the geometry is hardest, with every tracker.

#include "support/support.h"

namespace neutral::test {
namespace {

// On these meshes every edge is a binary fraction, so ties are exact.
constexpr Box cube{{0, 0, 0}, {1, 1, 1}};
const std::vector<Shape> binary_shapes{{1, 1, 0}, {1, 1, 1}, {4, 4, 0}, {4, 4, 4}, {512, 256, 0}, {64, 64, 32}};

void expect_flights(const Mesh& mesh, const std::vector<Ray>& rays, double tolerance = 1e-9) {
  SCOPED_TRACE(describe(mesh));
  const bool long_rows = std::max({mesh.x.size(), mesh.y.size(), mesh.z.size()}) > 10'000;
  for_each_tracker(test_options(3, 1), [&](const Options& options) {
    // On a GPU these launch kernels for each facet, and would take minutes.
    if (long_rows && !testing_cpu() && options.tracker.starts_with("events")) return;
    for (std::size_t i = 0; i < rays.size(); ++i)
      EXPECT_TRUE(flies_true(mesh, rays[i], options, tolerance)) << "ray " << i;
  });
}

void expect_flights_in_cubes(const std::vector<Ray>& rays) {
  for (const Shape& shape : binary_shapes) {
    for (const Boundary boundary : {Boundary::vacuum, Boundary::reflective}) {
      SCOPED_TRACE(name(boundary));
      expect_flights(make_mesh(cube, shape, boundary), rays);
    }
  }
}

TEST(Flight, ParallelToAnAxis) {
  expect_flights_in_cubes({{{0.3, 0.6, 0.1}, {1, 0, 0}, 3.33},
                           {{0.3, 0.6, 0.1}, {0, -1, 0}, 3.33},
                           {{0.3, 0.6, 0.1}, {-0.0, 0, 1}, 3.33},
                           {{0.3, 0.6, 0.1}, {1, 1e-200, -1e-17}, 3.33},
                           {{0.3, 0.0, 1.0}, {1, 1e-320, -1e-320}, 3.33}});
}

TEST(Flight, AlongAFaceScoresInTheCellAbove) {
  expect_flights_in_cubes({{{0.3, 0.5, 0.25}, {-1, 0, 0}, 2.71},
                           {{0.75, 0.1, 0.3}, {-0.0, 3, 1}, 2.71},
                           {{0.3, 0.0, 0.0}, {1, 0, 0}, 2.71},
                           {{1.0, 0.3, 1.0}, {0, 1, 0}, 2.71}});
}

TEST(Flight, ThroughCornersCrossesXThenYThenZ) {
  expect_flights_in_cubes({{{0.0, 0.0, 0.0}, {1, 1, 1}, 4.3},
                           {{0.5, 0.5, 0.3}, {-1, 1, 0}, 4.3},
                           {{0.375, 0.375, 0.375}, {-1, -1, -1}, 4.3}});
}

TEST(Flight, FromAFaceStartsInTheCellThatItHeadsInto) {
  expect_flights_in_cubes({{{0.5, 0.3, 0.6}, {-3, 1, 0.7}, 1.9},
                           {{0.25, 0.75, 0.5}, {1.1, -2.3, -0.7}, 1.9},
                           {{0.0, 0.3, 0.6}, {3, 1, 0.7}, 1.9},
                           {{1.0, 1.0, 1.0}, {-1.3, -0.4, -0.9}, 1.9}});
}

TEST(Flight, AcrossManyTiles) {
  const std::vector<Ray> rays{{{0.11, 0.23, 0.37}, {0.8, 0.31, 0.23}, 9.0},
                              {{0.91, 0.53, 0.17}, {-0.013, -0.9, 0.41}, 9.0},
                              {{0.47, 0.03, 0.71}, {0.21, 0.19, -0.93}, 9.0}};
  for (const Spacing spacing : {Spacing::even, Spacing::uneven}) {
    for (const Shape& shape : {Shape{331, 257, 0}, {47, 39, 53}}) {
      expect_flights(make_mesh(cube, shape, Boundary::reflective, spacing), rays);
    }
    // Rounding adds up along a row of cells, so the longest rows are held only to what is promised.
    for (const Shape& shape : {Shape{65'536, 1, 0}, {70'001, 1, 0}, {2, 3, 12'007}}) {
      expect_flights(make_mesh(cube, shape, Boundary::reflective, spacing), rays, promised_tolerance);
    }
  }
}

TEST(Flight, FarFromTheOrigin) {
  const Box far{{1e6, -3e5, 7e4}, {1e6 + 1, -3e5 + 1, 7e4 + 1}};
  const Vector start{1e6 + 0.31, -3e5 + 0.77, 7e4 + 0.13};
  for (const Shape& shape : {Shape{9, 7, 0}, {9, 7, 5}, {331, 257, 0}}) {
    for (const Spacing spacing : {Spacing::even, Spacing::uneven}) {
      // Positions there are 1e-10 m apart, and the finest cells are 1e-3 m wide.
      expect_flights(make_mesh(far, shape, Boundary::reflective, spacing), {{start, {0.8, -0.31, 0.23}, 5.0}}, 1e-6);
    }
  }
}

TEST(Flight, ThroughCellsOfVeryDifferentWidths) {
  const Mesh mesh{.x = {-1e3, -1.0, -1e-9, 0.0, 1e-12, 1e-6, 1.0, 1e3}, .y = {-50.0, 0.0, 1e-10, 4e3}};
  expect_flights(mesh, {{{-900.0, -20.0, 0.0}, {1, 0.1, 0.5}}, {{5e-13, 5e-11, 0.0}, {-1, 1, 0}}});
}

TEST(SourceOnAFace, LeaksAtOnceThroughVacuum) {
  const Mesh mesh = make_mesh(cube, {4, 4, 4}, Boundary::vacuum);
  for_each_tracker(test_options(5, 1), [&](const Options& options) {
    for (int face = 0; face < 6; ++face) {
      Vector point{0.3, 0.3, 0.3};
      Vector outward{0.1, 0.1, 0.1};
      point[face / 2] = face % 2;
      outward[face / 2] = face % 2 - 0.5;
      const Outcome outcome = run(filled(mesh, point_pulse(point, Beam{outward}), OneSpeed{1e30, 0.0}), options);
      EXPECT_NEAR(outcome.totals.leakage_by_face[face].mean, 1.0, 1e-12) << "face " << face;
      EXPECT_EQ(outcome.totals.track_length.mean, 0.0);
    }
  });
}

TEST(SourceOnAFace, ReflectsAtOnceFromAMirror) {
  const Mesh mesh = make_mesh(cube, {4, 4, 4}, Boundary::reflective);
  for_each_tracker(test_options(5, 1), [&](const Options& options) {
    const auto fluence = [&](const Vector& along) {
      return run(empty(mesh, point_pulse({0, 1, 0}, Beam{along})), options, time_to_fly(2.0)).fluence.mean;
    };
    EXPECT_TRUE(all_close(fluence({-0.3, 0.5, -0.7}), fluence({0.3, -0.5, 0.7}), 1e-12));
  });
}

TEST(Census, WinsATieWithAFacet) {
  const Source source = point_pulse({0.0, 0.5, 0.0}, Beam{{1, 0, 0}});
  for_each_tracker(test_options(1, 1), [&](const Options& options) {
    const double reach = run(empty(slab({0.0, 9.0}), source), options, 1e-7).census.at(0).position[0];
    const Outcome outcome = run(empty(slab({0.0, reach}), source), options, 1e-7, 2);
    EXPECT_EQ(each(outcome.steps, &StepReport::alive), (std::vector{1.0, 0.0}));
    EXPECT_EQ(each(outcome.steps, &StepReport::facets), (std::vector{0.0, 1.0}));
    EXPECT_EQ(outcome.steps[1].totals.track_length.mean, 0.0);
  });
}

void expect_failure(const Problem& problem, const Options& options, double dt) {
  Solver solver(problem, options);
  EXPECT_THROW(solver.advance(dt), RunError);
  EXPECT_EQ(solver.steps_taken(), 0);
}

TEST(Sliver, ACellThatIsOnlyRoundingIsRefused) {
  const Problem problem = empty(slab({0.0, 0.3, 0.1 + 0.2, 1.0}), point_pulse({0.5, 0.5, 0.5}));
  EXPECT_THROW(plan(problem, test_options(100), Timing::steady), InputError);
}

TEST(EndlessHistory, FailsTheStep) {
  const Mesh mirrors = make_mesh(cube, {4, 4}, Boundary::reflective);
  const Mesh open = make_mesh(cube, {4, 4}, Boundary::vacuum);
  const Vector start{0.3, 0.3, 0.0};
  Options limited = test_options(20, 1);
  limited.max_events = 10'000;
  for_each_tracker(limited, [&](const Options& options) {
    expect_failure(empty(mirrors, point_pulse(start)), options, infinity);
    expect_failure(empty(mirrors, point_pulse(start)), options, 1e50);
    expect_failure(empty(slab({0.0, 1.0}), point_pulse(start, Beam{{0, 1, 0}})), options, infinity);
    expect_failure(empty(open, point_pulse(start, Beam{{0, 0, 1}})), options, infinity);
    expect_failure(filled(mirrors, point_pulse(start), OneSpeed{5.0, 0.0}), options, infinity);
    expect_failure(filled(open, point_pulse(start), OneSpeed{1e30, 0.0}), options, 1e-9);
  });
}

TEST(EndlessHistory, IsFoundBeforeAllParticlesHaveHadTheirEvents) {
  if (!testing_cpu()) GTEST_SKIP() << "A GPU moves all its particles at once.";
  const Mesh tiles = make_mesh(cube, {400, 400}, Boundary::reflective);
  Options limited = test_options(1'000'000, 1);
  limited.max_events = 100'000;  // 1e11 events in all
  for_each_tracker(limited, [&](const Options& options) {
    expect_failure(filled(tiles, point_pulse({0.3, 0.3, 0.0}), OneSpeed{20.0, 0.0}), options, 1.0);
  });
}

TEST(EndlessHistory, IsFoundWithTheDefaultLimit) {
  expect_failure(empty(make_mesh(cube, {2000, 2}, Boundary::reflective), point_pulse({0.3, 0.3, 0.0}, Beam{{1, 0, 0}})),
                 test_options(4, 1), infinity);
}

TEST(EndlessHistory, IsNotARareOneThatGrazesBetweenMirrors) {
  Mesh mesh = slab({0.0, 1.0});
  mesh.y = even_edges(0.0, 1.0, 2000);
  Problem problem = empty(mesh, point_pulse({0.5, 0.5, 0.5}, Beam{{1, 0, 0}}));
  problem.tallies.scores = {Score::energy_deposition};
  problem.sources.push_back(point_pulse({0.5, 0.5, 0.5}, Beam{{5e-5, 1, 0}}));  // 2e7 facets
  problem.sources[1].emission = Pulse{2e-4};
  const StepReport report = Solver(problem, test_options(50'000, 1)).advance(infinity);
  EXPECT_GT(report.facets, 20'000'000);
  EXPECT_NEAR(report.totals.leakage.mean, 1.0002, 1e-9);
}

TEST(EndlessHistory, IsNotOneThatFliesAlongZInAnAbsorber) {
  const Problem problem = filled(slab({0.0, 1.0}), point_pulse({0.5, 0.5, 0.0}, Beam{{0, 0, -1}}), OneSpeed{0.0, 0.01});
  for_each_tracker(test_options(10'000), [&](const Options& options) {
    const Outcome outcome = run(problem, options);
    EXPECT_TRUE(agrees(in_cell(outcome.fluence, 0), 100.0));
    EXPECT_EQ(outcome.steps[0].facets, 0);
  });
}

TEST(MaxEvents, CountsTheEventsOfOneParticleInOneStep) {
  Mesh mesh = slab(even_edges(0.0, 1000.0, 1000));
  const Problem problem = empty(mesh, point_pulse({0.5, 0.5, 0.0}, Beam{{1, 0, 0}}));
  Options limited = test_options(9, 1);
  limited.max_events = 300;
  for_each_tracker(limited, [&](const Options& options) {
    EXPECT_EQ(run(problem, options, time_to_fly(300.0), 3).steps[2].facets, 9 * 300);
    expect_failure(problem, options, time_to_fly(301.0));
  });
}

}  // namespace
}  // namespace neutral::test
