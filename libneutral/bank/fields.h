#pragma once

#include "neutral/limits.h"

namespace neutral::core {

/// Energy deposition is always score 0.
inline constexpr int max_scores = limits::cell_scores;

/// What a particle in flight consists of. Every field is 8 bytes, so that one address rule serves all layouts.
namespace field {
enum Field : int {
  // These last from step to step.
  origin = 0,              ///< x, y, z of the point where the present flight began
  direction = origin + 3,  ///< u, v, w
  energy = direction + 3,  ///< eV
  weight,
  wait,      ///< seconds after the census until a delayed neutron sets out
  identity,  ///< two words
  stream_position = identity + 2,
  cell,                         ///< i, j, k
  reference_weight = cell + 3,  ///< what roulette measures the weight by
  band_key,  ///< a whole number below 2^32 that picks the bands of probability tables, until the next collision

  time_left,  ///< seconds from the flight's origin to census
  speed,
  flown,    ///< metres from the origin, up to which the flight has been scored
  settled,  ///< metres from the origin at which the medium last changed
  depth,    ///< optical depth from there to the next collision
  density,
  material,
  scatter,  ///< m^2/kg
  absorb,   ///< m^2/kg
  heating,  ///< eV m^2/kg
  event,
  distance,       ///< metres from the origin to the event
  first_elastic,  ///< see Row
  events,         ///< how many it has had in this step
  pending,        ///< for each score, what it has scored in this cell so far; all but fluence per unit density
  count = pending + max_scores,
};

/// Those that a particle uses.
constexpr int in_use(int scores) { return pending + scores; }
}  // namespace field

/// The values of field::event. A facet's is its axis: 0, 1 or 2.
namespace event {
inline constexpr double collision = 3.0;
inline constexpr double census = 4.0;
inline constexpr double unknown = 5.0;
inline constexpr double banked = 6.0;  ///< this and those above it have finished the step
inline constexpr double gone = 7.0;
inline constexpr double departed = 8.0;  ///< plus the axis across which it goes on to another rank
}  // namespace event

}  // namespace neutral::core
