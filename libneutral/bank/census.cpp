#include "bank/census.h"

#include <algorithm>
#include <bit>
#include <numeric>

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

Parcels::Parcels(const Census& census, const Births& births) : census_(census), births_(births) {
  for (std::int64_t batch = 0; batch < births.batches; ++batch) {
    left_in_batch_.push_back(births.first(batch + 1) - births.first(batch));
  }
  for (const auto& block : census) left_in_batch_[block.front().batch] += std::ssize(block);
  total_ = std::reduce(left_in_batch_.begin(), left_in_batch_.end());
  left_ = total_;
  skip_empty_batches();
}

Parcel Parcels::take(std::int64_t most) {
  std::int64_t& left = left_in_batch_[batch_];
  const std::int64_t parts = (left + most - 1) / most;
  Parcel parcel;
  parcel.batch = batch_;
  parcel.size = (left + parts - 1) / parts;
  parcel.births = parcel.size;
  while (parcel.births > 0 && block_ < census_.size() && census_[block_].front().batch == batch_) {
    const auto rest = std::span(census_[block_]).subspan(taken_of_block_);
    const std::int64_t count = std::min(parcel.births, std::ssize(rest));
    parcel.banked.push_back(rest.first(count));
    parcel.births -= count;
    taken_of_block_ = count == std::ssize(rest) ? 0 : taken_of_block_ + count;
    if (taken_of_block_ == 0) ++block_;
  }
  if (parcel.births > 0) {
    parcel.first_birth = next_birth_;
    parcel.birth_weight = births_.weight(batch_);
    next_birth_ += parcel.births;
  }
  left -= parcel.size;
  left_ -= parcel.size;
  skip_empty_batches();
  return parcel;
}

void Parcels::skip_empty_batches() {
  while (left_ > 0 && left_in_batch_[batch_] == 0) ++batch_;
}

}  // namespace neutral::core
