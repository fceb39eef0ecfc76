#include "algorithms/cuda/device_census.h"

#include <algorithm>

#include "bank/population.h"

namespace neutral::core::gpu {

DeviceCensus::DeviceCensus(Device& device, const Options& settled, std::int64_t capacity)
    : device_(device),
      options_(settled),
      now_{DeviceArray<Banked>(device, capacity)},
      other_{DeviceArray<Banked>(device, capacity)},
      controlled_{DeviceArray<Banked>(device, settled.census_particles == 0 ? 0 : capacity)},
      targets_(device, settled.batches),
      status_(device, 1) {}

std::vector<Particle> DeviceCensus::particles() const {
  std::vector<Banked> banked(now_.size);
  now_.particles.download(banked);
  std::vector<Particle> particles(banked.size());
  std::ranges::transform(banked, particles.begin(), to_particle);
  std::ranges::sort(particles, {},
                    [](const Particle& particle) { return std::pair(particle.batch, particle.identity); });
  return particles;
}

Status DeviceCensus::collect(DeviceWave& wave) {
  for (;;) {
    const std::int64_t room = other_.particles.size() - other_.size;
    device_.clear(&wave.view().status->kept, sizeof(Status::kept));
    device_.for_each(
        wave.view().size,
        Collect{{}, wave.view(), {other_.particles.data() + other_.size, static_cast<std::uint64_t>(room)}});
    const Status status = wave.check();
    const auto offered = static_cast<std::int64_t>(status.kept);
    other_.size += std::min(offered, room);
    if (offered <= room) return status;
    other_.grow_to(other_.size + offered - room);
  }
}

void DeviceCensus::control(DeviceSums& sums, std::vector<Sums>& batches) {
  if (options_.census_particles == 0 || other_.size == 0) return;
  std::vector<double> targets(batches.size());
  std::ranges::transform(batches, targets.begin(),
                         [&](const Sums& all) { return target_weight(options_, all[sum::end]); });
  targets_.upload(targets);
  // The particles that it reads stay as they are, so with too little room it can simply be done again.
  for (controlled_.size = 0;;) {
    const CensusView to{controlled_.particles.data(), static_cast<std::uint64_t>(controlled_.particles.size())};
    status_.clear();
    device_.for_each(other_.size, ControlPopulation{{},
                                                    options_.rng.value_or(Rng{}),
                                                    other_.particles.data(),
                                                    other_.size,
                                                    targets_.data(),
                                                    to,
                                                    sums.begin(),
                                                    status_.data()});
    const std::uint64_t offered = status_.read().kept;
    if (offered <= to.capacity) {
      controlled_.size = static_cast<std::int64_t>(offered);
      break;
    }
    controlled_.grow_to(static_cast<std::int64_t>(offered));
  }
  std::swap(other_, controlled_);
  const std::vector<Sums> changes = sums.read();
  for (std::size_t batch = 0; batch < batches.size(); ++batch) add_to(batches[batch], changes[batch]);
}

}  // namespace neutral::core::gpu
