// No launch runs for long: each ends after so many events, so that the host can be told of progress and can cancel.

#include "algorithms/cuda/trackers.h"

#include <algorithm>
#include <utility>

namespace neutral::core::gpu {
namespace {

std::int64_t groups_of(std::int64_t size, std::int64_t count) { return (count + size - 1) / size; }

/// Calls body(Dims, Fixed) with constants that name the kernels for a wave.
template <class Body>
void with_kernels(const DeviceWave& wave, const Body& body) {
  with_dimensions(wave, [&](auto dims) {
    if (fits(Preset::tables, wave.view())) {
      body(dims, std::integral_constant<Preset, Preset::tables>());
    } else {
      body(dims, std::integral_constant<Preset, Preset::any>());
    }
  });
}

template <Stage Which>
void pass(DeviceWave& wave, const std::int32_t* queue, std::int32_t count) {
  with_kernels(wave, [&](auto dims, auto preset) {
    wave.device().for_each(count, Pass<dims, preset, Which>{{}, wave.view(), queue, count});
  });
}

/// Takes the first `count` particles some way on, a thread each.
void follow(DeviceWave& wave, const std::int32_t* queue, std::int32_t count) {
  constexpr std::int32_t events = 4096;
  with_kernels(wave, [&](auto dims, auto preset) {
    using Which = Follow<dims, preset>;
    wave.device().launch(Which{{}, wave.view(), queue, count, events},
                         {groups_of(Which::threads, count), Which::threads});
  });
}

/// Trackers that move a whole wave in step would take an age to find that its particles are all trapped. So once a
/// steady solve has taken very many rounds, a few particles run ahead. They then wait for their events to be found.
void scout_if_slow(DeviceWave& wave, std::int64_t round, const std::int32_t* queue, std::int32_t count) {
  constexpr std::int64_t many = 1 << 16;
  if (round >= many && wave.view().model.dt == infinity) follow(wave, queue, std::min(count, 4));
}

class Histories final : public DeviceTracker {
 public:
  void run(DeviceWave& wave) override {
    do {
      follow(wave, nullptr, wave.view().size);
    } while (std::cmp_less(wave.check().finished, wave.view().size));
  }
};

/// Three masked passes over the whole bank in each round. Particles never move in memory.
class EventsPredicated final : public DeviceTracker {
 public:
  void run(DeviceWave& wave) override {
    const std::int32_t size = wave.view().size;
    for (std::int64_t round = 0;; ++round) {
      // Asking whether any particle is left costs as much as a round of a small wave.
      const bool asks = round % 8 == 0;
      if (asks) {
        scout_if_slow(wave, round, nullptr, size);
        wave.reset(&Status::waiting);
      }
      pass<Stage::find_events>(wave, nullptr, size);
      if (asks && wave.check().waiting == 0) break;
      pass<Stage::collide>(wave, nullptr, size);
      pass<Stage::cross_facets>(wave, nullptr, size);
    }
    pass<Stage::reach_census>(wave, nullptr, size);
  }
};

/// The predicated loop within one launch, with a block of threads for each block of particles.
class Blocked final : public DeviceTracker {
 public:
  explicit Blocked(std::int64_t block_size) : block_size_(block_size) {}

  void run(DeviceWave& wave) override {
    const std::int32_t size = wave.view().size;
    const auto block_size = static_cast<std::int32_t>(std::min<std::int64_t>(block_size_, size));
    with_kernels(wave, [&](auto dims, auto preset) {
      using Which = FollowBlocks<dims, preset>;
      const auto threads = static_cast<int>(std::min<std::int64_t>(groups_of(32, block_size) * 32, Which::threads));
      const auto rounds = static_cast<std::int32_t>(groups_of(groups_of(threads, block_size), 1024));
      do {
        wave.device().launch(Which{{}, wave.view(), block_size, rounds}, {groups_of(block_size, size), threads});
      } while (std::cmp_less(wave.check().finished, size));
    });
  }

 private:
  std::int64_t block_size_;
};

/// Facets until none is left, then all collisions once, and again. Every lane of every warp has the same event.
class EventsSorted final : public DeviceTracker {
  struct Queue {
    std::int32_t* places = nullptr;
    std::int32_t size = 0;
  };

 public:
  EventsSorted(Device& device, std::int64_t capacity) : places_(device, 4 * capacity) {}

  void run(DeviceWave& wave) override {
    const std::int64_t size = wave.view().size;
    places_.reserve(4 * size);
    facets_ = {places_.data(), 0};
    collisions_ = {facets_.places + size, 0};
    census_ = {collisions_.places + size, 0};
    taken_ = {census_.places + size, 0};
    rounds_ = 0;
    partition(wave, {nullptr, wave.view().size});
    while (facets_.size + collisions_.size > 0) {
      while (facets_.size > 0) run_queue<Stage::cross_facets>(wave, facets_);
      if (collisions_.size > 0) run_queue<Stage::collide>(wave, collisions_);
    }
    pass<Stage::reach_census>(wave, census_.places, census_.size);
  }

 private:
  template <Stage Which>
  void run_queue(DeviceWave& wave, Queue& queue) {
    taken_.size = 0;
    std::swap(taken_, queue);
    pass<Which>(wave, taken_.places, taken_.size);
    partition(wave, taken_);
  }

  /// Particles that have ended join the census queue, whose pass leaves them alone.
  void partition(DeviceWave& wave, const Queue& queue) {
    if (++rounds_ % 16 == 0) {
      scout_if_slow(wave, rounds_, queue.places, queue.size);
      wave.check();
    }
    pass<Stage::find_events>(wave, queue.places, queue.size);
    const auto end = [](const Queue& part) { return part.places + part.size; };
    const auto [facets, collisions] = wave.device().partition(wave.view().bank, queue.places, queue.size,
                                                              {end(facets_), end(collisions_), end(census_)});
    facets_.size += facets;
    collisions_.size += collisions;
    census_.size += queue.size - facets - collisions;
  }

  DeviceArray<std::int32_t> places_;
  Queue facets_;
  Queue collisions_;
  Queue census_;
  Queue taken_;
  std::int64_t rounds_ = 0;
};

}  // namespace

std::unique_ptr<DeviceTracker> make_event_tracker(Device& device, const Options& settled, const Sizes& sizes) {
  if (settled.tracker == "histories") return std::make_unique<Histories>();
  if (settled.tracker == "events-sorted") return std::make_unique<EventsSorted>(device, sizes.first_wave);
  if (settled.tracker == "events-predicated") return std::make_unique<EventsPredicated>();
  return std::make_unique<Blocked>(settled.block_size.value_or(1));
}

}  // namespace neutral::core::gpu
