#pragma once

// Particles that are not in a tracker's hands.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bank/fields.h"
#include "neutral/particle.h"

namespace neutral::core {

/// A particle between steps, or a secondary one that has yet to start; its field::wait counts from that step's start.
struct Banked {
  std::array<double, field::cell> fields;
  std::array<std::int32_t, 3> cell;
  std::int32_t batch;
  std::uint32_t reference_weight;  ///< the upper half of its bits: a threshold needs no more
  std::uint32_t band_key;
};

Particle to_particle(const Banked& banked);

/// With its cell counted from the start of the whole mesh (`sign` 1), or of the block that starts at `first` (-1).
inline Banked moved(Banked banked, const std::array<std::int64_t, 3>& first, int sign) {
  for (int axis = 0; axis < 3; ++axis) banked.cell[axis] += sign * static_cast<std::int32_t>(first[axis]);
  return banked;
}

/// Each block holds particles of one batch, and none is empty. Where the blocks end changes no result.
using Census = std::vector<std::vector<Banked>>;

std::int64_t population(const Census& census);

/// A particle that comes from outside a rank's own sources and census: in mid flight, or before its first.
struct Migrant {
  static constexpr std::int32_t unborn = -1;

  Banked banked;  ///< its field::wait counts from the step's end
  double time_left;
  double reference_weight;
  std::int32_t axis;  ///< across which it flies, or `unborn`, and then the rest is not used
  std::int32_t material;
  double flown;
  double settled;
  double depth;
  double density;
  double total;  ///< m^2/kg
  double events;
};

/// Particles of one batch that the sources are to make, by their numbers in the step.
struct Births {
  std::int32_t batch = 0;
  bool in_cells = false;  ///< they are of the sources that have a shape, which number theirs apart
  std::int64_t number = 0;
  std::int64_t count = 0;
  double weight = 0.0;

  // As a span has them.
  [[nodiscard]] constexpr std::size_t size() const { return static_cast<std::size_t>(count); }
  [[nodiscard]] constexpr Births first(std::int64_t size) const { return {batch, in_cells, number, size, weight}; }
  [[nodiscard]] constexpr Births subspan(std::int64_t from) const {
    return {batch, in_cells, number + from, count - from, weight};
  }
};

/// The particles that one call of a tracker starts.
struct Work {
  std::int64_t census = 0;  ///< how many of those in it, from the first
  std::span<const Births> births;
  std::span<const Migrant> migrants;
};

}  // namespace neutral::core
