// What only a solver on a GPU does. The rest of the suite is run there with NEUTRAL_TEST_DEVICE=cuda.

#include "on_gpu.h"

namespace neutral::test {
namespace {

template <class Call>
std::string refusal(const Call& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST_F(OnGpu, DeviceArraysWithGhostsGiveWhatHostArraysGiveOnTheCpu) {
  for (const Shape& shape : {Shape{23, 17, 0}, {7, 6, 5}}) {
    const Problem problem = medley(Physics::standard, shape, Spacing::uneven);
    const Mesh& mesh = problem.mesh;
    const std::int64_t size = (shape[0] + 4) * (shape[1] + 4) * (shape[2] + 4);
    Solver gpu(problem, gpu_options(2000, 4));
    Solver cpu(problem, reference_options(gpu.options()));
    for (const Per per : {Per::cell, Per::volume, Per::mass}) {
      const std::vector<double> density = scrambled(size, 0.1, 3.0 + static_cast<double>(per));
      cpu.set_density(cell_array(density.data(), mesh, 2));
      gpu.set_density(device_cell_array(to_device(density).data(), mesh, 2));
      ASSERT_TRUE(same_histories(run(gpu, medley_step), run(cpu, medley_step)));

      std::vector<double> expected(size, 1.0);
      const auto heat = to_device(expected);
      cpu.add_energy_deposition(cell_array(expected.data(), mesh, 2), 3.0, per);
      gpu.add_energy_deposition(device_cell_array(heat.data(), mesh, 2), 3.0, per);
      EXPECT_GT(*std::max_element(expected.begin(), expected.end()), 100.0);
      EXPECT_TRUE(all_close(to_host(heat), expected, 1e-9));
    }
  }
}

TEST_F(OnGpu, BadDensitiesOnTheDeviceAreNamedAsOnTheHostAndChangeNothing) {
  const Problem problem = medley(Physics::standard, {9, 8, 7});
  Solver gpu(problem, gpu_options(500, 2));
  Solver cpu(problem, reference_options(gpu.options()));
  std::vector<double> density(problem.mesh.cell_count(), 1.0);
  density[100] = -2.5;
  density[101] = infinity;
  density[400] = std::nan("");
  const std::string found =
      refusal([&] { gpu.set_density(device_cell_array(to_device(density).data(), problem.mesh)); });
  EXPECT_NE(found.find("cell (1, 3, 1) has density -2.5 kg/m^3, the first of 3 bad cells"), std::string::npos) << found;
  EXPECT_EQ(found, refusal([&] { cpu.set_density(density); }));
  EXPECT_TRUE(same_histories(run(gpu, medley_step), run(cpu, medley_step)));
}

TEST_F(OnGpu, RefusesWhatRunsOnlyOnTheCpu) {
  const Problem problem = medley(Physics::standard, {4, 4});
  const auto refusal_of = [&](const std::function<void(Options&)>& change) {
    Options options = gpu_options(10, 1);
    change(options);
    return refusal([&] { plan(problem, options, Timing::stepped); });
  };
  EXPECT_EQ(refusal_of([](Options& options) { options.device = "cuda:0"; }), "accepted");
  EXPECT_EQ(refusal_of([](Options& options) { options.observer = [](const Observation&) {}; }),
            "run.device: an observer runs only on the CPU, and run.device is 'cuda'.");
  EXPECT_EQ(refusal_of([](Options& options) {
              options.tracker = "mine";
              options.plugins.trackers["mine"] = [](Wave&) {};
            }),
            "run.tracker: a plug-in's tracker runs only on the CPU, and run.device is 'cuda'.");
  for (const char* name : {"cuda:", "cuda:-1", "cuda:0x", "cuda:4096", "cuda0"}) {
    EXPECT_NE(refusal_of([&](Options& options) { options.device = name; }).find("offer: cpu, cuda, cuda:0"),
              std::string::npos);
  }
}

// Long tracks at every slope, in tiles that the mesh cuts short, with a void that must get exactly nothing.
TEST_F(OnGpu, LongTracksAreScoredAsTheCpuScoresThem) {
  for (const Shape& shape : {Shape{530, 301, 0}, {70, 41, 37}}) {
    for (const Spacing spacing : {Spacing::even, Spacing::uneven}) {
      for (const bool rough : {false, true}) {
        const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, shape, Boundary::reflective, spacing);
        SCOPED_TRACE(describe(mesh) + (rough ? ", rough" : ""));
        Problem problem = filled(mesh, pulse(extent(mesh)), OneSpeed{0.5, 0.1});
        if (rough) problem.regions[0].density = by_cell(scrambled(mesh.cell_count(), 0.5, 2.0));
        problem.regions.push_back({Box{{0.2, 0.3, 0.0}, {0.6, 0.7, 1.0}}, "void"});
        problem.tallies.cell_errors = spacing == Spacing::even;
        const Options options = gpu_options(700, 3);
        const Outcome found = run(problem, options, time_to_fly(3.0), 2);
        const Outcome expected = run(problem, reference_options(options), time_to_fly(3.0), 2);
        EXPECT_TRUE(same_histories(found, expected));
        EXPECT_EQ(std::count(found.deposition.mean.begin(), found.deposition.mean.end(), 0.0),
                  std::count(expected.deposition.mean.begin(), expected.deposition.mean.end(), 0.0));
      }
    }
  }
}

// Small enough to run under compute-sanitizer.
TEST_F(OnGpu, EveryKernelFollowsTheHistoriesOfTheCpu) {
  for (const Physics physics : {Physics::standard, Physics::miniapp}) {
    for (const Shape& shape : {Shape{40, 30, 0}, {6, 5, 7}}) {
      const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, shape, Boundary::reflective);
      Problem problem =
          filled(mesh, pulse(extent(mesh)), Mixture{{1.0, 10.0, 3.0, 0.5}}, 5.0 * density_of_unit_barn(10.0));
      problem.tallies = {};
      Options base = gpu_options(300, 2);
      base.physics = physics;
      const auto results = [&](const Options& options) {
        Solver solver(problem, options);
        solver.advance(time_to_fly(0.5));
        const StepReport report = solver.advance(time_to_fly(0.5));
        return std::pair(std::array{report.facets, report.collisions, report.alive},
                         solver.tally(Score::energy_deposition, Period::run).mean);
      };
      const auto expected = results(reference_options(base));
      EXPECT_GT(expected.first[1], 100);
      for (const char* lookup : {"hash", "binary"}) {
        base.lookup = lookup;
        for_each_tracker(base, [&](const Options& options) {
          const auto found = results(options);
          EXPECT_EQ(found.first, expected.first);
          EXPECT_TRUE(all_close(found.second, expected.second, 1e-9));
        });
      }
    }
  }
}

// It starts with room for `particles`, which a running source with no population control soon outgrows.
TEST_F(OnGpu, TheCensusGrowsAndDropsNoParticle) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {20, 20}, Boundary::reflective);
  Source source = pulse(extent(mesh));
  source.emission = Rate{1e9};
  for_each_tracker(uncontrolled(gpu_options(900, 3)), [&](const Options& options) {
    Solver solver(empty(mesh, source), options);
    for (std::int64_t step = 1; step <= 5; ++step)
      EXPECT_EQ(checked_advance(solver, time_to_fly(0.5)).alive, 900 * step);
  });
}

