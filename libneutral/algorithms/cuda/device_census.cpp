#include "algorithms/cuda/device_census.h"

#include <algorithm>

namespace neutral::core::gpu {

DeviceCensus::DeviceCensus(Device& device, const Options& settled, std::int64_t capacity)
    : device_(device),
      options_(settled),
      now_{DeviceArray<Banked>(device, capacity)},
      other_{DeviceArray<Banked>(device, capacity)},
      controlled_{DeviceArray<Banked>(device, settled.census_particles == 0 ? 0 : capacity)},
      emigrants_(device),
      targets_(device, settled.batches),
      status_(device, 1) {}

std::vector<Banked> DeviceCensus::particles() const {
  std::vector<Banked> banked(now_.size);
  now_.particles.download(banked);
  std::ranges::sort(banked, {}, [](const Banked& one) { return std::pair(one.batch, to_particle(one).identity); });
  return banked;
}

DeviceCensus::List DeviceCensus::stage(const Census& census) const {
  List list{DeviceArray<Banked>(device_, population(census))};
  for (const auto& block : census) {
    device_.copy(list.particles.data() + list.size, block.data(), block.size() * sizeof(Banked));
    list.size += std::ssize(block);
  }
  return list;
}

Status DeviceCensus::collect(DeviceWave& wave, std::vector<Migrant>* emigrants) {
  if (emigrants != nullptr) emigrants_.reserve(wave.view().size);
  for (;;) {
    const std::int64_t room = other_.particles.size() - other_.size;
    device_.clear(&wave.view().status->kept, sizeof(Status::kept));
    device_.for_each(wave.view().size,
                     Collect{{},
                             wave.view(),
                             {other_.particles.data() + other_.size, static_cast<std::uint64_t>(room)},
                             emigrants_.data()});
    const Status status = wave.check();
    const auto offered = static_cast<std::int64_t>(status.kept);
    other_.size += std::min(offered, room);
    if (offered > room) {
      other_.grow_to(other_.size + offered - room);
      continue;
    }
    if (emigrants != nullptr) {
      emigrants->resize(emigrants->size() + status.emigrants);
      emigrants_.download(std::span(*emigrants).last(status.emigrants));
    }
    return status;
  }
}

std::vector<Sums> DeviceCensus::control(DeviceSums& sums, std::span<const double> targets) {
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
  return sums.read();
}

}  // namespace neutral::core::gpu
