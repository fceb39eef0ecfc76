// Several ranks give the histories of one process, and fail together. A restart gives those of the unbroken run.

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "support/busy_host.h"
#include "support/property.h"
#include "support/support.h"

namespace neutral::test {
namespace {

using Bytes = std::vector<std::byte>;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum Parallel;

/// Of 23 x 17 cells. No cut runs right across, and one block is a single cell.
const Sharing pinwheel{5,
                       decomposed,
                       {{{0, 0, 0}, {10, 7, 1}},
                        {{10, 0, 0}, {23, 8, 1}},
                        {{9, 8, 0}, {23, 17, 1}},
                        {{0, 7, 0}, {9, 17, 1}},
                        {{9, 7, 0}, {10, 8, 1}}}};

void expect_as_one_process(const Problem& problem, const Options& options, const Sharing& sharing, double dt,
                           int steps = 1) {
  const Outcome expected = run(problem, reference_options(options), dt, steps);
  on_ranks(sharing, options, [&](int /*rank*/, const Options& own) {
    Solver solver = solver_on_rank(problem, own);
    std::vector<StepReport> reports(steps);
    for (StepReport& report : reports) report = solver.advance(dt);
    EXPECT_TRUE(same_histories(gather_outcome(solver, problem.mesh, reports), expected, promised_tolerance))
        << describe(problem.mesh) << ", " << describe(options);
  });
}

TEST(Ranks, GiveABusyHostWhatOneProcessGives) {
  for (const Shape& shape : {Shape{23, 17, 0}, {7, 6, 5}}) {
    BusyHost host(shape, shape[2] == 0 ? Spacing::even : Spacing::uneven);
    for (const std::int64_t batches : {1, 3}) {
      Options options = test_options(600, batches);
      options.threads = 2;
      const auto expected = host.run(reference_options(options));
      std::vector<Sharing> sharings{{7, replicated}};
      if (shape[2] == 0) sharings.push_back(pinwheel);
      for (int ranks = 1; ranks <= 4; ++ranks)
        sharings.insert(sharings.end(), {{ranks, replicated}, {ranks, decomposed}});
      for (const Sharing& sharing : sharings) {
        on_ranks(sharing, options, [&](int /*rank*/, const Options& own) {
          EXPECT_TRUE(same_findings(host.run(own), expected, rank_tolerance)) << batches << " batches";
        });
      }
    }
  }
}

TEST(Ranks, PassFlightsOnWithEveryTrackerAndBothModels) {
  for (const Physics physics : {Physics::standard, Physics::miniapp}) {
    Options options = test_options(300, 2);
    options.physics = physics;
    for_each_tracker(options, [&](const Options& tried) {
      expect_as_one_process(medley(physics, {23, 17}), tried, pinwheel, medley_step, 2);
    });
  }
}

// The left block is so thin that, by its own densities, nothing could collide.
TEST(Ranks, KeepAFlightsDepthForTheDenserBlockAhead) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {2, 1, 1}}, {60, 30}, Boundary::vacuum);
  Problem problem =
      filled(mesh, pulse(layer(mesh, 0, 0.5)), OneSpeed{1.0, 1.0}, by_cell(scrambled(mesh.cell_count(), 1e-6, 1e-5)));
  problem.regions.push_back({layer(mesh, 1, 2), "m0", by_cell(scrambled(mesh.cell_count(), 0.5, 2.0))});
  expect_as_one_process(problem, test_options(500, 2), {2, decomposed}, infinity);
}

TEST(Ranks, MayHaveNoParticles) {
  const Mesh mesh = slab(even_edges(0.0, 9.0, 9));
  const Problem problem = filled(mesh, pulse(layer(mesh, 0.0, 0.5)), OneSpeed{1.0, 1.0});
  expect_as_one_process(problem, test_options(200, 4), {3, decomposed}, time_to_fly(0.5), 2);
  expect_as_one_process(problem, test_options(2, 2), {5, replicated}, time_to_fly(0.5), 2);
}

