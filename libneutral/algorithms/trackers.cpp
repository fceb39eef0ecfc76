#include "algorithms/trackers.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "algorithms/wave_worker.h"

namespace neutral::core {
namespace {

/// Particles that a thread takes at a time from a pass over many.
constexpr std::int64_t grain = 512;

/// One particle from start to census, then the next.
void histories(Wave& wave, const std::function<void(const Observation&)>& observer) {
  wave.for_each(wave.size(), 16, [&](Stages& stages, std::int64_t begin, std::int64_t end) {
    dynamic_cast<WaveWorker&>(stages).follow(begin, end, observer);
  });
}

/// Three masked passes over the whole bank in each round. Particles never move in memory.
void events_predicated(Wave& wave) {
  const auto pass = [&](const auto& stage) {
    wave.for_each(wave.size(), 4 * grain, [&](Stages& stages, std::int64_t begin, std::int64_t end) {
      std::invoke(stage, stages, Selection{begin, end});
    });
  };
  for (;;) {
    std::atomic<std::int64_t> facets = 0;
    std::atomic<std::int64_t> collisions = 0;
    pass([&](Stages& stages, Selection particles) {
      const Waiting waiting = stages.find_events(particles);
      facets += waiting.facets;
      collisions += waiting.collisions;
    });
    if (facets + collisions == 0) break;
    if (collisions > 0) pass(&Stages::collide);
    if (facets > 0) pass(&Stages::cross_facets);
  }
  pass(&Stages::reach_census);
}

/// The predicated loop on one block at a time, in cache, with no barriers.
void blocked(Wave& wave, std::int64_t block_size) {
  block_size = std::min(block_size, wave.size());
  const std::int64_t blocks_at_once = std::max<std::int64_t>(1, 64 / block_size);
  wave.for_each(wave.size(), blocks_at_once * block_size, [&](Stages& stages, std::int64_t begin, std::int64_t end) {
    for (; begin < end; begin += block_size) {
      const Selection block{begin, std::min(begin + block_size, end)};
      for (Waiting next = stages.find_events(block); next.facets + next.collisions > 0;
           next = stages.find_events(block)) {
        if (next.collisions > 0) stages.collide(block);
        if (next.facets > 0) stages.cross_facets(block);
      }
      stages.reach_census(block);
    }
  });
}

/// Particles by the event that they wait for.
class Queues {
 public:
  explicit Queues(Wave& wave) : wave_(wave), taken_(wave.size()) {
    for (auto& queue : queues_) queue.resize(wave.size());
  }

  [[nodiscard]] bool holds(Event event) const { return sizes_[index(event)] > 0; }

  /// Queues every particle of the wave.
  void fill() {
    std::iota(taken_.begin(), taken_.end(), 0);
    wave_.for_each(wave_.size(), grain, [&](Stages& stages, std::int64_t begin, std::int64_t end) {
      partition(stages, {begin, end, taken_.data()});
    });
  }

  /// Runs a stage on all of a queue, and partitions those particles again while they are in cache.
  void run(Event event, void (Stages::*stage)(Selection)) {
    taken_.swap(queues_[index(event)]);
    wave_.for_each(sizes_[index(event)].exchange(0), grain, [&](Stages& stages, std::int64_t begin, std::int64_t end) {
      (stages.*stage)({begin, end, taken_.data()});
      partition(stages, {begin, end, taken_.data()});
    });
  }

 private:
  static std::size_t index(Event event) { return static_cast<std::size_t>(event); }

  void partition(Stages& stages, const Selection& particles) {
    std::array<Event, grain> events;
    stages.find_events(particles);
    stages.read_events(particles, events);
    std::array<std::array<std::int32_t, grain>, 4> parts;
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t at = particles.begin; at < particles.end; ++at) {
      const std::size_t part = index(events[at - particles.begin]);
      parts[part][counts[part]++] = particles.queue[at];
    }
    for (std::size_t part = 0; part < queues_.size(); ++part) {
      if (counts[part] == 0) continue;
      std::copy_n(parts[part].begin(), counts[part], queues_[part].begin() + sizes_[part].fetch_add(counts[part]));
    }
  }

  Wave& wave_;
  std::array<std::vector<std::int32_t>, 3> queues_;
  std::array<std::atomic<std::int64_t>, 3> sizes_{};
  std::vector<std::int32_t> taken_;
};

/// Facets until none is left, then all collisions once, and again. Every lane of every pack has the same event.
void events_sorted(Wave& wave) {
  Queues queues(wave);
  queues.fill();
  while (queues.holds(Event::facet) || queues.holds(Event::collision)) {
    while (queues.holds(Event::facet)) queues.run(Event::facet, &Stages::cross_facets);
    queues.run(Event::collision, &Stages::collide);
  }
  queues.run(Event::census, &Stages::reach_census);
}

}  // namespace

std::vector<std::string> tracker_names() {
  return {"histories", "events-sorted", "events-predicated", "blocked", "tiled"};
}

Tracker make_tracker(const Options& settled) {
  if (settled.tracker == "histories") return [observer = settled.observer](Wave& wave) { histories(wave, observer); };
  if (settled.tracker == "events-sorted") return events_sorted;
  if (settled.tracker == "events-predicated") return events_predicated;
  if (settled.tracker == "blocked") return [size = settled.block_size.value_or(1)](Wave& wave) { blocked(wave, size); };
  return settled.plugins.trackers.at(settled.tracker);
}

}  // namespace neutral::core
