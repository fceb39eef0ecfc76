// Bad input is refused, by plan() and by the Solver, under the key that a deck would give it.

#include "support/support.h"

namespace neutral::test {
namespace {

const double nan = std::nan("");

/// Sound input, for each test to spoil in one way at a time.
class BadInput : public testing::Test {
 protected:
  BadInput() { restore(); }

  /// The key of the error that `call` throws.
  static std::string key_of(const std::function<void()>& call) {
    try {
      call();
    } catch (const InputError& error) {
      EXPECT_FALSE(error.reason().empty());
      return error.key();
    }
    return "(accepted)";
  }

  /// The key under which the input is refused; it is then made sound again.
  std::string refusal() {
    std::string key = key_of([&] { plan(problem, options, Timing::stepped); });
    EXPECT_EQ(key_of([&] { Solver(problem, options); }), key);
    restore();
    return key;
  }

  /// Tries each value in one place of the input, which `place` finds anew after each refusal.
  void expect_refused(const std::string& key, const std::function<double&()>& place,
                      const std::vector<double>& values) {
    for (const double value : values) {
      place() = value;
      EXPECT_EQ(refusal(), key) << "for " << value;
    }
  }

  Component& component() { return std::get<Mixture>(problem.materials[0].makeup)[0]; }
  Table& table() { return std::get<Table>(component().scatter); }
  OneSpeed& one_speed() { return std::get<OneSpeed>(problem.materials[1].makeup); }
  Source& source() { return problem.sources[0]; }

  void restore() {
    const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {4, 4, 4}, Boundary::vacuum);
    problem = filled(mesh, pulse(extent(mesh)), Mixture{{1.0, 12.0, Table{{1.0, 1e3, 2e7}, {4.0, 3.0, 1.0}}, 0.1}});
    add_region(problem, layer(mesh, 0.0, 0.5), OneSpeed{1.0, 1.0});
    options = test_options(100, 4);
  }

  Problem problem;
  Options options;
};

TEST_F(BadInput, IsNotWhatTheTestsStartFrom) { EXPECT_EQ(refusal(), "(accepted)"); }

TEST_F(BadInput, Mesh) {
  const auto last_edge = [&]() -> double& { return problem.mesh.y[4]; };
  expect_refused("mesh.y", last_edge, {0.75, 0.1});
  expect_refused("mesh.y.4", last_edge, {nan, infinity, 1e101});
  problem.mesh.x.clear();
  EXPECT_EQ(refusal(), "mesh.x");
  problem.mesh.z = {0.0};
  EXPECT_EQ(refusal(), "mesh.z");
  problem.mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {5000, 5000, 5000}, Boundary::vacuum);
  EXPECT_EQ(refusal(), "mesh");
}

TEST_F(BadInput, Materials) {
  expect_refused("materials.m0.components.0.mass_ratio", [&]() -> double& { return component().mass_ratio; },
                 {0, -1, nan, infinity});
  expect_refused("materials.m0.components.0.atoms", [&]() -> double& { return component().atoms; }, {0, -1, nan});
  expect_refused("materials.m0.components.0.capture",
                 [&]() -> double& { return std::get<double>(component().capture); }, {-1, nan});
  expect_refused("materials.m1.one_speed.scatter", [&]() -> double& { return one_speed().scatter; }, {-1, infinity});
  expect_refused("materials.m1.one_speed.absorb", [&]() -> double& { return one_speed().absorb; }, {-1, nan});
  problem.materials[0].makeup = Mixture{};
  EXPECT_EQ(refusal(), "materials.m0.components");
  problem.materials[0].makeup = Mixture{{}, {.mass_ratio = -1.0}};
  EXPECT_EQ(refusal(), "materials.m0.components.1.mass_ratio");
  problem.materials.push_back(problem.materials[0]);
  EXPECT_EQ(refusal(), "materials.m0");
}

