#include "support/ranks.h"

#include <algorithm>
#include <barrier>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <future>
#include <map>
#include <mutex>

#include "support/problems.h"

namespace neutral::test {
namespace {

/// What the ranks share.
struct Exchange {
  explicit Exchange(int ranks) : gate(ranks), offered(ranks) {}

  std::barrier<> gate;
  std::vector<const void*> offered;
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::pair<int, int>, std::deque<std::span<const std::byte>>> posted;  ///< from, to
};

class ThreadCommunicator final : public Communicator {
 public:
  ThreadCommunicator(Exchange& exchange, int rank) : exchange_(exchange), rank_(rank) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(exchange_.offered.size()); }
  [[nodiscard]] int rank_on_node() const override { return rank(); }
  [[nodiscard]] int size_on_node() const override { return size(); }

  void all_reduce(std::span<double> values, Reduction reduction) override {
    std::vector<double> all(values.size(), reduction == Reduction::sum ? 0.0 : -infinity);
    with_all(values.data(), [&](int /*rank*/, const double* theirs) {
      for (std::size_t n = 0; n < all.size(); ++n) {
        all[n] = reduction == Reduction::sum ? all[n] + theirs[n] : std::max(all[n], theirs[n]);
      }
    });
    std::copy(all.begin(), all.end(), values.begin());
  }

  void all_to_all(std::span<const std::int64_t> sent, std::span<std::int64_t> received) override {
    with_all(sent.data(), [&](int rank, const std::int64_t* theirs) { received[rank] = theirs[rank_]; });
  }

  /// A send is done only when it has been received, which is the least that MPI promises.
  void transfer(std::span<const Send> sends, std::span<const Receive> receives) override {
    std::unique_lock lock(exchange_.mutex);
    for (const Send& message : sends) exchange_.posted[{rank_, message.rank}].push_back(message.bytes);
    exchange_.changed.notify_all();
    for (const Receive& message : receives) {
      auto& queue = exchange_.posted[{message.rank, rank_}];
      exchange_.changed.wait(lock, [&] { return !queue.empty(); });
      ASSERT_EQ(queue.front().size(), message.bytes.size());
      std::copy(queue.front().begin(), queue.front().end(), message.bytes.begin());
      queue.pop_front();
      exchange_.changed.notify_all();
    }
    for (const Send& message : sends) {
      exchange_.changed.wait(lock, [&] { return exchange_.posted[{rank_, message.rank}].empty(); });
    }
  }

  /// Collective. Calls visit(rank, theirs) for what each rank offers.
  template <class T, class Visit>
  void with_all(const T* own, const Visit& visit) {
    exchange_.offered[rank_] = own;
    exchange_.gate.arrive_and_wait();
    for (int rank = 0; rank < size(); ++rank) visit(rank, static_cast<const T*>(exchange_.offered[rank]));
    exchange_.gate.arrive_and_wait();
  }

 private:
  Exchange& exchange_;
  int rank_;
};

/// Calls visit(cell in the block, cell in the whole mesh), as indices.
void for_each_own_cell(const Mesh& whole, const Block& block,
                       const std::function<void(std::size_t, std::size_t)>& visit) {
  const auto [nx, ny, nz] = whole.shape();
  std::size_t own = 0;
  for (std::int64_t k = block.lower[2]; k < block.upper[2]; ++k) {
    for (std::int64_t j = block.lower[1]; j < block.upper[1]; ++j) {
      for (std::int64_t i = block.lower[0]; i < block.upper[0]; ++i) visit(own++, i + nx * (j + ny * k));
    }
  }
}

}  // namespace

std::string describe(const Sharing& sharing) {
  return std::to_string(sharing.ranks) + " " + std::string(name(sharing.parallel)) + " ranks" +
         (sharing.blocks.empty() ? "" : ", with blocks of their own");
}

void on_ranks(const Sharing& sharing, const Options& options, const std::function<void(int, const Options&)>& body) {
  Exchange exchange(sharing.ranks);
  std::vector<std::future<void>> running;
  for (int rank = 0; rank < sharing.ranks; ++rank) {
    Options own = options;
    own.communicator = std::make_shared<ThreadCommunicator>(exchange, rank);
    own.parallel = sharing.parallel;
    if (!sharing.blocks.empty()) own.block = sharing.blocks[rank];
    running.push_back(std::async(std::launch::async, [&, rank, own] {
      SCOPED_TRACE("rank " + std::to_string(rank) + " of " + describe(sharing));
      body(rank, own);
    }));
  }
  for (auto& rank : running) rank.get();
}

Problem own_problem(Problem whole, const Options& options) {
  const Block block = plan(whole, options, Timing::stepped).options.block.value_or(Block{{}, whole.mesh.shape()});
  const auto cut = [&](CellValues& values) {
    if (!values) return;
    std::vector<double> own;
    for_each_own_cell(whole.mesh, block,
                      [&](std::size_t /*own*/, std::size_t cell) { own.push_back((*values)[cell]); });
    values = by_cell(std::move(own));
  };
  for (Region& region : whole.regions) {
    if (auto* values = std::get_if<CellValues>(&region.density)) cut(*values);
  }
  for (Source& source : whole.sources) {
    if (source.shape) cut(*source.shape);
  }
  return whole;
}

Solver solver_on_rank(Problem whole, const Options& options) {
  return {own_problem(std::move(whole), options), options};
}

std::vector<double> gather_cells(const std::vector<double>& own, const Mesh& whole, const Solver& solver) {
  const Options& options = solver.options();
  if (!options.communicator || options.parallel == Parallel::replicated || own.empty()) return own;
  std::vector<double> all(whole.cell_count());
  for_each_own_cell(whole, solver.block(), [&](std::size_t from, std::size_t to) { all[to] = own[from]; });
  options.communicator->all_reduce(all, Communicator::Reduction::sum);
  return all;
}

Outcome gather_outcome(const Solver& solver, const Mesh& whole, std::vector<StepReport> steps) {
  Outcome outcome = read_outcome(solver, std::move(steps));
  for (CellTally* tally : {&outcome.deposition, &outcome.fluence, &outcome.last_deposition}) {
    *tally = {gather_cells(tally->mean, whole, solver), gather_cells(tally->std_err, whole, solver)};
  }
  auto* const communicator = dynamic_cast<ThreadCommunicator*>(solver.options().communicator.get());
  if (communicator == nullptr) return outcome;
  std::vector<Particle> all;
  communicator->with_all(&outcome.census, [&](int /*rank*/, const std::vector<Particle>* theirs) {
    all.insert(all.end(), theirs->begin(), theirs->end());
  });
  std::sort(all.begin(), all.end(), [](const Particle& a, const Particle& b) { return a.identity < b.identity; });
  outcome.census = std::move(all);
  return outcome;
}

}  // namespace neutral::test
