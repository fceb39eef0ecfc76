#pragma once

// The particles that are alive between steps, and how a step's work is cut into parcels.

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

/// Blocks in the order of their batches. Each holds the survivors of one parcel, and none is empty.
using Census = std::vector<std::vector<Banked>>;

std::int64_t population(const Census& census);

/// How the particles that are born in a step are numbered and weighted.
struct Births {
  std::int64_t particles = 0;
  std::int64_t batches = 1;
  double neutrons = 0.0;

  /// The number of a batch's first particle.
  [[nodiscard]] constexpr std::int64_t first(std::int64_t batch) const {
    return particles / batches * batch + (batch < particles % batches ? batch : particles % batches);
  }
  [[nodiscard]] constexpr std::int64_t batch_of(std::int64_t particle) const {
    const std::int64_t size = particles / batches;
    const std::int64_t larger = particles % batches;
    return particle < larger * (size + 1) ? particle / (size + 1) : (particle - larger) / size;
  }
  /// Each batch stands for the whole source.
  [[nodiscard]] constexpr double weight(std::int64_t batch) const {
    return neutrons / static_cast<double>(first(batch + 1) - first(batch));
  }
};

/// Particles of one batch that have yet to start the step.
struct Parcel {
  std::int32_t batch = 0;
  std::vector<std::span<const Banked>> banked;  ///< taken from the back
  std::vector<Banked> offspring;                ///< taken first, and from the back, which keeps it short
  std::int64_t first_birth = 0;
  std::int64_t births = 0;
  double birth_weight = 0.0;
  std::int64_t size = 0;  ///< of all three kinds
};

/// Hands out a step's particles, batch by batch.
class Parcels {
 public:
  Parcels(const Census& census, const Births& births);

  [[nodiscard]] std::int64_t total() const { return total_; }
  [[nodiscard]] bool empty() const { return left_ == 0; }
  /// The batch of the next parcel.
  [[nodiscard]] std::int32_t batch() const { return batch_; }
  /// Up to `most` particles. What is left of the batch is cut into parcels of equal size.
  Parcel take(std::int64_t most);

 private:
  void skip_empty_batches();

  const Census& census_;
  Births births_;
  std::vector<std::int64_t> left_in_batch_;
  std::int64_t total_ = 0;
  std::int64_t left_ = 0;
  std::int32_t batch_ = 0;
  std::size_t block_ = 0;
  std::size_t taken_of_block_ = 0;
  std::int64_t next_birth_ = 0;
};

}  // namespace neutral::core