TEST(Ranks, BearMoreParticlesThanFitInOneRound) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {4, 4}, Boundary::vacuum);
  Problem problem = filled(mesh, pulse(layer(mesh, 0.0, 0.2)), OneSpeed{0.0, 1.0});
  problem.sources.push_back({.energy = mev, .shape = by_cell(scrambled(16, 1e-9, 1.0))});
  const Sharing halves{2, decomposed, {{{0, 0, 0}, {2, 4, 1}}, {{2, 0, 0}, {4, 4, 1}}}};
  expect_as_one_process(problem, test_options(290'001, 3), halves, infinity);
}

// A beam from corner to corner of the cells, and so of the blocks, on any mesh that is cut in any way.
TEST(AnyBlocks, PassFlightsThroughTheirCorners) {
  check_property([] {
    const Shape shape{pick(2, 9), pick(2, 9), pick(0, 1) * pick(2, 6)};
    const Mesh mesh = make_mesh({{-0.3, 1, 0}, {0.6, 1.9, 0.9}}, shape, static_cast<Boundary>(pick(0, 3) > 0),
                                static_cast<Spacing>(pick(0, 1)));
    Vector corner{};
    Vector along{0, 0, 1};
    std::vector<Block> blocks{{{}, mesh.shape()}};
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
      const int cut = pick(1, static_cast<int>(shape[axis]) - 1);
      corner[axis] = mesh.edges(axis)[pick(0, static_cast<int>(shape[axis]))];
      along[axis] = mesh.edges(axis)[cut] - corner[axis];
      for (std::size_t n = blocks.size(); n-- > 0;) {
        blocks.push_back(blocks[n]);
        blocks[n].upper[axis] = blocks.back().lower[axis] = cut;
      }
    }
    RC_PRE(along != Vector{});
    const Problem problem = filled(mesh, point_pulse(corner, Beam{along}), OneSpeed{0.3, 0.1},
                                   by_cell(scrambled(mesh.cell_count(), 1.0, pick(0, 1) == 0 ? 1.0 : 5.0)));
    Options options = test_options(8, 2);
    options.threads = 1;
    expect_as_one_process(problem, options, {static_cast<int>(blocks.size()), decomposed, blocks}, time_to_fly(1.3), 2);
    RC_ASSERT(!testing::Test::HasFailure());
  });
}

TEST(Ranks, AllFailWhereOneDoesAndGoOnAfterwards) {
  const BusyHost host({23, 17});
  const Options options = test_options(300, 3);
  const auto expected = host.run(reference_options(options));
  for (const Sharing& sharing : {Sharing{2, replicated}, {3, decomposed}}) {
    on_ranks(sharing, options, [&](int rank, const Options& own) {
      const bool odd = rank == 1;
      Solver solver = solver_on_rank(host.problem, own);
      std::vector<StepReport> steps = host.step_to(solver, 2);
      const std::vector<double> density(solver.mesh().cell_count(), odd ? -1.0 : 1.0);
      EXPECT_THAT([&] { solver.set_density(density); },
                  ThrowsMessage<InputError>(testing::AllOf(HasSubstr("has density -1"), HasSubstr("on rank 1"))));
      EXPECT_THROW(solver.set_density(std::vector(odd ? 1 : density.size(), 1.0)), InputError);
      EXPECT_THAT([&] { solver.advance(odd ? 1.0 : 2.0); }, ThrowsMessage<InputError>(HasSubstr("differs on another")));
      EXPECT_THROW(solver.advance(medley_step, [&](double /*done*/) { return !odd; }), Cancelled);
      const Monitor failing = [&](double /*done*/) { return odd ? throw std::domain_error("mine") : true; };
      EXPECT_THAT([&] { solver.advance(medley_step, failing); }, ThrowsMessage<std::exception>(HasSubstr("mine")));
      solver.advance(0.3 * medley_step);
      solver.undo_step();
      steps.push_back(solver.advance(medley_step));
      EXPECT_TRUE(same_findings(host.read(solver, steps), expected, rank_tolerance));
    });
  }
}

TEST(Ranks, RefuseToStartUnlessTheyAgree) {
  const Mesh mesh = slab(even_edges(0.0, 4.0, 4));
  const Problem problem = empty(mesh, pulse(extent(mesh)));
  const auto expect_refused = [&](const Sharing& sharing, std::uint64_t seed_step, const std::string& message) {
    on_ranks(sharing, test_options(100), [&](int rank, Options own) {
      own.seed += seed_step * rank;
      EXPECT_THAT([&] { Solver(problem, own); }, ThrowsMessage<InputError>(HasSubstr(message)));
    });
  };
  const auto cells = [](std::int64_t from, std::int64_t to) { return Block{{from, 0, 0}, {to, 1, 1}}; };
  expect_refused({2, replicated}, 1, "run.seed: differs from rank to rank");
  expect_refused({2, decomposed, {cells(0, 3), cells(2, 4)}}, 0, "ranks 0 and 1 both have the cell (2, 0, 0)");
  expect_refused({2, decomposed, {cells(0, 1), cells(2, 4)}}, 0, "the blocks have 3 of the 4 cells");
  expect_refused({2, decomposed, {cells(0, 1), cells(1, 5)}}, 0, "run.block.upper: is 5");
  expect_refused({2, replicated, {cells(0, 2), cells(2, 4)}}, 0, "run.parallel is 'replicated'");
  expect_refused({5, decomposed}, 0, "5 ranks cannot each have one of 4 cells");
}