// Longer than one launch of any tracker, and than the rounds after which a steady solve sends scouts ahead.
TEST_F(OnGpu, VeryLongHistoriesLoseNoEventBetweenLaunches) {
  constexpr std::int64_t cells = 66'000;
  const Problem problem = empty(slab(even_edges(0.0, 1.0, cells)), point_pulse({0.0, 0.5, 0.0}, Beam{{1, 0, 0}}));
  for_each_tracker(gpu_options(7, 1), [&](const Options& options) {
    const Outcome outcome = run(problem, options);
    EXPECT_EQ(outcome.steps[0].facets, 7 * cells);
    EXPECT_TRUE(all_close(outcome.fluence.mean, std::vector(cells, 1.0), 1e-9));
  });
}

TEST(WithoutGpu, DeviceArraysAndStreamsAreRefused) {
  const Problem problem = medley(Physics::standard, {4, 4});
  Options options = reference_options(test_options(10, 1));
  Solver solver(problem, options);
  std::vector<double> values(16, 1.0);
  const auto marked = device_cell_array(values.data(), problem.mesh);
  EXPECT_THROW(solver.set_density(marked), InputError);
  EXPECT_THROW(solver.add_energy_deposition(marked), InputError);
  options.stream = &values;
  EXPECT_THROW(Solver(problem, options), InputError);
}

TEST(WithoutGpu, AskingForOneIsAnErrorThatSaysWhy) {
  const auto found = core::gpu::count_devices();
  if (found.count > 0) GTEST_SKIP() << "needs a machine without a GPU";
  Options options = test_options(10, 1);
  options.device = "cuda";
  EXPECT_EQ(refusal([&] {
              Solver(medley(Physics::standard, {4, 4}), options);
            }),
            "run.device: is 'cuda', but " + found.why_none + ". This build and machine offer: cpu.");
}

}  // namespace
}  // namespace neutral::test
