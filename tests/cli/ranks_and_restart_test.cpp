// However a run is shared among ranks, stopped and taken up again, its results must be those of one unbroken process.

#include <algorithm>
#include <cmath>
#include <thread>

#include "child.h"
#include "hdf5_files.h"
#include "scratch.h"

namespace neutral::test {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

// No number of ranks divides its sides, and only some blocks have a source.
constexpr const char* deck = R"(
mesh.x = { from = 0.0, to = 0.7, cells = 7 }
mesh.y = [0.0, 0.1, 0.15, 0.3, 0.4, 0.6]
mesh.z = { from = 0.0, to = 0.5, cells = 5 }
boundary.x_min = "reflective"
materials.water = { mass_ratio = 6, scatter = 4.0, capture = 0.5 }
regions = [{ material = "water", density = { file = "density.h5", dataset = "rho" } }]
sources = [{ point = [0.05, 0.05, 0.05], energy = 1e6 },
           { shape = { file = "shape.h5", dataset = "rho" }, energy = 2e5, rate = 3e7 }]
time = { step = 2e-8, steps = 4 }
run = { particles = 600, batches = 6, threads = 1 }
[tallies]
scores = ["energy_deposition", "fluence"]
each_step = true
zones = [{ name = "all", scores = ["absorption"], group_edges = [0.0, 1e5, 2e6] }]
)";