TEST(Ranks, ThatAreReplicatedMustHaveTheSameCells) {
  const Mesh mesh = slab({0.0, 1.0, 2.0});
  const Problem problem =
      filled(mesh, {.energy = mev, .emission = Rate{1.0}, .shape = by_cell({1, 2})}, OneSpeed{1, 1});
  on_ranks({2, replicated}, test_options(100), [&](int rank, const Options& own) {
    const auto differ = ThrowsMessage<InputError>(HasSubstr("differ from rank to rank"));
    const std::vector values{1.0 + rank, 2.0 - rank};
    Problem other = problem;
    other.regions[0].density = by_cell(values);
    EXPECT_THAT([&] { Solver(other, own); }, differ);
    other = problem;
    if (rank == 1) other.sources[0].shape = CellValues();
    EXPECT_THAT([&] { Solver(other, own); }, differ);

    Solver solver(problem, own);
    EXPECT_THAT([&] { solver.set_density(values); }, differ);
    EXPECT_THAT([&] { solver.set_materials(std::vector{0, -rank}, std::vector{1.0, 1.0}); }, differ);
    EXPECT_THAT([&] { solver.set_source(0, std::vector{1.0, rank * 1e100}); }, differ);
    const Bytes before = solver.checkpoint();
    solver.set_density(std::vector{1.0, 2.0 + rank * 1e-14});
    const Bytes after = solver.checkpoint();
    EXPECT_THROW(solver.restart(rank == 0 ? before : after), InputError);
  });
}

TEST(Ranks, AllLearnThatParticlesAreTrappedBetweenThem) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {2, 1}, Boundary::reflective);
  Options options = test_options(100, 1);
  options.max_events = 300;
  on_ranks({2, decomposed}, options, [&](int /*rank*/, const Options& own) {
    Solver solver(empty(mesh, pulse(extent(mesh))), own);
    EXPECT_THAT([&] { solver.advance(infinity); }, ThrowsMessage<RunError>(HasSubstr("run.max_events = 300")));
  });
}

/// Each rank's piece after one step, and with all that the second needs, and the findings after the third.
struct Broken {
  Broken(const BusyHost& host, const Sharing& sharing, const Options& options) : pieces(sharing.ranks) {
    on_ranks(sharing, options, [&](int rank, const Options& own) {
      Solver solver = solver_on_rank(host.problem, own);
      host.step_to(solver, 1);
      host.feed(solver);
      pieces[rank] = solver.checkpoint();
      const std::array<BusyHost::Findings, 2> found = go_on(host, solver);
      if (rank == 0) findings = found;
    });
  }

  static std::array<BusyHost::Findings, 2> go_on(const BusyHost& host, Solver& solver) {
    BusyHost::Findings at_once = host.read(solver);
    std::vector steps{solver.advance(medley_step), solver.advance(medley_step)};
    return {std::move(at_once), host.read(solver, std::move(steps))};
  }

  void expect_goes_on(const BusyHost& host, Solver& solver, double tolerance) const {
    const auto found = go_on(host, solver);
    for (int n = 0; n < 2; ++n) EXPECT_TRUE(same_findings(found[n], findings[n], tolerance)) << n;
  }

  std::vector<Bytes> pieces;
  std::array<BusyHost::Findings, 2> findings;
};

TEST(Restart, HasTheBitsOfTheUnbrokenRunOnTheSameRanks) {
  const BusyHost host({23, 17});
  for (const Sharing& sharing : {Sharing{}, {2, replicated}, pinwheel}) {
    const Options options = test_options(3000, 3);
    const Broken broken(host, sharing, options);
    on_ranks(sharing, options, [&](int rank, Options own) {
      own.threads = 3;
      Solver solver = solver_on_rank(host.problem, own);
      solver.advance(medley_step);  // of which nothing may stay
      solver.restart(broken.pieces[rank]);
      EXPECT_THROW(solver.undo_step(), InputError);
      broken.expect_goes_on(host, solver, testing_cpu() ? 0.0 : rank_tolerance);
    });
  }
}

