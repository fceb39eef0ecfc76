#include "decks.h"

namespace neutral::test {
namespace {

using TomlDeck = InScratchFolder;

TEST_F(TomlDeck, TheExampleInThreeDimensionsIsReadInFull) {
  const io::Deck deck = load(NEUTRAL_DATA "/pulse.toml");
  const Problem& problem = deck.problem;
  EXPECT_EQ(problem.mesh.x, even_edges(0.0, 0.3, 20));
  EXPECT_EQ(deck.extents(), (io::Extents{10, 20, 20}));
  EXPECT_EQ(problem.mesh.boundary[4], Boundary::reflective);
  EXPECT_EQ(problem.mesh.boundary[5], Boundary::vacuum);
  EXPECT_EQ(std::get<OneSpeed>(problem.materials.at(0).makeup).absorb, 0.032);
  EXPECT_EQ(std::get<Sphere>(problem.regions.at(0).shape).radius, 0.28);
  const auto rod = std::get<Cylinder>(problem.regions.at(1).shape);
  EXPECT_EQ(rod.centre, (Vector{0.12, 0.12, 0.0}));
  EXPECT_EQ(rod.length, 0.3);
  EXPECT_EQ(std::get<Watt>(problem.sources.at(0).energy).b, 2.249e-6);
  EXPECT_EQ(std::get<Pulse>(problem.sources.at(0).emission).neutrons, 1e10);
  EXPECT_EQ(std::get<Gaussian>(problem.sources.at(1).energy).sigma, 0.2e6);
  EXPECT_EQ(std::get<Cosine>(problem.sources.at(1).direction).about, (Vector{0, 0, -1}));
  EXPECT_EQ(std::get<Rate>(problem.sources.at(1).emission).stop, 2e-8);
  EXPECT_EQ(deck.time.count(), 7U);
  EXPECT_TRUE(deck.each_step);
  EXPECT_FALSE(deck.per_second());
  EXPECT_EQ(deck.run.options.particles, 50'000);
}

TEST_F(TomlDeck, TheSteadyExampleFindsItsTableBesideIt) {
  const io::Deck deck = load(NEUTRAL_DATA "/shield.toml");
  EXPECT_EQ(deck.files.paths().at(1), NEUTRAL_DATA "/hydrogen.cs");
  EXPECT_EQ(first_component(deck).atoms, 2.0);
  EXPECT_EQ(std::get<Table>(first_component(deck).scatter).barns.back(), 0.5);
  EXPECT_EQ(std::get<Beam>(deck.problem.sources.at(0).direction).along, (Vector{1, 0, 0}));
  EXPECT_EQ(deck.timing(), Timing::steady);
  EXPECT_TRUE(deck.per_second());
}

TEST_F(TomlDeck, AnyValueCanBeSet) {
  const io::Deck deck = load(
      write("d.toml", replaced(replaced(small_deck, "materials.water", "materials.\"h2.o\""), "\"water\"", "\"h2.o\"")),
      {"materials.h2.o.capture=2.5", "mesh.y.1=0.125", "time.step=1D-7", "time.steps=3e0", "particles=2e3",
       "run.block-size=7", "sources.0.energy={histogram={edges=[1,2],probabilities=[1]}}",
       "regions.1={material='void'}", "regions.2={material='void',cylinder={centre=[0,0],radius=1,axis='x'}}"});
  EXPECT_EQ(std::get<double>(first_component(deck).capture), 2.5);
  EXPECT_EQ(deck.problem.mesh.y[1], 0.125);
  EXPECT_EQ(deck.time.edges, (std::vector{0.0, 1e-7, 2e-7, 3 * 1e-7}));
  EXPECT_EQ(deck.run.options.particles, 2000);
  EXPECT_EQ(deck.run.options.block_size, 7);
  EXPECT_EQ(std::get<Histogram>(deck.problem.sources[0].energy).edges, (std::vector{1.0, 2.0}));
  EXPECT_EQ(std::get<Box>(deck.problem.regions.at(1).shape).upper, (Vector{0.4, 0.4, 0.0}));
  EXPECT_EQ(std::get<Cylinder>(deck.problem.regions.at(2).shape).axis, (Vector{1, 0, 0}));
}

TEST_F(TomlDeck, EveryOptionReachesItsField) {
  const Options options =
      load(write("d.toml", small_deck),
           {"seed=9007199254740993", "rng=pcg", "capture=analog", "census_particles=5e2", "energy_floor=0.5",
            "max_events=1e5", "tracker=blocked", "layout=aosoa", "lane_width=4", "lookup=binary", "tally=private",
            "schedule=static", "simd=scalar", "threads=3", "block_size=auto"})
          .run.options;
  EXPECT_EQ(options.seed, 9007199254740993U);
  EXPECT_EQ(options.rng, Rng::pcg);
  EXPECT_EQ(options.capture, Capture::analog);
  EXPECT_EQ(options.census_particles, 500);
  EXPECT_EQ(options.energy_floor, 0.5);
  EXPECT_EQ(options.max_events, 100'000);
  EXPECT_EQ(options.tracker, "blocked");
  EXPECT_EQ(options.layout, Layout::aosoa);
  EXPECT_EQ(options.lane_width, 4);
  EXPECT_EQ(options.lookup, "binary");
  EXPECT_EQ(options.tally, TallyMode::private_scratch);
  EXPECT_EQ(options.schedule, Schedule::fixed);
  EXPECT_EQ(options.simd, Simd::scalar);
  EXPECT_EQ(options.threads, 3);
  EXPECT_FALSE(options.block_size);
}

TEST_F(TomlDeck, TablesCanBeResampled) {
  const io::Deck deck = load(write("d.toml", small_deck), {"materials.water.scatter=miniapp", "table_points=300"});
  EXPECT_EQ(std::get<Table>(first_component(deck).scatter).barns, resample(miniapp_table(), 300).barns);
  EXPECT_EQ(std::get<double>(first_component(deck).capture), 0.5);
  const Strings too_many{"materials.water.scatter=miniapp", "materials.water.capture=miniapp", "table_points=1e8"};
  EXPECT_TRUE(
      has(refusal([&] { load("d.toml", too_many); }), "run.table_points: brings the tables to 200000000 points"));
}

TEST_F(TomlDeck, AFaultNamesItsFileLineKeyAndRule) {
  const std::vector<Fault> faults{
      {"density", "denisty", "d.toml:12: regions.0.denisty", "Did you mean \"density\"?"},
      {"[run]", "[colour]", "d.toml:16: colour", "The keys here are mesh, "},
      {"energy = 1e6", "", "d.toml:13: sources.0", "lacks the key \"energy\""},
      {"energy = 1e6", "energy = ", "d.toml:15", "not valid TOML"},
      {"energy = 1e6", "energy = \"1e6\"", "d.toml:15: sources.0.energy", "without quotes"},
      {"energy = 1e6", "energy = nan", "d.toml:15: sources.0.energy", "nan"},
      {"energy = 1e6", "energy = 1e6\nrate = 1\nneutrons = 2", "d.toml:16: sources.0.rate", "beside \"neutrons\""},
      {"[[sources]]", "[sources]", "d.toml:13: sources", "[[sources]]"},
      {"[0.05, 0.05]", "[0.05, 7.5]", "d.toml:14: sources.0.point", "7.5"},
      {"[0.05, 0.05]", "[0.05, 0.05, 0.0]", "d.toml:14: sources.0.point", "the mesh has no z"},
      {"1000.0", "-3.5", "d.toml:12: regions.0.density", "-3.5"},
      {"\"water\"", "\"wine\"", "d.toml:11: regions.0.material", "wine"},
      {"scatter = 4.0", "scatter = -4.5", "d.toml:6: materials.water.scatter", "-4.5"},
      {"scatter = 4.0", "scatter = \"no.cs\"", "d.toml:6: materials.water.scatter", "No such file"},
      {"0.15", "0.05", "d.toml:3: mesh.y", "0.05"},
      {"cells = 4", "cells = 4.5", "d.toml:2: mesh.x.cells", "whole number"},
      {"cells = 4", "cells = 1e12", "d.toml:2: mesh.x.cells", "at most 10000000"},
      {"to = 0.4", "to = inf", "d.toml:2: mesh.x.to", "finite"},
      {"[materials", "z = []\n[materials", "d.toml:4: mesh.z", "at least 2 edges"},
      {"[materials", "[boundary]\nx_min = \"reflect\"\n[materials", "d.toml:5: boundary.x_min", "mean \"reflective\""},
      {"[materials", "[boundary]\nz_min = \"vacuum\"\n[materials", "d.toml:5: boundary.z_min", "infinite in z"},
      {"particles = 1e3", "particles = 3", "d.toml:17: run.particles", "batches"},
      {"batches = 4", "seed = -1", "d.toml:18: run.seed", "at least 0"},
      {"batches = 4", "layout = \"soaa\"", "d.toml:18: run.layout", "mean \"soa\""},
      {"batches = 4", "table_points = 100", "d.toml:18: run.table_points", "no material has a table"},
      {"[run]", "[time]\nstep = -1\nsteps = 1\n[run]", "d.toml:17: time.step", "above 0"},
      {"[run]", "[time]\nedges = [0,\n2, 1]\n[run]", "d.toml:18: time.edges.2", "above the edge before it"},
      {"[run]", "[time]\nedges = [1, 2]\n[run]", "d.toml:17: time.edges.0", "where the clock starts"},
      {"batches = 4", "plugin = \"x.so\"", "d.toml:18: run.plugin", "cannot load code"},
      {"batches = 4", "restart = \"x\"", "d.toml:18: run.restart", "this version lacks"},
      {"energy = 1e6", "shape = {}", "d.toml:15: sources.0.shape", "this version lacks"},
  };
  for (const Fault& fault : faults) {
    const std::string message = refusal([&] { load(write("d.toml", replaced(small_deck, fault.from, fault.to))); });
    EXPECT_TRUE(has(message, fault.place));
    EXPECT_TRUE(has(message, fault.reason));
  }
}

TEST_F(TomlDeck, AFaultOnTheCommandLineIsBlamedOnThat) {
  write("d.toml", small_deck);
  const auto setting = [](const char* change) { return refusal([=] { load("d.toml", {change}); }); };
  EXPECT_TRUE(has(setting("sources.0.energy=-1"), "command line (--set): sources.0.energy: "));
  EXPECT_TRUE(
      has(setting("sourcs.0.energy=1"), "command line (--set): sourcs: unknown key. Did you mean \"sources\"?"));
  EXPECT_TRUE(has(setting("sources.5.energy=1"), "The list has 1 items"));
  EXPECT_TRUE(has(setting("partcles=1"), "Did you mean \"particles\"?"));
}

TEST_F(TomlDeck, WhatMemoryCannotHoldIsRefusedWithAnEstimate) {
  write("d.toml", small_deck);
  const std::string cells = refusal([] { load("d.toml", {"mesh.x.cells=3e5", "mesh.y={from=0,to=1,cells=3e5}"}); });
  EXPECT_TRUE(has(cells, "d.toml:1: mesh: needs an estimated "));
  EXPECT_TRUE(has(cells, " TB of memory"));
  EXPECT_TRUE(has(refusal([] {
                    load("d.toml", {"particles=1e14", "time={step=1,steps=2}"});
                  }),
                  "run.particles: needs"));
  EXPECT_TRUE(has(refusal([] {
                    load("d.toml", {"mesh.x.cells=1e7", "mesh.y={from=0,to=1,cells=1e7}"});
                  }),
                  "The limit"));
}

TEST_F(TomlDeck, DeepNestingIsRefused) {
  std::string key;
  for (int part = 0; part < 100'000; ++part) key += "a.";
  EXPECT_TRUE(has(refusal([&] { load(write("d.toml", key + "a = 1")); }), "d.toml:1: has a key of more than"));
  EXPECT_TRUE(has(refusal([] { load(write("d.toml", "a = " + std::string(100'000, '['))); }), "not valid TOML"));
  // A row of dots is no key.
  EXPECT_EQ(load(write("d.toml", "# " + std::string(300, '.') + '\n' + small_deck)).run.options.batches, 4);
}

TEST_F(TomlDeck, OnlyWhatChangesTheHistoriesChangesTheirKey) {
  write("d.toml", small_deck);
  const std::string key = io::histories_key(load("d.toml"));
  for (const char* change : {"tracker=histories", "threads=1", "simd=scalar", "seed=0", "batches=4e0", "rng=auto",
                             "tallies.cell_errors=false", "output=other.h5"}) {
    EXPECT_EQ(io::histories_key(load("d.toml", {change})), key) << change;
  }
  for (const char* change : {"seed=1", "rng=pcg", "particles=999", "batches=2", "energy_floor=1", "mesh.x.cells=5"}) {
    EXPECT_NE(io::histories_key(load("d.toml", {change})), key) << change;
  }
}

}  // namespace
}  // namespace neutral::test
