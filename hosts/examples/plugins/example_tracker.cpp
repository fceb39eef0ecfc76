// The tracker "majority": each thread takes a block of particles, always runs the kind of event that most of them wait
// for, and drops the particles that have no more to do from its queue.

#include <cstdint>
#include <numeric>
#include <vector>

#include "neutral/plugin.h"

namespace {

using neutral::Event;

constexpr std::int64_t block_size = 256;

void track_block(neutral::Stages& stages, std::int64_t begin, std::int64_t end) {
  std::vector<std::int32_t> queue(end - begin);
  std::iota(queue.begin(), queue.end(), static_cast<std::int32_t>(begin));
  std::vector<Event> events;
  while (!queue.empty()) {
    const neutral::Selection active{0, std::ssize(queue), queue.data()};
    const neutral::Waiting waiting = stages.find_events(active);
    events.resize(queue.size());
    stages.read_events(active, events);
    if (waiting.facets >= waiting.collisions) {
      stages.cross_facets(active);
    } else {
      stages.collide(active);
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < queue.size(); ++i) {
      if (events[i] == Event::facet || events[i] == Event::collision) queue[kept++] = queue[i];
    }
    queue.resize(kept);
  }
  stages.reach_census({begin, end});
}

}  // namespace

extern "C" void neutral_register(neutral::Plugins& plugins) {
  plugins.trackers["majority"] = [](neutral::Wave& wave) { wave.for_each(wave.size(), block_size, track_block); };
}