TEST(Restart, GoesOnToAnyOtherRanks) {
  BusyHost host({23, 17});
  const std::vector<Sharing> sharings{{}, {2, replicated}, {4, replicated}, {3, decomposed}, pinwheel};
  for (const bool cell_errors : {true, false}) {
    host.problem.tallies.cell_errors = cell_errors;
    const Options options = test_options(300, 3);
    for (const Sharing& from : sharings) {
      const Broken broken(host, from, options);
      Bytes all;
      for (const Bytes& piece : broken.pieces) all.insert(all.begin(), piece.begin(), piece.end());
      for (const Sharing& to : sharings) {
        on_ranks(to, options, [&](int /*rank*/, const Options& own) {
          SCOPED_TRACE("from " + describe(from));
          Solver solver = solver_on_rank(host.problem, own);
          solver.restart(all);
          broken.expect_goes_on(host, solver, rank_tolerance);
        });
      }
    }
  }
}

TEST(Restart, RefusesADamagedCheckpointOrAnotherProblems) {
  const Mesh mesh = slab({0.0, 1.0, 2.0});
  const Problem problem = filled(mesh, pulse(extent(mesh)), OneSpeed{1.0, 0.1});
  const Options options = test_options(4, 2);
  Solver solver(problem, options);
  solver.advance(time_to_fly(0.1));
  const Bytes good = solver.checkpoint();
  solver.advance(time_to_fly(0.1));
  const Outcome before = read_outcome(solver);
  for (std::size_t at = 0; at < good.size(); ++at) {
    Bytes damaged = good;
    damaged[at] ^= std::byte{1} << (at % 8);
    ASSERT_THROW(solver.restart(damaged), InputError) << "with a bit of byte " << at;
    ASSERT_THROW(solver.restart(std::span(good).first(at)), InputError) << "cut at byte " << at;
  }
  EXPECT_TRUE(same_bits(read_outcome(solver), before));

  const auto expect_refused = [&](const std::string& message, const std::function<void(Problem&, Options&)>& change) {
    Problem other = problem;
    Options others = options;
    change(other, others);
    EXPECT_THAT([&] { Solver(other, others).restart(good); }, ThrowsMessage<InputError>(HasSubstr(message)));
  };
  expect_refused("differs in `mesh`", [](Problem& other, Options&) { other.mesh.x[1] = 0.9; });
  expect_refused("differs in `materials`", [](Problem& other, Options&) {
    other.materials[0].makeup = OneSpeed{1, 0.2};
  });
  expect_refused("differs in `regions`", [](Problem& other, Options&) { other.regions[0].density = 2.0; });
  expect_refused("differs in `sources`", [](Problem& other, Options&) { other.sources[0].energy = 2 * mev; });
  expect_refused("differs in `tallies`", [](Problem& other, Options&) { other.tallies.scores.pop_back(); });
  expect_refused("differs in `run.seed`", [](Problem&, Options& others) { ++others.seed; });
  on_ranks({2, replicated}, options, [&](int /*rank*/, const Options& own) {
    const Bytes piece = Solver(problem, own).checkpoint();
    EXPECT_THAT([&] { Solver(problem, options).restart(piece); },
                ThrowsMessage<InputError>(HasSubstr("was written by 2 ranks, and has 1 pieces")));
  });
}

TEST(Restart, FromAFileThatAFullDiskLeavesWhole) {
  const std::filesystem::path folder = testing::TempDir() + "neutral-restart-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  const std::string file = folder / "run é.checkpoint";
  const BusyHost host({23, 17});
  const Options options = test_options(300, 3);
  on_ranks(pinwheel, options, [&](int /*rank*/, const Options& own) {
    Solver solver = solver_on_rank(host.problem, own);
    host.step_to(solver, 1);
    host.feed(solver);
    solver.write_checkpoint(file);
  });

  Solver solver(host.problem, options);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit full{1000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  EXPECT_THROW(solver.write_checkpoint(file), RunError);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);

  EXPECT_THAT([&] { solver.read_checkpoint(file + "s"); }, ThrowsMessage<InputError>(HasSubstr("No such file")));
  solver.read_checkpoint(file);
  Broken(host, {}, options).expect_goes_on(host, solver, rank_tolerance);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace neutral::test
