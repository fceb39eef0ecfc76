// Each allocation of each call fails in turn. The call must throw on all ranks and change nothing, and the run must
// then go on as if it had not been tried.

#include <unistd.h>

#include <filesystem>

#include "shortage.h"
#include "support/busy_host.h"
#include "support/options.h"

namespace neutral::test {
namespace {

enum class Call {
  make,
  set_density,
  first_step,
  set_materials,
  set_mixture,
  set_source,
  add_particles,
  step,
  undo,
  checkpoint,
  write_checkpoint,
  steady_step,
  add_energy_deposition,
  tally,
  read_checkpoint,
  restart,
  last_step
};
constexpr int call_count = static_cast<int>(Call::last_step) + 1;

std::vector<Call> all_calls() {
  std::vector<Call> calls(call_count);
  for (int n = 0; n < call_count; ++n) calls[n] = static_cast<Call>(n);
  return calls;
}

/// Has all that a busy host's has, with small tables, and sources that suit a steady step too.
Problem busy_problem(const Shape& shape) {
  Problem problem = BusyHost(shape).problem;
  for (Source& source : problem.sources) source.emission = Rate{1.0 / medley_step};
  for (Material& material : problem.materials) {
    if (std::holds_alternative<Mixture>(material.makeup)) material.makeup = Mixture{{1.0, 12.0, 4.0, 1.0}};
  }
  return problem;
}

/// One rank's host. Its calls take no memory of their own.
class Host {
 public:
  Host(const Problem& problem, Options options)
      : problem_(problem),
        options_(std::move(options)),
        density_(scrambled(problem.mesh.cell_count(), 200.0, 900.0)),
        fraction_(scrambled(problem.mesh.cell_count() + 1, 0.01, 0.5)),
        heat_(density_.size()) {
    for (std::size_t n = 0; n < density_.size(); ++n) material_.push_back(static_cast<std::int32_t>(n / 3 % 6) - 1);
  }

  void make(Call call) {
    switch (call) {
      case Call::make:
        return void(solver_.emplace(problem_, options_));
      case Call::set_density:
        return solver_->set_density(own(density_));
      case Call::set_materials:
        return solver_->set_materials(own(material_), own(density_));
      case Call::set_mixture:
        return solver_->set_mixture(std::array{Part{"m0", own(fraction_), own(density_)},  //
                                               Part{"fuel", own(fraction_), own(density_)}});
      case Call::set_source:
        return solver_->set_source(3, own(density_), Per::mass);
      case Call::add_particles:
        return solver_->add_particles(
            std::array{Birth{{0.6, 0.2, 0.3}, {1, 2, 3}, mev}, Birth{{0, 0.8, 0}, {1, 0, 0}, mev}});
      case Call::undo:
        return solver_->undo_step();
      case Call::checkpoint:
        return void(saved_ = solver_->checkpoint());
      case Call::write_checkpoint:
        return solver_->write_checkpoint(file);
      case Call::add_energy_deposition:
        return solver_->add_energy_deposition("fuel", own(heat_), 1.0, Per::mass);
      case Call::tally:
        return void(solver_->tally(Score::fluence, Period::run));
      case Call::read_checkpoint:
        return solver_->read_checkpoint(file);
      case Call::restart:
        return solver_->restart(saved_);
      default:
        solver_->advance(call == Call::steady_step ? infinity : medley_step);
    }
  }

  /// All that a failed call must leave as it was.
  [[nodiscard]] auto state() const {
    return std::pair(solver_ ? solver_->checkpoint() : std::vector<std::byte>(), heat_);
  }
  [[nodiscard]] BusyHost::Findings findings() const { return {read_outcome(*solver_), {heat_}}; }

  static inline const std::string file = testing::TempDir() + "neutral-shortage-" + std::to_string(getpid());

 private:
  template <class Values>
  auto own(Values& whole) -> CellArray<typename Values::value_type> {
    return own_cells(whole.data(), problem_.mesh, *solver_);
  }

  const Problem& problem_;
  Options options_;
  std::vector<double> density_;
  std::vector<double> fraction_;
  std::vector<std::int32_t> material_;
  std::vector<double> heat_;
  std::vector<std::byte> saved_;
  std::optional<Solver> solver_;
};

class Trials {
 public:
  /// The last rank is the one that is short of memory.
  Trials(const Problem& whole, const Options& options, Shortage kind)
      : problem_(own_problem(whole, options)), options_(options), kind_(kind), ranks_(options.communicator) {
    options_.communicator = spared(ranks_);
  }