TEST_F(BadInput, Tables) {
  const std::string key = "materials.m0.components.0.scatter";
  expect_refused(key, [&]() -> double& { return table().energy_ev[0]; }, {2e3, -1, nan});
  expect_refused(key, [&]() -> double& { return table().barns[1]; }, {-1, nan, infinity});
  table().barns.pop_back();
  EXPECT_EQ(refusal(), key);
  table() = {};
  EXPECT_EQ(refusal(), key);
}

TEST_F(BadInput, Regions) {
  expect_refused("regions.1.density", [&]() -> double& { return std::get<double>(problem.regions[1].density); },
                 {-1e-9, nan, infinity, 1e101});
  problem.regions[0].material = "unobtainium";
  EXPECT_EQ(refusal(), "regions.0.material");
  problem.regions[1].shape = Box{{0, 0.6, 0}, {1, 0.4, 1}};
  EXPECT_EQ(refusal(), "regions.1.upper");
  problem.regions[1].shape = Sphere{{}, -1.0};
  EXPECT_EQ(refusal(), "regions.1.sphere.radius");
  problem.regions[1].shape = Cylinder{{}, 1.0, {0, 0, 0}};
  EXPECT_EQ(refusal(), "regions.1.cylinder.axis");
}

TEST_F(BadInput, DensitiesByCellAreLeftToTheSolver) {
  std::vector negative(64, 1.0);
  negative[63] = -1.0;
  for (const CellValues& values : {CellValues{}, by_cell(std::vector(63, 1.0)), by_cell(negative)}) {
    problem.regions[0].density = values;
    EXPECT_NO_THROW(plan(problem, options, Timing::stepped));
    EXPECT_EQ(key_of([&] { Solver(problem, options); }), "regions.0.density");
  }
}

TEST_F(BadInput, SourcePlaceAndDirection) {
  expect_refused("sources.0.lower", [&]() -> double& { return source().box.lower[1]; }, {-1e-9, nan});
  expect_refused("sources.0.upper", [&]() -> double& { return source().box.upper[2]; }, {1.0 + 1e-9, -0.5, nan});
  for (const Vector& vector : {Vector{0, 0, 0}, {1, nan, 0}, {infinity, 0, 0}}) {
    source().direction = Beam{vector};
    EXPECT_EQ(refusal(), "sources.0.direction");
    source().direction = Cosine{vector};
    EXPECT_EQ(refusal(), "sources.0.direction.cosine");
  }
}

TEST_F(BadInput, SourceEnergy) {
  expect_refused("sources.0.energy", [&]() -> double& { return std::get<double>(source().energy); },
                 {0, -1, nan, 0.5, 2.1e7});
  const auto refusal_of = [&](const Spectrum& spectrum) {
    source().energy = spectrum;
    return refusal();
  };
  EXPECT_EQ(refusal_of(Watt{0.0, 1e-6}), "sources.0.energy.watt.a");
  EXPECT_EQ(refusal_of(Watt{1e6, -1e-6}), "sources.0.energy.watt.b");
  EXPECT_EQ(refusal_of(Gaussian{1e6, -1.0}), "sources.0.energy.gaussian.sigma");
  EXPECT_EQ(refusal_of(Histogram{{2, 9, 5}, {1, 1}}), "sources.0.energy.histogram.edges");
  for (const std::vector<double>& probabilities : {std::vector{1.0}, {1.0, -1.0}, {0.0, 0.0}}) {
    EXPECT_EQ(refusal_of(Histogram{{2, 5, 9}, probabilities}), "sources.0.energy.histogram.probabilities");
  }
  // Beyond 3.6 and 3.8 standard deviations lie 1.6e-4 and 7.2e-5 of a Gaussian.
  EXPECT_EQ(refusal_of(Gaussian{2e7 - 3.6e5, 1e5}), "sources.0.energy");
  EXPECT_EQ(refusal_of(Gaussian{2e7 - 3.8e5, 1e5}), "(accepted)");
}

