#include "bank/census.h"

#include <bit>

namespace neutral::core {

Particle to_particle(const Banked& banked) {
  Particle particle;
  for (int axis = 0; axis < 3; ++axis) {
    particle.position[axis] = banked.fields[field::origin + axis];
    particle.direction[axis] = banked.fields[field::direction + axis];
    particle.cell[axis] = banked.cell[axis];
  }
  particle.energy_ev = banked.fields[field::energy];
  particle.weight = banked.fields[field::weight];
  particle.batch = banked.batch;
  particle.wait = banked.fields[field::wait];
  particle.identity = {std::bit_cast<std::uint64_t>(banked.fields[field::identity]),
                       std::bit_cast<std::uint64_t>(banked.fields[field::identity + 1])};
  return particle;
}

std::int64_t population(const Census& census) {
  std::int64_t count = 0;
  for (const auto& block : census) count += std::ssize(block);
  return count;
}

}  // namespace neutral::core
