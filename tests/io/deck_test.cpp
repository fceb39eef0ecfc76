#include <algorithm>
#include <cmath>

#include "decks.h"
#include "neutral/io/sweep.h"
#include "neutral/limits.h"
#include "support/property.h"

namespace neutral::test {
namespace {

using TomlDeck = InScratchFolder;

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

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

TEST_F(TomlDeck, IsReadAsPeopleAndFortranWriteIt) {
  const std::string clean = io::deck_as_run(load(write("d.toml", small_deck)));
  for (const auto& [from, to] : {std::pair{"1e6", "1.0D+06"},
                                 {"1000.0", "1000."},
                                 {"0.5", ".5"},
                                 {"0.15", "+.15d0"},
                                 {"cells = 4", "cells = 0004"},
                                 {"y = ", "y\u00A0=\u00A0"},
                                 {"[mesh]", "\uFEFF[mesh]"},
                                 {"[run]\n", "[run]\r\n\r\n"},
                                 {"[run]\n", "[run] # \xE9t\xE9\r"}}) {
    EXPECT_EQ(io::deck_as_run(load(write("d.toml", replaced(small_deck, from, to)))), clean) << to;
  }
  // Keys and text that look like such numbers stay as they are.
  const std::string named = replaced(replaced(small_deck, ".water", ".1d0"), "\"water\"", "'''1d0'''");
  EXPECT_EQ(load(write("d.toml", named)).problem.regions.at(0).material, "1d0");
}

TEST_F(TomlDeck, ASweepsCsvHasNumbersAsNumbersAndNamesAsText) {
  io::Sweep sweep({write("d.toml", small_deck),
                   {io::parse_set("tallies.zones=[{scores=['fluence']}]", "")},
                   {io::parse_vary("particles=1D2", ""), io::parse_vary("tallies.zones.0.name='=a,b'", "")},
                   0,
                   1});
  sweep.run([](const io::SweepRow& /*row*/, double /*done*/) {}, [](const io::SweepRow& /*row*/) {});
  EXPECT_TRUE(has(io::sweep_csv(sweep), "\n100,\"'=a,b\","));
}

TEST_F(TomlDeck, APathMayStartAtHome) {
  write("home/t.cs", "0.01 7\n1e8 3\n");
  setenv("HOME", std::filesystem::absolute("home").c_str(), 1);
  const io::Deck deck = load(write("in/d.toml", small_deck), {"materials.water.scatter=~/t.cs"});
  EXPECT_EQ(std::get<Table>(first_component(deck).scatter).barns, (std::vector{7.0, 3.0}));
}

TEST_F(TomlDeck, ARegionWithoutACellIsPointedOut) {
  EXPECT_EQ(load(write("d.toml", small_deck)).warnings, Strings{});
  EXPECT_TRUE(has(load("d.toml", {"regions.0.upper.0=0.04"}).warnings.at(0), "d.toml:8: regions.0: holds no cell"));
  const io::Deck shell = load("d.toml", {"regions.1={material='water',density=1,sphere={centre=[0,0],radius=0.11}}",
                                         "regions.2={material='void',sphere={centre=[0,0],radius=0.1}}"});
  ASSERT_EQ(shell.warnings.size(), 1U);
  EXPECT_TRUE(has(shell.warnings[0], "regions.1: has no effect, since later regions overwrite"));
  const io::Sweep sweep(
      {"d.toml", {io::parse_set("regions.0.upper.0=0.04", "")}, {io::parse_vary("mesh.x.cells=8,4,2", "")}});
  ASSERT_EQ(sweep.warnings().size(), 1U);
  EXPECT_TRUE(has(sweep.warnings()[0], "in the row mesh.x.cells=4"));
}

TEST_F(TomlDeck, JustTheRegionsThatGiveNoCellItsFillingArePointedOut) {
  write("d.toml", small_deck);
  check_property([] {
    // Cells of 1 m. Quarters keep every centre off the regions' surfaces.
    Strings changes{"mesh={x={from=0,to=4,cells=4},y=[0,1,2,3],z=[0,1,2]}", "sources.0.point=[0,0,0]", "regions=[]"};
    const auto list = [](const Vector& v) {
      return '[' + std::to_string(v[0]) + ',' + std::to_string(v[1]) + ',' + std::to_string(v[2]) + ']';
    };
    std::array<int, 24> owners{};
    owners.fill(-1);
    const int count = pick(1, 8);
    for (int region = 0; region < count; ++region) {
      const Vector lower{pick(-2, 6) / 2.0 + 0.25, pick(-2, 4) / 2.0 + 0.25, pick(-2, 2) / 2.0 + 0.25};
      const double size = pick(1, 6) / 2.0;
      const bool sphere = pick(0, 1) == 1;
      changes.push_back("regions." + std::to_string(region) + "={material='void'," +
                        (sphere ? "sphere={centre=" + list(lower) + ",radius=" + std::to_string(size) + "}}"
                                : "lower=" + list(lower) +
                                      ",upper=" + list({lower[0] + size, lower[1] + size, lower[2] + size}) + '}'));
      for (int cell = 0; cell < 24; ++cell) {
        const std::array index{cell % 4, cell / 4 % 3, cell / 12};
        const Vector to{index[0] + 0.5 - lower[0], index[1] + 0.5 - lower[1], index[2] + 0.5 - lower[2]};
        const bool in_box = std::ranges::min(to) > 0.0 && std::ranges::max(to) < size;
        if (sphere ? std::hypot(to[0], to[1], to[2]) < size : in_box) owners.at(cell) = region;
      }
    }
    std::string warnings;
    for (const std::string& warning : load("d.toml", changes).warnings) warnings += warning;
    for (int region = 0; region < count; ++region) {
      const bool warned = has(warnings, "regions." + std::to_string(region) + ':');
      RC_ASSERT(warned == (std::ranges::count(owners, region) == 0));
    }
  });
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
      {"1e6", "14 MeV", "d.toml:15", "A number has no units"},
      {"\"water\"", "water", "d.toml:11", "Text needs quotes"},
      {"\"water\"", "“water”", "d.toml:11", "straight quotes"},
      {"materials.water", "materials.béton", "d.toml:4", "accents needs quotes"},
      {"batches = 4", "json = True", "d.toml:18", "in lower case"},
      {"batches = 4", "batches 4", "d.toml:18", "ends in .params"},
      {" cells = 4", "\ncells = 4", "d.toml:2", "must stay on one line"},
      {"4.0", R"("data\scatter.cs")", "d.toml:6", "Write a path with /"},
      {"4.0", R"("data\table.cs")", R"(cannot read "data\table.cs")", "Write a path with /"},
      {"[run]", "[[tallies.zones]]\nname = \"a\\u001b\"\n[run]", "d.toml:17", R"(is "a\x1b")"},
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
      {"batches = 4", "checkpoint_interval = 5", "d.toml:18: run.checkpoint_interval", "no effect"},
      {"batches = 4", "checkpoint_interval = nan", "d.toml:18: run.checkpoint_interval", "at least 0"},
      {"batches = 4", "parallel = \"decompose\"", "d.toml:18: run.parallel", "mean \"decomposed\""},
      {"point = [0.05, 0.05]", "shape = \"host\"", "d.toml:14: sources.0.shape", "no host code"},
      {"point = [0.05, 0.05]", "shape = 1", "d.toml:14: sources.0.shape", "dataset"},
      {"energy = 1e6", "shape = {}", "d.toml:15: sources.0.shape", "point"},
      {"mass_ratio = 6", "mass_ratio = 6\nmixes = 1", "d.toml:6: materials.water.mixes", "true"},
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
  const std::string key = repeated("a.", 100'000);
  EXPECT_TRUE(has(refusal([&] { load(write("d.toml", key + "a = 1")); }), "d.toml:1: has a key of more than"));
  EXPECT_TRUE(has(refusal([] { load(write("d.toml", "a = " + std::string(100'000, '['))); }), "more than 32 deep"));
  // The two multiply.
  const auto nested = [](int depth) {
    return refusal([=] { load(write("d.toml", repeated(repeated("a.", 31) + "a={", depth) + repeated("}", depth))); });
  };
  EXPECT_TRUE(has(nested(32), "a: unknown key"));
  EXPECT_TRUE(has(nested(33), "more than 32 deep"));
  // A row of dots is no key.
  EXPECT_EQ(load(write("d.toml", "# " + repeated(". ", 300) + '\n' + small_deck)).run.options.batches, 4);
}

TEST_F(TomlDeck, WhatIsPastALimitIsRefused) {
  write("d.toml", small_deck);
  const auto listing = [](const char* key, std::int64_t most) {
    return refusal([=] {
      io::read_deck("d.toml", {{key, placed(io::Value::Array(most + 1), io::option_origin({})), ""}});
    });
  };
  EXPECT_TRUE(has(listing("regions", limits::regions), "regions: has 1000001 items, but the limit is 1000000"));
  EXPECT_TRUE(has(listing("sources", limits::sources), "sources: has 1000001 items"));
  EXPECT_TRUE(has(listing("tallies.zones", limits::zones), "tallies.zones: has 10001 items"));
  EXPECT_TRUE(has(refusal([] { io::read_table(write("t.cs", repeated("1 ", 40'000))); }), "t.cs:1: is longer than"));
  // These are holes, which are refused by their size before they are read.
  std::filesystem::resize_file("t.cs", (1U << 30U) + 1);
  EXPECT_TRUE(has(refusal([] { io::read_table("t.cs"); }), "larger than the limit, 1024 MiB"));
  std::filesystem::resize_file("d.toml", (64U << 20U) + 1);
  EXPECT_TRUE(has(refusal([] { load("d.toml"); }), "larger than the limit, 64 MiB"));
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