TEST_F(BadInput, SourceStrengthAndTime) {
  expect_refused("sources.0.neutrons", [&]() -> double& { return std::get<Pulse>(source().emission).neutrons; },
                 {-1, nan, infinity});
  expect_refused("sources.0.time", [&]() -> double& { return std::get<Pulse>(source().emission).time; }, {-1, nan});
  source().emission = Rate{-1.0};
  EXPECT_EQ(refusal(), "sources.0.rate");
  source().emission = Rate{1.0, 2.0, 1.0};
  EXPECT_EQ(refusal(), "sources.0.stop");
}

TEST_F(BadInput, ASteadySolveCannotMixRatesWithPulses) {
  problem.sources.push_back({source().box, mev, Isotropic{}, Rate{1.0}});
  EXPECT_NO_THROW(plan(problem, options, Timing::stepped));
  EXPECT_THROW(plan(problem, options, Timing::steady), InputError);
  EXPECT_THROW(Solver(problem, options).advance(infinity), InputError);
}

TEST_F(BadInput, Counts) {
  const auto expect_refused_count = [&](const char* key, auto member, std::initializer_list<std::int64_t> values) {
    for (const std::int64_t value : values) {
      options.*member = value;
      EXPECT_EQ(refusal(), key) << "for " << value;
    }
  };
  expect_refused_count("run.particles", &Options::particles, {-1, 0, 3, limits::particles + 1});
  expect_refused_count("run.batches", &Options::batches, {0, limits::batches + 1});
  expect_refused_count("run.census_particles", &Options::census_particles, {-1, limits::particles + 1});
  expect_refused_count("run.max_events", &Options::max_events, {0});
  expect_refused_count("run.threads", &Options::threads, {0, limits::threads + 1});
  expect_refused_count("run.lane_width", &Options::lane_width, {0, limits::lane_width + 1});
  expect_refused_count("run.block_size", &Options::block_size, {0});
  expect_refused("run.energy_floor", [&]() -> double& { return options.energy_floor.emplace(); }, {-1, nan});
}

TEST_F(BadInput, Names) {
  options.tracker = "tiles";
  EXPECT_EQ(refusal(), "run.tracker");
  options.lookup = "guess";
  EXPECT_EQ(refusal(), "run.lookup");
  options.device = "abacus";
  EXPECT_EQ(refusal(), "run.device");
  options.device = "cuda:99";
  EXPECT_EQ(refusal(), "run.device");
}

TEST_F(BadInput, OptionsThatCouldNotTakeEffect) {
  options.tracker = "tiled";
  options.block_size = 8;
  EXPECT_EQ(refusal(), "run.block_size");
  options.layout = Layout::soa;
  options.lane_width = 8;
  EXPECT_EQ(refusal(), "run.lane_width");
}

TEST_F(BadInput, WhatTheMiniappModelCannotDo) {
  const auto refusal_after = [&](const std::function<void()>& change) {
    problem.regions.pop_back();
    problem.materials.pop_back();
    options.physics = Physics::miniapp;
    change();
    const std::string key = refusal();
    return key.substr(0, key.find('.'));
  };
  EXPECT_EQ(refusal_after([] {}), "(accepted)");
  EXPECT_EQ(refusal_after([&] { source().direction = Beam{{1, 0, 0}}; }), "sources");
  EXPECT_EQ(refusal_after([&] { source().energy = Gaussian{1e6, 1e3}; }), "sources");
  EXPECT_EQ(refusal_after([&] { source().emission = Rate{1.0}; }), "sources");
  EXPECT_EQ(refusal_after([&] { source().emission = Pulse{1.0, 1e-9}; }), "sources");
  EXPECT_EQ(refusal_after([&] { problem.sources.push_back(source()); }), "sources");
  EXPECT_EQ(refusal_after([&] { problem.materials[0].makeup = OneSpeed{1.0, 1.0}; }), "materials");
  EXPECT_EQ(refusal_after([&] { problem.materials[0].makeup = Mixture{component(), component()}; }), "materials");
}

TEST_F(BadInput, AScoreThatWasNotAskedFor) {
  problem.tallies = {};
  EXPECT_THROW(static_cast<void>(Solver(problem, options).tally(Score::fluence, Period::run)), InputError);
}

}  // namespace
}  // namespace neutral::test
