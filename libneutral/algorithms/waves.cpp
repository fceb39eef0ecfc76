#include "algorithms/waves.h"

#include <algorithm>
#include <utility>

#include "algorithms/stuck.h"
#include "algorithms/trackers.h"
#include "algorithms/wave_worker.h"
#include "simd/dispatch.h"

namespace neutral::core {
namespace {

constexpr std::int64_t parcel_size = 1024;

using Workers = std::vector<std::unique_ptr<WaveWorker>>;

std::unique_ptr<WaveWorker> make_worker(const Options& settled, const Step& step, TallyMode mode) {
  return dispatch(settled.simd.value_or(Simd::scalar),
                  [&](auto target) { return make_wave_worker<target>(step, mode); });
}

class BankWave final : public Wave {
 public:
  BankWave(const Team& team, const Workers& workers, std::int64_t size) : team_(team), workers_(workers), size_(size) {}

  [[nodiscard]] std::int64_t size() const override { return size_; }
  [[nodiscard]] std::int64_t threads() const override { return team_.threads(); }

  void for_each(std::int64_t count, std::int64_t grain,
                const std::function<void(Stages&, std::int64_t, std::int64_t)>& work) override {
    grain = std::clamp<std::int64_t>(grain, 1, std::max<std::int64_t>(count, 1));
    team_.for_each((count + grain - 1) / grain, [&](std::int64_t piece, int thread) {
      work(*workers_[thread], piece * grain, std::min(count, (piece + 1) * grain));
    });
  }

 private:
  const Team& team_;
  const Workers& workers_;
  std::int64_t size_;
};

class WaveTransport final : public Transport {
 public:
  explicit WaveTransport(const Options& settled) : options_(settled), tracker_(make_tracker(settled)) {}

  void run(Step& step) override {
    step.spare.clear();
    Workers workers(step.team.threads());
    for (auto& worker : workers) worker = make_worker(options_, step, options_.tally.value_or(TallyMode::atomic));
    while (!step.parcels.empty()) {
      const std::int32_t batch = step.parcels.batch();
      std::vector<Parcel> parcels;
      std::int64_t started = 0;
      while (!step.parcels.empty() && step.parcels.batch() == batch &&
             started + parcel_size <= wave_capacity(options_)) {
        parcels.push_back(step.parcels.take(parcel_size));
        started += parcels.back().size;
      }
      run_wave(step, workers, std::move(parcels));
      run_offspring(step, workers, batch, started);
      step.watch.finished(started);
    }
  }

 private:
  /// Runs the secondary particles of a wave as further waves, until there are none.
  void run_offspring(Step& step, const Workers& workers, std::int32_t batch, std::int64_t started) {
    std::vector<Banked> waiting;
    for (std::int64_t secondaries = 0;;) {
      for (const auto& worker : workers) {
        std::vector<Banked>& made = worker->offspring();
        waiting.insert(waiting.end(), made.begin(), made.end());
        secondaries += std::ssize(made);
        made.clear();
      }
      if (waiting.empty()) return;
      require_bounded(started, secondaries, std::ssize(waiting));
      std::vector<Parcel> parcels;
      while (!waiting.empty() && std::ssize(parcels) < wave_capacity(options_) / parcel_size) {
        Parcel& parcel = parcels.emplace_back();
        parcel.batch = batch;
        parcel.size = std::min(parcel_size, std::ssize(waiting));
        parcel.offspring.assign(waiting.end() - parcel.size, waiting.end());
        waiting.resize(waiting.size() - parcel.offspring.size());
      }
      run_wave(step, workers, std::move(parcels));
    }
  }

  void run_wave(Step& step, const Workers& workers, std::vector<Parcel> parcels) {
    const std::int32_t batch = parcels.front().batch;
    std::vector<std::int64_t> starts{0};
    for (const Parcel& parcel : parcels) starts.push_back(starts.back() + parcel.size);
    const std::int64_t size = starts.back();
    if (bank_.capacity() < size) {
      bank_ = {};
      bank_ = Bank(options_, size, field::in_use(step.model.scores));
    }
    step.tallies.mark_all(step.tallies.shape().copy_of(batch));
    for (const auto& worker : workers) worker->begin_wave(bank_.view(), batch);

    step.team.for_each(std::ssize(parcels),
                       [&](std::int64_t n, int thread) { workers[thread]->start(parcels[n], starts[n]); });
    BankWave wave(step.team, workers, size);
    tracker_(wave);

    Census survivors(parcels.size());
    step.team.for_each(std::ssize(parcels), [&](std::int64_t n, int thread) {
      survivors[n] = workers[thread]->survivors(starts[n], starts[n + 1]);
    });
    step.count_survivors(population(survivors));
    std::vector<Outcome> outcomes(workers.size());
    step.team.for_each(std::ssize(workers),
                       [&](std::int64_t n, int /*thread*/) { outcomes[n] = workers[n]->end_wave(); });
    for (const Outcome& part : outcomes) step.finish(batch, part, {});
    for (auto& block : survivors) step.finish(batch, {}, std::move(block));
  }

  Options options_;
  Tracker tracker_;
  Bank bank_;
};

}  // namespace

std::int64_t wave_capacity(const Options& settled) {
  constexpr std::int64_t usual = 1 << 18;
  constexpr std::int64_t most = 1 << 24;
  const std::int64_t blocks = std::min(settled.block_size.value_or(1), most) * settled.threads.value_or(1);
  return std::clamp(blocks + parcel_size, usual, most);
}

void scout(const Options& settled, Step& step) {
  if (step.parcels.empty()) return;
  Parcel parcel = step.parcels.peek(std::clamp<std::int64_t>(step.parcels.total() / 1024, 1, 4));
  const std::int64_t size = parcel.size;
  Bank bank(settled, size, field::in_use(step.model.scores));
  // A worker keeps a copy of the model.
  const double limit =
      std::exchange(step.model.max_events, static_cast<double>(settled.max_events.value_or(typical_events)));
  const auto worker = make_worker(settled, step, TallyMode::atomic);
  step.model.max_events = limit;
  worker->begin_wave(bank.view(), parcel.batch);
  worker->start(parcel, 0);
  for (std::int64_t particle = 0; particle < size; ++particle) worker->scout(particle);
}

std::unique_ptr<Transport> make_wave_transport(const Options& settled) {
  return std::make_unique<WaveTransport>(settled);
}

}  // namespace neutral::core
