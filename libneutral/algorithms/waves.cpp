#include "algorithms/waves.h"

#include <algorithm>

#include "algorithms/trackers.h"
#include "algorithms/wave_worker.h"
#include "simd/dispatch.h"

namespace neutral::core {
namespace {

constexpr std::int64_t parcel_size = 1024;

using Workers = std::vector<std::unique_ptr<WaveWorker>>;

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
    Workers workers(step.team.threads());
    for (auto& worker : workers) {
      worker = dispatch(options_.simd.value_or(Simd::scalar), [&](auto target) {
        return make_wave_worker<target>(step, options_.tally.value_or(TallyMode::atomic));
      });
    }
    for (bool first = true; !step.parcels.empty(); first = false) run_wave(step, workers, first);
  }

 private:
  void run_wave(Step& step, const Workers& workers, bool first) {
    const std::int32_t batch = step.parcels.batch();
    std::vector<Parcel> parcels;
    std::vector<std::int64_t> starts{0};
    while (!step.parcels.empty() && step.parcels.batch() == batch &&
           starts.back() + parcel_size <= wave_capacity(options_)) {
      parcels.push_back(step.parcels.take(parcel_size));
      starts.push_back(starts.back() + parcels.back().size);
    }
    const std::int64_t size = starts.back();
    if (bank_.capacity() < size) {
      bank_ = {};
      bank_ = Bank(options_, size, field::count);
    }
    step.tallies.mark_all(step.tallies.shape().copy_of(batch));
    for (const auto& worker : workers) worker->begin_wave(bank_.view(), batch);

    step.team.for_each(std::ssize(parcels),
                       [&](std::int64_t n, int thread) { workers[thread]->start(parcels[n], starts[n]); });
    // Trackers that move a whole wave in step would take an age to find that its particles are all trapped.
    if (first && step.model.dt == infinity) {
      for (std::int64_t particle = 0; particle < std::min<std::int64_t>(size, 4); ++particle)
        workers[0]->scout(particle);
    }
    BankWave wave(step.team, workers, size);
    tracker_(wave);

    Census survivors(parcels.size());
    step.team.for_each(std::ssize(parcels), [&](std::int64_t n, int thread) {
      survivors[n] = workers[thread]->survivors(starts[n], starts[n + 1]);
    });
    std::vector<Sums> sums(workers.size());
    step.team.for_each(std::ssize(workers), [&](std::int64_t n, int /*thread*/) { workers[n]->end_wave(sums[n]); });
    for (const Sums& part : sums) step.finish(batch, part, {});
    for (auto& block : survivors) step.finish(batch, {}, std::move(block));
    step.watch.finished(size);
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

std::unique_ptr<Transport> make_wave_transport(const Options& settled) {
  return std::make_unique<WaveTransport>(settled);
}

}  // namespace neutral::core