  /// Returns how many allocations the call has.
  std::int64_t fail_each_allocation_of(Call call) {
    SCOPED_TRACE("call " + std::to_string(static_cast<int>(call)) + ", " + describe(options_));
    Host unspoilt = host_before(call);
    go_on(unspoilt, call, false);
    const BusyHost::Findings expected = unspoilt.findings();
    for (std::int64_t n = 1;; ++n) {
      Host host = host_before(call);
      const auto before = host.state();
      const auto [failed, thrown] = attempt(host, call, n);
      if (thrown > 0.0) {
        EXPECT_EQ(thrown, ranks_->size()) << "allocation " << n;
        EXPECT_TRUE(host.state() == before) << "allocation " << n;
      }
      go_on(host, call, thrown == 0.0);  // some memory is only a help, as a stable sort's is
      EXPECT_TRUE(same_findings(host.findings(), expected, 1e-9)) << "allocation " << n;
      if (failed == 0.0) return n - 1;
    }
  }

 private:
  [[nodiscard]] Host host_before(Call call) const {
    Host host(problem_, options_);
    for (int n = 0; n < static_cast<int>(call); ++n) host.make(static_cast<Call>(n));
    return host;
  }

  static void go_on(Host& host, Call call, bool done) {
    if (!done) host.make(call);
    host.make(Call::last_step);
  }

  /// On how many ranks an allocation failed, and the call threw.
  std::array<double, 2> attempt(Host& host, Call call, std::int64_t n) const {
    std::array<double, 2> counts{};
    const bool short_here = ranks_->rank() == ranks_->size() - 1;
    std::optional<Spared> elsewhere;
    if (!short_here) elsewhere.emplace();
    ranks_->all_reduce(counts, Communicator::Reduction::sum);  // so all others are spared by now
    if (short_here) begin_shortage(kind_, n);
    try {
      host.make(call);
    } catch (const std::bad_alloc&) {
      counts[1] = 1.0;
    }
    if (short_here && end_shortage()) counts[0] = 1.0;
    ranks_->all_reduce(counts, Communicator::Reduction::sum);
    return counts;
  }

  Problem problem_;
  Options options_;
  Shortage kind_;
  std::shared_ptr<Communicator> ranks_;
};

/// `least` allocations must be found, or the test would show nothing.
void expect_safe(const Problem& problem, const Options& options, const Sharing& sharing, Shortage kind,
                 const std::vector<Call>& calls, std::int64_t least) {
  const Spared waiting;
  on_ranks(sharing, options, [&](int rank, const Options& own) {
    Trials trials(problem, own, kind);
    std::int64_t allocations = 0;
    for (const Call call : calls) allocations += trials.fail_each_allocation_of(call);
    EXPECT_GE(allocations, least);
    if (rank == 0) std::cout << describe(sharing) << ", " << own.tracker << ": " << allocations << " allocations\n";
  });
  std::filesystem::remove(Host::file);
}

Options few_particles(std::int64_t batches, std::int64_t threads) {
  Options options = test_options(12, batches);
  options.census_particles = 6;
  options.threads = threads;
  return options;
}

TEST(FailedAllocation, InAnyCall) {
  expect_safe(busy_problem({6, 5, 0}), few_particles(2, 1), {}, Shortage::once, all_calls(), 500);
}

TEST(FailedAllocation, InAStepOfAnyTrackerOnThreads) {
  for_each_tracker(few_particles(2, 2), [](const Options& options) {
    expect_safe(busy_problem({4, 3, 3}), options, {}, Shortage::once, {Call::step}, 20);
  });
}

TEST(FailedAllocation, OnAMeshOfSeveralTiles) {
  expect_safe(busy_problem({130, 85, 0}), few_particles(1, 2), {}, Shortage::once,
              {Call::first_step, Call::add_energy_deposition}, 20);
}

TEST(FailedAllocation, OnOneOfReplicatedRanks) {
  expect_safe(busy_problem({6, 5, 0}), few_particles(1, 1), {2, Parallel::replicated}, Shortage::lasting, all_calls(),
              500);
}

TEST(FailedAllocation, OnOneOfDecomposedRanks) {
  expect_safe(busy_problem({6, 5, 0}), few_particles(1, 1), {2, Parallel::decomposed}, Shortage::lasting, all_calls(),
              500);
}

TEST(FailedAllocation, OfALargeArray) {
  expect_safe(busy_problem({520, 505, 0}), few_particles(1, 2), {}, Shortage::large_only,
              {Call::make, Call::set_source, Call::restart}, NEUTRAL_MMAP_WRAPPED ? 6 : 0);
}

}  // namespace
}  // namespace neutral::test