Strings operator+(Strings words, const Strings& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Strings steps(std::size_t count) { return {"--set", "time.steps=" + std::to_string(count)}; }

std::size_t count_in(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// The lines from the one that holds `first` on, less those that hold any of `unwanted`.
std::string lines_from(const std::string& text, const std::string& first, const Strings& unwanted) {
  std::istringstream lines(text.substr(text.find(first)));
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (std::ranges::none_of(unwanted, [&](const std::string& word) { return count_in(line, word) > 0; })) kept += line;
  }
  return kept;
}

std::string totals_and_events(const std::string& text) {
  return lines_from(text, "energy deposition", {"Time ", "Restart ", ".h5", ".xdmf", ".chk"});
}

/// Each array, to a `tolerance` times its largest value.
void expect_same_result(const std::string& file, const std::string& reference, double tolerance) {
  const Reader found(file);
  const Reader expected(reference);
  ASSERT_EQ(found.arrays(), expected.arrays());
  for (const std::string& name : expected.arrays()) {
    ASSERT_EQ(found.shape(name), expected.shape(name)) << name;
    const std::vector<double> values = found.values(name);
    const std::vector<double> wanted = expected.values(name);
    const double gap = tolerance * std::ranges::max(wanted);
    EXPECT_TRUE(std::ranges::equal(values, wanted, [&](double a, double b) { return std::abs(a - b) <= gap; })) << name;
  }
}

/// Whether a staged file has grown to `bytes`.
bool is_staged(std::uintmax_t bytes) {
  std::error_code gone;
  return std::ranges::any_of(fs::directory_iterator("."), [&](const fs::directory_entry& entry) {
    return entry.path().extension() == ".tmp" && entry.file_size(gone) >= bytes && !gone;
  });
}

void wait_until(const std::function<bool()>& done) {
  while (!done()) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

class Restart : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("d.toml", deck);
    for (std::size_t cell = 0; cell < density.size(); ++cell)
      density[cell] = 20.0 + static_cast<double>(cell * 37 % 101);
    write_density("density.h5", {5, 5, 7}, density);
    std::vector<double> shape(density.size());
    std::iota(shape.begin(), shape.begin() + 17, 1.0);
    write_density("shape.h5", {5, 5, 7}, shape);
  }

  static Child start(const Strings& options, const Strings& launcher = {}) {
    return Child(Strings{"run", "d.toml"} + options, {}, launcher);
  }
  static std::string run(const Strings& options, const Strings& launcher = {}) {
    const Outcome outcome = start(options, launcher).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
  static void expect_refusal(const Strings& options, const std::string& message) {
    const auto before = listing();
    for (const char* command : {"run", "check"}) {
      const Outcome outcome = Child(Strings{command, "d.toml"} + options).wait();
      EXPECT_EQ(outcome.status, 2) << message;
      EXPECT_TRUE(has(outcome.err, message));
    }
    EXPECT_EQ(listing(), before);
  }
  /// Takes two more steps from c.chk, wherever that stopped.
  static void expect_to_go_on(double tolerance) {
    const Strings more = steps(Reader("c.chk").values("time_edges").size() + 1);
    run(more + Strings{"--restart", "c.chk"});
    run(more + Strings{"--output", "whole.h5"});
    expect_same_result("d.h5", "whole.h5", tolerance);
  }

  std::vector<double> density = std::vector<double>(175);
};

TEST_F(Restart, GivesTheUnbrokenRunsFilesAndSummaryToTheBit) {
  const std::string whole = run({"--json"});
  const std::string xdmf = read("d.xdmf");
  fs::rename("d.h5", "whole.h5");
  run(steps(1) + Strings{"--checkpoint", "c.chk"});
  run(steps(3) + Strings{"--restart", "c.chk", "--checkpoint", "c.chk", "--checkpoint-interval", "1e9"});
  // The second of these has no step left to take.
  for (const std::string restored : {"3", "4"}) {
    const std::string summary = run({"--set", "run.restart=c.chk", "--set", "run.checkpoint=c.chk", "--json"});
    EXPECT_TRUE(has(summary, "\"steps_restored\": " + restored));
    EXPECT_EQ(lines_from(summary, "\"steps\"", {"seconds", "restored"}),
              lines_from(whole, "\"steps\"", {"seconds", "restored"}));
    expect_same_result("d.h5", "whole.h5", 0.0);
    EXPECT_EQ(Reader("d.h5").deck(), Reader("whole.h5").deck());
    EXPECT_EQ(read("d.xdmf"), xdmf);
  }
}

TEST_F(Restart, SaysWhatDiffersFromAnUnbrokenRun) {
  run(steps(2) + Strings{"--checkpoint", "c.chk", "--output", "none", "--particles", "300"});
  const std::string summary = run({"--restart", "c.chk"});
  const Reader result("d.h5");
  for (const char* note : {"Steps 1 to 2 were not kept one by one", "Steps 1 to 2 were taken with particles = 300"}) {
    EXPECT_TRUE(has(summary, note));
    EXPECT_TRUE(has(result.deck(), std::string("# ") + note));
  }
  EXPECT_FALSE(result.holds("/steps/2"));
  EXPECT_TRUE(result.holds("/steps/3"));
}

TEST_F(Restart, RefusesAnotherProblemOrADamagedFile) {
  run({"--checkpoint", "c.chk", "--output", "other.h5"});
  const Strings restart{"--restart", "c.chk"};
  expect_refusal({"--restart", "missing"}, "--restart: cannot go on from \"missing\": No such file");
  expect_refusal({"--restart", "other.h5"}, "not a checkpoint");
  expect_refusal(restart + Strings{"--seed", "1"}, "differs in `run.seed`");
  expect_refusal(restart + steps(3), "has taken 4 steps");
  expect_refusal(restart + Strings{"--set", "time={edges=[0,2e-8,5e-8,6e-8,8e-8]}"}, "step 2 ended at 4e-08 s");
  expect_refusal(restart + Strings{"--set", "sources.1.shape.file=density.h5"}, "sources.1.shape have changed");

  const std::string good = read("c.chk");
  for (const std::size_t at : {std::size_t{33}, std::size_t{700}, good.size() / 3, good.size() - 100}) {
    std::string bad = good;
    bad[at] = static_cast<char>(~bad[at]);
    expect_refusal({"--restart", write("bad.chk", bad)}, "is damaged");
    expect_refusal({"--restart", write("bad.chk", good.substr(0, at))}, "is damaged");
  }
  std::swap(density[3], density[100]);
  write_density("density.h5", {5, 5, 7}, density);
  expect_refusal(restart, "regions.0.density have changed");
}

TEST_F(Restart, ACheckpointReplacesNothingButACheckpoint) {
  fs::create_symlink("density.h5", "link");
  for (const char* input : {"d.toml", "shape.h5", "link"}) expect_refusal({"--checkpoint", input}, "reads that file");
  for (const char* output : {"./d.h5", "d.xdmf"}) expect_refusal({"--checkpoint", output}, "writes its result there");
  expect_refusal({"--checkpoint", write("notes.txt", "mine")}, "not a checkpoint");
  expect_refusal({"--checkpoint", "no/c.chk"}, "folder does not exist");
  run({"--checkpoint", "c.chk", "--restart", "c.chk"});
  expect_refusal({"--checkpoint", "c.chk"}, "holds an earlier run");
  expect_refusal({"--restart", "c.chk", "--output", "c.chk"}, "reads that file");
  EXPECT_EQ(read("notes.txt"), "mine");
}

TEST_F(Restart, AKillDuringACheckpointLeavesTheOneBefore) {
  Child child = start(steps(100'000) + Strings{"--checkpoint", "c.chk", "--checkpoint-interval", "0"});
  // The result is staged too, but only a checkpoint has this header, which is written just before the pieces.
  const auto is_half_written = [] {
    return std::ranges::any_of(listing(), [](const std::string& name) {
      return name.ends_with(".tmp") && read(name).starts_with("neutral run checkpoint");
    });
  };
  wait_until([&] {
    child.freeze();
    const bool caught = fs::exists("c.chk") && is_half_written();
    child.send(caught ? SIGKILL : SIGCONT);
    return caught;
  });
  EXPECT_EQ(child.wait().status, -SIGKILL);
  expect_to_go_on(0.0);
  EXPECT_FALSE(is_staged(0));
}

TEST_F(Restart, ASignalOrAFailedStepKeepsTheLastWholeStep) {
  const Strings seldom{"--checkpoint", "c.chk", "--checkpoint-interval", "1e9"};
  Child child = start(steps(100'000) + seldom);
  wait_until([] { return is_staged(50'000); });
  child.send(SIGTERM);
  EXPECT_EQ(child.wait().status, -SIGTERM);
  EXPECT_FALSE(is_staged(0) || fs::exists("d.h5"));
  expect_to_go_on(0.0);

  fs::remove("c.chk");
  const Outcome failed = start(seldom + Strings{"--set", "time={edges=[0,1e-13,2e-13,1]}", "--max-events", "5"}).wait();
  EXPECT_TRUE(has(failed.err, "step 3 failed"));
  EXPECT_EQ(Reader("c.chk").values("time_edges"), (std::vector{0.0, 1e-13, 2e-13}));
}

TEST_F(Restart, RanksThatCannotReachEachOtherAreRefused) {
  const Strings as_if_launched{"env", "PMI_SIZE=2", "ASAN_OPTIONS=detect_leaks=0"};
  const Outcome outcome = start({}, as_if_launched + Strings{"NEUTRAL_USE_MPI=1"}).wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(has(outcome.err, "was started on several ranks"));
  run({}, as_if_launched + Strings{"PMI_RANK=1", "NEUTRAL_USE_MPI=0"});
}

class Ranks : public Restart {
 protected:
  /// Ranks add in another order, and a standard error is the root of a difference of sums.
  static constexpr double rounding = 1e-9;

  void SetUp() override {
    Restart::SetUp();
    if (std::string_view(NEUTRAL_MPIEXEC).empty()) GTEST_SKIP() << "this build has no MPI";
  }

  /// Open MPI must be told that it may run as root, and on fewer cores than ranks. It starts sooner with no search for
  /// networks. Each rank runs the shell's `script`, in which "$@" is the program and $R its rank.
  static Strings on(int ranks, const std::string& script = R"(exec "$@")") {
    return Strings{"env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"} +
           Strings{"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe"} +
           Strings{"OMPI_MCA_pml=ob1", "OMPI_MCA_odls_base_sigkill_timeout=0", "ASAN_OPTIONS=detect_leaks=0"} +
           Strings{NEUTRAL_MPIEXEC,
                   "-n",
                   std::to_string(ranks),
                   "sh",
                   "-c",
                   "R=$OMPI_COMM_WORLD_RANK$PMI_RANK; " + script,
                   "sh"};
  }
};

TEST_F(Ranks, GiveOneProcesssResultAndSummaryInBothModes) {
  const std::string alone = totals_and_events(run({"--output", "alone.h5"}));
  for (const char* mode : {"replicated", "decomposed"}) {
    for (int ranks = 1; ranks <= 4; ++ranks) {
      SCOPED_TRACE(std::to_string(ranks) + ' ' + mode);
      const std::string summary = run({"--parallel", mode}, on(ranks));
      EXPECT_EQ(totals_and_events(summary), alone);
      EXPECT_EQ(count_in(summary, "ranks " + std::to_string(ranks)), ranks > 1 ? 1U : 0U);
      expect_same_result("d.h5", "alone.h5", rounding);
    }
  }
}

TEST_F(Ranks, RestartOnAnotherNumberAndInAnotherMode) {
  const std::string alone = totals_and_events(run({"--output", "alone.h5"}));
  const Strings again{"--restart", "c.chk", "--checkpoint", "c.chk"};
  run(steps(1) + Strings{"--checkpoint", "c.chk", "--parallel", "decomposed"}, on(3));
  run(steps(2) + again, on(4));
  run(steps(3) + again + Strings{"--parallel", "decomposed", "--threads", "2"}, on(2));
  EXPECT_EQ(totals_and_events(run(again)), alone);
  expect_same_result("d.h5", "alone.h5", rounding);
}

TEST_F(Ranks, ReportAnErrorOnceAndExitAlike) {
  density.back() = -1.0;
  write_density("bad.h5", {5, 5, 7}, density);
  struct Case {
    const char* command;
    int status;
    const char* message;
  };
  for (const auto& [command, status, message] :
       std::vector<Case>{{R"("$@" --partcles 5)", 2, "takes no such argument"},
                         {R"([ $R = 2 ] && cd /; "$@")", 2, "d.toml: cannot be read"},
                         {R"("$@" --set time.steps=$((R + 2)))", 2, "the ranks differ"},
                         {R"("$@" --set regions.0.density.file=bad.h5)", 2, "has density -1"},
                         {R"("$@" --output no/d.h5)", 2, "--output: cannot write"},
                         {R"("$@" --max-events 2)", 1, "step 1 failed"},
                         {R"("$@" --output none >/dev/full)", 1, "cannot write to standard output"}}) {
    const auto before = listing();
    const Outcome outcome =
        start({"--parallel", "decomposed"}, on(3, std::string(command) + "; echo status $?")).wait();
    EXPECT_EQ(count_in(outcome.out, "status " + std::to_string(status)), 3U) << command;
    EXPECT_EQ(count_in(outcome.err, "neutral: "), 1U) << outcome.err;
    EXPECT_TRUE(has(outcome.err, message));
    EXPECT_EQ(listing(), before);
  }
}

TEST_F(Ranks, AllKeepTheLastWholeStepWhenOneHasASignal) {
  Child child = start(
      steps(100'000) + Strings{"--checkpoint", "c.chk", "--checkpoint-interval", "1e9", "--parallel", "decomposed"},
      on(2, R"(echo $$ >pid.$R; exec "$@")"));
  wait_until([] { return is_staged(50'000); });
  kill(std::stoi(read("pid.1")), SIGTERM);
  EXPECT_NE(child.wait().status, 0);
  expect_to_go_on(rounding);
}

TEST_F(Ranks, CheckSweepAndListOnce) {
  const auto memory = [](const Strings& launcher) {
    const Strings large =
        Strings{"--set", "mesh.x.cells=2e5", "--set", "regions.0.density=1", "--set", "tallies.zones=[]"} +
        Strings{"--set", "sources.1={point=[0,0,0],energy=1}", "--parallel", "decomposed", "--json"};
    const std::string text = Child(Strings{"check", "d.toml"} + large, {}, launcher).wait().out;
    const std::string key = "\"memory_bytes\":";
    EXPECT_EQ(count_in(text, key), 1U);
    return std::stod(text.substr(text.find(key) + key.size()));
  };
  EXPECT_NEAR(memory(on(4)) / memory({}), 0.25, 0.05);
  const Strings sweep{"sweep", "d.toml", "--vary", "parallel=replicated,decomposed", "--repeat", "1", "--csv", "t.csv"};
  EXPECT_EQ(count_in(Child(sweep, {}, on(3)).wait().out, " same"), 1U);
  EXPECT_EQ(count_in(read("t.csv"), ",same,"), 1U);
  EXPECT_EQ(count_in(Child({"list"}, {}, on(2)).wait().out, "histories"), 1U);
}

}  // namespace
}  // namespace neutral::test
