#pragma once

#include <memory>
#include <vector>

#include "algorithms/step.h"
#include "bank/bank.h"
#include "mesh/terrain_view.h"
#include "tally/segments.h"

namespace neutral::core {

/// A parcel on its way. A small pool of its particles is in flight, and is topped up as they finish.
struct Flight {
  Parcel parcel;
  Bank pool;
  std::int64_t in_pool = 0;
  std::int64_t started = 0;  ///< the size that the parcel had
  std::int64_t secondaries = 0;
  Outcome outcome;
  std::vector<Banked> survivors;

  [[nodiscard]] bool done() const { return in_pool == 0 && parcel.size == 0; }
};

/// Walks through rough terrain end at very different times, and need more company to fill their packs.
constexpr std::int64_t pool_capacity(const TerrainView& terrain) {
  return terrain.rough ? pool_places : pool_places / 2;
}

/// Flies and collides particles, and leaves their tracks to be scored later. It never touches a tally.
class Flyer {
 public:
  virtual ~Flyer() = default;
  /// Goes on until the flight is done or the list has `segments_at_once` segments.
  virtual void fly(Flight& flight, Columns& segments) = 0;
  /// Adds what has been summed since the last call to the flight's sums.
  virtual void pause(Flight& flight) = 0;
};

/// Defined once for each instruction set.
template <Simd Target>
std::unique_ptr<Flyer> make_flyer(const Step& step, const TerrainView& terrain);

}  // namespace neutral::core
