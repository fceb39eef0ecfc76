#pragma once

#include <memory>

#include "algorithms/step.h"
#include "bank/bank.h"
#include "neutral/plugin.h"

namespace neutral::core {

/// One thread's stages, for the trackers that take a wave of particles through every cell.
class WaveWorker : public Stages {
 public:
  /// Turns to a wave of this batch, in this bank.
  virtual void begin_wave(const BankView& bank, std::int32_t batch) = 0;
  /// Puts all of a parcel into the bank from place `at`.
  virtual void start(Parcel& parcel, std::int64_t at) = 0;
  /// Follows each particle to its end before the next.
  virtual void follow(std::int64_t begin, std::int64_t end,
                      const std::function<void(const Observation&)>& observer) = 0;
  /// Follows a copy of a particle and scores nothing. It throws if the particle is stuck.
  virtual void scout(std::int64_t particle) = 0;
  /// The particles that reached census. All must have finished.
  virtual std::vector<Banked> survivors(std::int64_t begin, std::int64_t end) = 0;
  /// Completes this thread's additions to the mesh, and returns its sums.
  virtual Outcome end_wave() = 0;
  /// The secondary particles that its collisions have made.
  virtual std::vector<Banked>& offspring() = 0;
};

/// Defined once for each instruction set.
template <Simd Target>
std::unique_ptr<WaveWorker> make_wave_worker(const Step& step, TallyMode mode);

}  // namespace neutral::core
