#include <poll.h>

#include <nlohmann/json.hpp>

#include "child.h"
#include "scratch.h"

namespace neutral::test {
namespace {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;
using Listing = std::set<std::string>;

constexpr const char* shield = NEUTRAL_DATA "/shield.toml";

class Program : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("d.toml", small_deck);
    write("d.h5", "old");
  }

  static Outcome neutral(const Strings& arguments) { return Child(arguments).wait(); }

  static Outcome limited(decltype(RLIMIT_AS) resource, rlim_t bytes, const Strings& arguments) {
    const rlimit limit{bytes, bytes};
    return Child(arguments, [&] { setrlimit(resource, &limit); }).wait();
  }

  static Json json(Strings arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = neutral(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    return Json::parse(outcome.out);
  }

  static void expect_no_file_changed() {
    EXPECT_EQ(read("d.h5"), "old");
    EXPECT_EQ(listing(), (Listing{"d.h5", "d.toml"}));
  }
};

TEST_F(Program, RunsADeckAndNamesItsFiles) {
  const Outcome outcome = neutral({"run", shield, "--particles", "2e2"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  for (const char* part :
       {"shield.toml", "hydrogen.cs", "100 x 80 cells", "particles 200", "eV/s", "+-", "shield.xdmf"}) {
    EXPECT_TRUE(has(outcome.out, part));
  }
  EXPECT_EQ(listing(), (Listing{"d.h5", "d.toml", "shield.h5", "shield.xdmf"}));
}

TEST_F(Program, TakesItsOwnOptionsFromTheDeckToo) {
  const Strings in_deck{"--set", "run.json=true", "--set", R"(run.vary=["seed=1,2"])",
                        "--set", "run.repeat=1",  "--set", "run.csv=t.csv"};
  for (Strings arguments : {Strings{"run", "d.toml", "--output", "none"}, Strings{"sweep", "d.toml"}}) {
    arguments.insert(arguments.end(), in_deck.begin(), in_deck.end());
    const Outcome outcome = neutral(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(Json::parse(outcome.out).contains(arguments[0] == "run" ? "totals" : "rows"));
  }
  EXPECT_EQ(std::ranges::count(read("t.csv"), '\n'), 3);
}

TEST_F(Program, RefusesARunInWhichNoSourceEmits) {
  const Outcome outcome =
      neutral({"run", "d.toml", "--set", "time={step=1e-7,steps=3}", "--set", "sources.0.time=3e-7"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(has(outcome.err, "none emits a neutron"));
  expect_no_file_changed();
}

TEST_F(Program, TheJsonSummaryBalances) {
  const Json summary = json({"run", "d.toml", "--set", "time={step=1e-8,steps=3}", "--output", "none"});
  expect_no_file_changed();
  EXPECT_EQ(summary.at("files_read"), Json::array({"d.toml"}));
  for (const char* option : {"physics", "tracker", "layout", "lookup", "tally", "rng", "capture", "device", "simd"}) {
    EXPECT_NE(summary.at("config").at(option).get<std::string>(), "auto") << option;
  }
  ASSERT_EQ(summary.at("steps").size(), 3U);
  double seconds = 0.0;
  double leaked = 0.0;
  for (const Json& step : summary.at("steps")) {
    seconds += step.at("seconds").get<double>();
    leaked += step.at("ledger").at("weight").at("leaked").get<double>();
    for (const char* kind : {"weight", "energy"}) {
      const auto term = [&](const char* name) { return step.at("ledger").at(kind).at(name).get<double>(); };
      EXPECT_NEAR(term("start") + term("born") + term("collisions") + term("games") - term("leaked") - term("cutoff"),
                  term("end"), 1e-10 * (term("start") + term("born")));
    }
  }
  EXPECT_DOUBLE_EQ(summary.at("transport_seconds").get<double>(), seconds);
  EXPECT_GT(summary.at("total_seconds").get<double>(), seconds);
  const Json& totals = summary.at("totals");
  EXPECT_NEAR(totals.at("leakage").at("mean").get<double>(), leaked, 1e-12);
  EXPECT_GT(totals.at("leakage_by_face").at("x_min").at("std_err").get<double>(), 0.0);
}

TEST_F(Program, AnOptionBeatsSetWhichBeatsTheDeck) {
  const Json summary = json({"run", "--set", "run.seed=4", "--set", "run.particles=50", "d.toml", "--batches", "2",
                             "--batches=1", "--seed", "5", "--tracker", "histories", "--output", "5"});
  EXPECT_EQ(summary.at("config").at("seed"), 5);
  EXPECT_EQ(summary.at("config").at("particles"), 50);
  EXPECT_EQ(summary.at("config").at("tracker"), "histories");
  EXPECT_TRUE(summary.at("totals").at("absorption").at("std_err").is_null());
  EXPECT_EQ(summary.at("files_written"), Json::array({"5", "5.xdmf"}));
}

TEST_F(Program, ChecksAndListsWithoutWriting) {
  const auto memory = [](const char* cells) {
    return json({"check", "d.toml", "--set", cells}).at("memory_bytes").get<double>();
  };
  EXPECT_GT(memory("mesh.x.cells=1e5") - memory("mesh.x.cells=1"), 3e5 * 4 * sizeof(double));
  EXPECT_TRUE(has(neutral({"check", "d.toml"}).out, "Memory    about "));
  EXPECT_TRUE(has(neutral({"list"}).out, "histories"));
  EXPECT_EQ(json({"list", "--plugin", NEUTRAL_PLUGIN}).at("lookup").back(), "meddling");
  EXPECT_TRUE(has(neutral({"run", "--help"}).out, "--block-size"));
  EXPECT_EQ(neutral({"--version"}).status, 0);
  expect_no_file_changed();
}

TEST_F(Program, BadInputExitsWithTwoAndChangesNoFile) {
  const std::vector<std::pair<Strings, std::string>> cases{
      {{}, "a command is required"},
      {{"rnu", "d.toml"}, "Did you mean \"run\"?"},
      {{"run"}, "DECK is required"},
      {{"run", "missing.toml"}, "missing.toml: cannot be read"},
      {{"run", "d.toml", "d.toml"}, "takes no such argument"},
      {{"run", "d.toml", "--partcles", "5"}, "Did you mean \"--particles\"?"},
      {{"run", "d.toml", "--particles", "-5", "--json"}, "command line: --particles: "},
      {{"run", "d.toml", "--threads", "many"}, "--threads: is \"many\""},
      {{"run", "d.toml", "--tracker", "fast"}, "--tracker: "},
      {{"run", "d.toml", "--parallel", "split"}, "--parallel: "},
      {{"run", "d.toml", "--plugin", "missing.so"}, "--plugin: "},
      // With so many particles, these end only if the fault is found before the run.
      {{"run", "d.toml", "--particles", "1e12", "--output", "no/d.h5"}, "--output: cannot write \"no/d.h5\""},
      {{"run", "d.toml", "--particles", "1e12", "--output", "d.toml"}, "this run reads that file"},
      {{"sweep", "d.toml", "--particles", "1e12", "--vary", "layout=soa,sao"}, "in the row layout=sao"},
      {{"sweep", "d.toml", "--particles", "1e12", "--csv", "d.toml"}, "this run reads that file"},
      {{"sweep", "d.toml", "--vary", "seed=1", "--vary", "run.seed=2"}, "is varied twice"},
      {{"sweep", "d.toml", "--vary", "tracker=tiled,histories", "--block-size", "8"}, "only the tracker 'blocked'"},
      {{"sweep", "d.toml", "--layout", "soa", "--vary", "lane_width=4,8"}, "only the layout 'aosoa'"},
      {{"sweep", "d.toml", "--vary", "tracker=tiled,blocked", "--vary", "block_size=8,0"}, "block_size=0"},
      {{"sweep", "d.toml", "--repeat", "0"}, "--repeat: is 0, but must be at least 1"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = neutral(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(has(outcome.err, message));
    expect_no_file_changed();
  }
}

TEST_F(Program, AFailedStepExitsWithOneAndChangesNoFile) {
  const Outcome outcome = neutral({"run", "d.toml", "--max-events", "2", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(has(outcome.err, "d.toml: step 1 failed"));
  expect_no_file_changed();
}

TEST_F(Program, AFullDiskExitsWithOneAndChangesNoFile) {
  // One result fails as it is closed, and the other in the middle of an array.
  for (const char* cells : {"mesh.x.cells=4", "mesh.x.cells=4e4"}) {
    const Outcome outcome = limited(RLIMIT_FSIZE, 4000, {"run", "d.toml", "--particles", "8", "--set", cells});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.err, "neutral: cannot write \"d.h5\": File too large.\n");
    expect_no_file_changed();
  }
}

TEST_F(Program, HeedsTheLimitOnItsMemory) {
  if (!std::string_view(NEUTRAL_SANITIZE).empty()) GTEST_SKIP() << "the sanitizers need all the address space";
  const Outcome outcome =
      limited(RLIMIT_AS, 500'000'000, {"run", NEUTRAL_DATA "/csp.toml", "--set", "mesh.x.cells=2e4"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(has(outcome.err, " GB of memory, but ulimit -v is 500 MB"));
}

TEST_F(Program, ShowsProgressOnATerminalAndStopsCleanlyOnASignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
    Child child({"run", "d.toml", "--particles", "1e10", "--threads", "1"}, [screen] { dup2(screen, STDERR_FILENO); });
    close(screen);
    std::string shown;
    pollfd ready{terminal, POLLIN, 0};
    for (char c = 0; !has(shown, "left  step 1 of 1") && poll(&ready, 1, 60'000) > 0 && ::read(terminal, &c, 1) > 0;) {
      shown += c;
    }
    EXPECT_TRUE(has(shown, "left  step 1 of 1"));
    EXPECT_EQ(listing().size(), 4U);
    child.send(signal);
    EXPECT_EQ(child.wait().status, -signal);
    close(terminal);
    expect_no_file_changed();
  }
}

TEST_F(Program, ASweepMultipliesItsAxesAndComparesLikeWithLike) {
  const Json sweep = json({"sweep", "d.toml", "--vary", "tracker=histories,tiled", "--vary",
                           "sources.0.point=[0.1,0.1],[0.2,0.2]", "--repeat", "2", "--csv", "rows.csv"});
  const Json& rows = sweep.at("rows");
  ASSERT_EQ(rows.size(), 4U);
  for (std::size_t row = 0; row < 4; ++row) {
    EXPECT_EQ(rows[row].at("config").at("tracker"), row < 2 ? "histories" : "tiled");
    EXPECT_EQ(rows[row].at("vary").at("sources.0.point").at(0), row % 2 == 0 ? 0.1 : 0.2);
    EXPECT_EQ(rows[row].at("answer"), row < 2 ? "reference" : "same");
    EXPECT_EQ(rows[row].at("transport_seconds").size(), 2U);
  }
  EXPECT_NE(rows[0].at("collisions"), rows[1].at("collisions"));
  EXPECT_TRUE(read("rows.csv").starts_with("tracker,sources.0.point,median_seconds,"));
  EXPECT_TRUE(has(read("rows.csv"), "\ntiled,\"[0.2,0.2]\","));
  EXPECT_EQ(listing(), (Listing{"d.h5", "d.toml", "rows.csv"}));
  EXPECT_TRUE(has(neutral({"sweep", "d.toml", "--vary", "seed=1,2"}).out, "unchecked"));
}

TEST_F(Program, ASweepLeavesOptionsOutOfTheRowsThatDoNotTakeThem) {
  const Json sweep = json({"sweep", "d.toml", "--vary", "block-size=8,64", "--vary", "tracker=tiled,blocked", "--vary",
                           "layout=soa,aosoa", "--lane-width", "4", "--repeat", "1", "--csv", "rows.csv"});
  std::string rows;
  for (const Json& row : sweep.at("rows")) {
    const Json& config = row.at("config");
    rows += Json::array({config.at("tracker"), config.at("block_size"), config.at("lane_width")}).dump();
    EXPECT_EQ(row.at("vary").at("block-size"), config.at("block_size"));
  }
  EXPECT_EQ(rows, R"(["tiled",null,null]["tiled",null,4]["blocked",8,null]["blocked",8,4])"
                  R"(["blocked",64,null]["blocked",64,4])");
  EXPECT_TRUE(has(read("rows.csv"), "\n,tiled,soa,"));
}

TEST_F(Program, ASweepFailsWhenTheAnswerChanges) {
  write("t.cs", "0.01 4\n1e8 4\n");
  const Outcome outcome =
      neutral({"sweep", "d.toml", "--set", "materials.water.scatter=t.cs", "--plugin", NEUTRAL_PLUGIN, "--vary",
               "lookup=binary,meddling,hash", "--repeat", "1", "--warmup", "0", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(has(outcome.err, "the answer changed"));
  const Json sweep = Json::parse(outcome.out);
  EXPECT_EQ(sweep.at("rows").at(1).at("answer"), "same");
  EXPECT_EQ(sweep.at("rows").at(2).at("answer"), "different");
  EXPECT_EQ(sweep.at("answers_agree"), false);
}

}  // namespace
}  // namespace neutral::test
