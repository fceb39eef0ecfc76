#include "algorithms/cuda/device_wave.h"

#include <utility>

#include "algorithms/stuck.h"

namespace neutral::core::gpu {

DeviceSums::DeviceSums(Device& device, const Sizes& sizes, std::int64_t batches, std::int64_t zone_bins)
    : device_(device),
      replicas_(device, batches * sum::count * sizes.sum_replicas),
      totals_(device, batches),
      zone_replicas_(device, batches * zone_bins * sizes.zone_replicas(batches * zone_bins)),
      zone_totals_(device, batches * zone_bins),
      view_{replicas_.data(), static_cast<std::uint32_t>(sizes.sum_replicas), zone_replicas_.data(), zone_bins,
            static_cast<std::uint32_t>(sizes.zone_replicas(batches * zone_bins))} {}

SumsView DeviceSums::begin() {
  replicas_.clear();
  zone_replicas_.clear();
  return view_;
}

std::vector<Sums> DeviceSums::read() const {
  const std::int64_t count = totals_.size() * sum::count;
  device_.for_each(count * TotalSums::threads,
                   TotalSums{{}, view_.values, view_.replicas, 1, count, reinterpret_cast<double*>(totals_.data())});
  std::vector<Sums> batches(totals_.size());
  totals_.download(batches);
  return batches;
}

std::vector<double> DeviceSums::read_zones() const {
  const std::int64_t count = zone_totals_.size();
  device_.for_each(count * TotalSums::threads,
                   TotalSums{{}, view_.zones, view_.zone_replicas, view_.zone_bins, count, zone_totals_.data()});
  std::vector<double> zones(count);
  zone_totals_.download(zones);
  return zones;
}

DeviceWave::DeviceWave(Device& device, const Options& settled, int scores, std::int64_t capacity)
    : device_(device),
      options_(settled),
      fields_(field::in_use(scores)),
      bank_(device),
      batches_(device),
      status_(device, 1) {
  reserve(capacity);
}

void DeviceWave::reserve(std::int64_t capacity) {
  view_.bank = BankView::of(options_, capacity, fields_);
  bank_.reserve(view_.bank.size(capacity));
  batches_.reserve(capacity);
  view_.bank.data = bank_.data();
  view_.batches = batches_.data();
}

void DeviceWave::begin(const WaveView& step, std::int64_t size, std::int64_t offspring,
                       std::function<void(std::int64_t)> report) {
  view_ = step;
  reserve(std::max(size, batches_.size()));
  view_.size = static_cast<std::int32_t>(size);
  view_.status = status_.data();
  status_.clear();
  view_.nursery.count = &status_.data()->offspring;
  if (offspring > 0) device_.copy(view_.nursery.count, &offspring, sizeof offspring);
  report_ = std::move(report);
}

void DeviceWave::reset(std::uint32_t Status::*first, std::size_t count) const {
  device_.clear(&(status_.data()->*first), count * sizeof(std::uint32_t));
}

Status DeviceWave::check() {
  const Status status = status_.read();
  if (status.stuck > 0) fail_as_stuck(status.first_stuck, status.for_ever, view_.model.max_events);
  report_(status.finished);
  return status;
}

}  // namespace neutral::core::gpu
