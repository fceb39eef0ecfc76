#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "neutral/problem.h"

namespace neutral {

/// One particle, as a host sees it.
struct Particle {
  Vector position{};  ///< z is 0 on a 2D mesh
  Vector direction{};
  double energy_ev = 0.0;
  double weight = 0.0;  ///< neutrons. Each batch stands for the whole source: divide a sum by the number of batches.
  std::array<std::int64_t, 3> cell{};
  std::int64_t batch = 0;
  double wait = 0.0;                        ///< seconds until a delayed neutron sets out
  std::array<std::uint64_t, 2> identity{};  ///< the key of its random numbers
};

/// A particle that the host makes.
struct Birth {
  Vector position{};
  Vector direction{};  ///< of any length
  double energy_ev = 0.0;
  double weight = 1.0;  ///< the neutrons that it stands for
  double wait = 0.0;    ///< seconds after the step's start; it may set out in a later step
};

/// What a particle meets next. `finished` is one that has leaked, died, left for another rank or been put in the
/// census.
enum class Event { facet, collision, census, finished };

/// A particle just after an event, or at its birth or the step's start, which have no `event`.
struct Observation {
  Particle particle{};
  std::optional<Event> event{};
  double elapsed = 0.0;  ///< seconds since its first observation in this step
  bool last = false;     ///< it leaked, died or reached census
};

}  // namespace neutral
