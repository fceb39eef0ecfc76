// Long runs that look for rare faults. These environment variables set them:
//
//   NEUTRAL_TEST_DEVICE      cpu or cuda
//   NEUTRAL_SOAK_HISTORIES   cases are run until there have been so many
//   NEUTRAL_SOAK_CASE        the number of the first. To replay one, give its number, and 1 history
//   NEUTRAL_SOAK_WORKERS     how many cases run side by side
//   NEUTRAL_SOAK_STEPS       of the test of memory

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <mutex>

#include "soak_case.h"
#include "support/support.h"

#ifdef NEUTRAL_SOAK_CUDA
#include <cuda_runtime_api.h>
#endif

namespace neutral::test {
namespace {

std::int64_t setting(const char* variable, double otherwise) {
  const char* value = std::getenv(variable);
  return static_cast<std::int64_t>(value != nullptr ? std::stod(value) : otherwise);
}

template <class... Arguments>
void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fmt::print(format, std::forward<Arguments>(arguments)...);
  std::fflush(stdout);
}

struct Counts {
  double histories = 0.0;
  double facets = 0.0;
  double collisions = 0.0;
};

/// The neutrons that sources give in a step.
double emitted(const std::vector<Source>& sources, double from, double dt) {
  double neutrons = 0.0;
  for (const Source& source : sources) {
    if (const auto* pulse = std::get_if<Pulse>(&source.emission)) {
      if (pulse->time >= from && pulse->time < from + dt) neutrons += pulse->neutrons;
    } else {
      const auto [rate, start, stop] = std::get<Rate>(source.emission);
      neutrons += rate * (dt == infinity ? 1.0 : std::max(std::min(stop, from + dt) - std::max(start, from), 0.0));
    }
  }
  return neutrons;
}

/// Every cell is finite, and the cells add up to the totals.
void check_tallies(const Solver& solver, const Mesh& mesh) {
  const Totals totals = solver.totals(Period::run);
  for (const Score score : {Score::energy_deposition, Score::fluence}) {
    const CellTally tally = solver.tally(score, Period::run);
    const auto sound = [](double value) { return value >= 0.0 && value < infinity; };
    EXPECT_TRUE(std::ranges::all_of(tally.mean, sound) && std::ranges::all_of(tally.std_err, sound)) << name(score);
    std::vector<double> cells = gather_cells(tally.mean, mesh, solver);
    if (score == Score::fluence) {
      std::ranges::transform(cells, cell_boxes(mesh), cells.begin(),
                             [](double one, const Box& box) { return one * volume(box); });
    }
    const double total = (score == Score::fluence ? totals.track_length : totals.energy_deposition).mean;
    EXPECT_NEAR(std::accumulate(cells.begin(), cells.end(), 0.0), total, promised_tolerance * total) << name(score);
  }
}

/// Takes a case's steps, on one rank, and checks that no weight or energy is lost within them or between them.
std::vector<StepReport> take_steps(const SoakCase& soak, Solver& solver, Counts& counts) {
  const std::int64_t particles = solver.options().particles;
  std::vector<Source> sources = soak.problem.sources;
  std::vector<StepReport> reports;
  for (const double dt : soak.steps) {
    const double added = soak.feed(solver, reports.size(), sources);
    const double born = emitted(sources, solver.time(), dt);
    // To read a large census takes longer than to make it.
    const bool reads_census = particles < 100'000 || (reports.empty() && particles < 1'000'000);
    const StepReport report = reads_census ? checked_advance(solver, dt) : solver.advance(dt);
    const StepReport last = reports.empty() ? StepReport{} : reports.back();
    check_ledger("weight ledger", report.weight, last.weight.end, report.weight.end);
    check_ledger("energy ledger", report.energy, last.energy.end, report.energy.end);
    EXPECT_NEAR(report.weight.born, born + added, 1e-10 * (born + added));
    reports.push_back(report);
    counts.histories += born > 0.0 ? static_cast<double>(particles) : 0.0;
    counts.facets += static_cast<double>(report.facets);
    counts.collisions += static_cast<double>(report.collisions);
  }
  check_tallies(solver, soak.problem.mesh);
  return reports;
}

/// `plain` is what the plain tracker finds, or null.
Counts run_on_ranks(const SoakCase& soak, const Options& options, const Outcome* plain) {
  Counts found;
  on_ranks(soak.sharing, options, [&](int rank, const Options& own) {
    SCOPED_TRACE(fmt::format("{} particles of {}", own.particles, soak.text()));
    Solver solver = solver_on_rank(soak.problem, own);
    Counts counts;
    const std::vector<StepReport> reports = take_steps(soak, solver, counts);
    if (plain != nullptr) {
      // A track's ends are doubles, so its length in a cell is known no better than the cell's faces are.
      const double tolerance = promised_tolerance + std::numeric_limits<double>::epsilon() * soak.remoteness();
      EXPECT_TRUE(same_histories(gather_outcome(solver, soak.problem.mesh, reports), *plain, tolerance));
    }
    if (rank == 0) found = counts;
  });
  return found;
}

/// A few particles must have the histories of the plain tracker. Their events decide how many follow, so that all cases
/// take about the same time, and a replay takes the same number.
Counts run_case(const SoakCase& soak) {
  SCOPED_TRACE(soak.text());
  Solver reference(soak.problem, reference_options(soak.options));
  Counts few;
  const Outcome plain = read_outcome(reference, take_steps(soak, reference, few));
  run_on_ranks(soak, soak.options, &plain);

  Options options = soak.options;
  const auto particles = static_cast<double>(options.particles);
  const double work = 20 * particles * static_cast<double>(soak.steps.size()) + few.facets + 10 * few.collisions;
  const double allowed = (testing_cpu() ? 2e7 : 2e8) * (options.tracker == "tiled" ? 1.0 : 0.25);
  options.particles += static_cast<std::int64_t>(particles * allowed / work);
  return run_on_ranks(soak, options, nullptr);
}

Counts run_or_give_up(const SoakCase& soak) {
  auto running = std::async(std::launch::async, run_case, std::cref(soak));
  if (running.wait_for(std::chrono::minutes(2)) == std::future_status::timeout) {
    say("This hangs: {}\n", soak.text());
    std::_Exit(1);
  }
  try {
    return running.get();
  } catch (const std::exception& error) {
    ADD_FAILURE() << soak.text() << "\n" << error.what();
    return {1.0};
  }
}

TEST(Soak, RandomProblems) {
  const auto wanted = static_cast<double>(setting("NEUTRAL_SOAK_HISTORIES", 2e6));
  std::int64_t next = setting("NEUTRAL_SOAK_CASE", 1);
  std::mutex mutex;
  Counts all;
  const auto work = [&] {
    for (std::unique_lock lock(mutex); all.histories < wanted;) {
      const std::int64_t number = next++;
      lock.unlock();
      const SoakCase soak(number, test_options(1).device);
      say("{}\n", soak.text());
      const Counts counts = run_or_give_up(soak);
      lock.lock();
      all = {all.histories + counts.histories, all.facets + counts.facets, all.collisions + counts.collisions};
      say("case {} had {:.0f} histories. In all: {:.4g} histories, {:.3g} facets, {:.3g} collisions\n", number,
          counts.histories, all.histories, all.facets, all.collisions);
    }
  };
  std::vector<std::future<void>> workers(setting("NEUTRAL_SOAK_WORKERS", 1));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

/// Bytes: in use on the heap, resident, and in use on the GPU by any process.
std::array<double, 3> memory_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  double pages = 0.0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  std::size_t available = 0;
  std::size_t total = 0;
#ifdef NEUTRAL_SOAK_CUDA
  if (!testing_cpu()) cudaMemGetInfo(&available, &total);
#endif
  return {static_cast<double>(heap.uordblks + heap.hblkhd), pages * getpagesize(),
          static_cast<double>(total - available)};
}

/// A case with an evaluated material, mixed cells and a source by cell, whose sources never stop.
SoakCase busy_case() {
  for (std::uint64_t number = 1;; ++number) {
    SoakCase soak(number, test_options(1).device);
    const auto& [mesh, materials, regions, sources, tallies] = soak.problem;
    const auto busy = [](const Material& one) { return one.mixes && std::holds_alternative<Evaluated>(one.makeup); };
    const auto shaped = [](const Source& one) { return one.shape && std::holds_alternative<Rate>(one.emission); };
    const bool small = mesh.cell_count() > 100 && mesh.cell_count() < 1000;
    if (small && soak.steady && std::ranges::any_of(materials, busy) && std::ranges::any_of(sources, shaped))
      return soak;
  }
}

/// Setters, readers, undo and restart take part, in a cycle of 20 steps.
void take_busy_step(const SoakCase& soak, Solver& solver, std::int64_t step, std::vector<Source>& sources) {
  std::vector<double> heat(solver.mesh().cell_count());
  soak.feed(solver, step % 20, sources);
  solver.advance(time_to_fly(0.3 * soak.length));
  solver.add_energy_deposition(heat);
  if (step % 20 == 3) {
    solver.undo_step();
    solver.advance(time_to_fly(0.2 * soak.length));
  }
  if (step % 20 == 7) solver.restart(solver.checkpoint());
  if (step % 20 == 11) check_tallies(solver, soak.problem.mesh);
}

// Capacities have a tenth of the steps to settle.
TEST(Soak, MemoryStopsGrowing) {
  const std::int64_t steps = setting("NEUTRAL_SOAK_STEPS", 200);
  const SoakCase soak = busy_case();
  for (const Sharing& sharing : {Sharing{}, {2, Parallel::decomposed}}) {
    Options options = test_options(200, 4);
    options.tracker = sharing.ranks == 1 ? "tiled" : "histories";
    options.threads = 1;  // a second one takes its scratch whenever it first gets work, which may be late
    on_ranks(sharing, options, [&](int rank, const Options& own) {
      Solver solver = solver_on_rank(soak.problem, own);
      std::vector<Source> sources = soak.problem.sources;
      std::array<double, 3> early{};
      std::array<double, 3> late{};
      for (std::int64_t step = 1; step <= steps; ++step) {
        take_busy_step(soak, solver, step, sources);
        if (step != steps / 10 && step != steps) continue;
        std::array<double, 1> waiting{};
        own.communicator->all_reduce(waiting, Communicator::Reduction::sum);
        (step == steps ? late : early) = memory_in_use();
        own.communicator->all_reduce(waiting, Communicator::Reduction::sum);
      }
      if (rank > 0) return;
      for (std::size_t n = 0; n < early.size(); ++n) {
        say("{}, {}: {} {:.0f} kB after {} steps, and {:.0f} kB after {}\n", own.tracker, describe(sharing),
            std::array{"heap", "resident", "GPU"}[n], early[n] / 1e3, steps / 10, late[n] / 1e3, steps);
        // The system and the driver count in pages of up to 2 MiB.
        EXPECT_LE(late[n] - early[n], n == 0 ? 1e5 : 0x1p21);
      }
    });
  }
}

}  // namespace
}  // namespace neutral::test
