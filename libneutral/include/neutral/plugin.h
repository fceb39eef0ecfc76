#pragma once

// Trackers and lookups from outside the library. These are interfaces only, so a plug-in links to nothing.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "neutral/particle.h"

namespace neutral {

/// Particles of a wave: those in [begin, end), or with a queue, queue[begin] to queue[end - 1], none of them twice.
struct Selection {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  const std::int32_t* queue = nullptr;
};

/// How many particles wait for each kind of event.
struct Waiting {
  std::int64_t facets = 0;
  std::int64_t collisions = 0;
};

/// One thread's handle on the stages of transport. Each stage passes over the particles that wait for another event.
class Stages {
 public:
  virtual ~Stages() = default;
  /// Finds each particle's next event. Call it first, and again between any two events of one particle.
  virtual Waiting find_events(Selection particles) = 0;
  virtual void cross_facets(Selection particles) = 0;
  virtual void collide(Selection particles) = 0;
  virtual void reach_census(Selection particles) = 0;
  /// Writes the event that each particle waits for, in the selection's order.
  virtual void read_events(Selection particles, std::span<Event> events) = 0;
};

/// Particles at the start of their step, in a bank of the chosen layout.
class Wave {
 public:
  virtual ~Wave() = default;
  [[nodiscard]] virtual std::int64_t size() const = 0;
  [[nodiscard]] virtual std::int64_t threads() const = 0;
  /// Cuts [0, count) into pieces of `grain`, shares them among the threads by the chosen schedule, and waits for all.
  virtual void for_each(std::int64_t count, std::int64_t grain,
                        const std::function<void(Stages& stages, std::int64_t begin, std::int64_t end)>& work) = 0;
};

/// A tracker is an order of work: it calls stages until every particle of the wave has finished.
/// Stages throw when a step fails or is cancelled; let that pass.
using Tracker = std::function<void(Wave&)>;

/// Finds energies in grids. Many threads call it at once.
class Lookup {
 public:
  virtual ~Lookup() = default;
  /// Sets interval[n] to the index of the last point of grid number grid[n] that is not above energy_ev[n].
  virtual void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
                    std::span<std::int32_t> interval) const = 0;
};

/// Each grid starts at 0 and rises strictly, and outlives the lookup.
using Grids = std::vector<std::span<const double>>;
using LookupFactory = std::function<std::unique_ptr<Lookup>(const Grids&)>;

/// Further values for Options::tracker and Options::lookup, on the CPU.
struct Plugins {
  std::map<std::string, Tracker> trackers{};
  std::map<std::string, LookupFactory> lookups{};
};

}  // namespace neutral

/// What a shared library defines so that the program can load it with --plugin.
extern "C" void neutral_register(neutral::Plugins& plugins);
