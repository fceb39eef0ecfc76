#include "bank/parcels.h"

namespace neutral::core {
namespace {

Parcel split_off(Parcel& whole, std::int64_t size) {
  Parcel part;
  part.batch = whole.batch;
  part.size = whole.flying.move_to(part.flying, size);
  part.size += whole.unborn.move_to(part.unborn, size - part.size);
  part.size += whole.banked.move_to(part.banked, size - part.size);
  part.size += whole.births.move_to(part.births, size - part.size);
  whole.size -= part.size;
  return part;
}

}  // namespace

Parcels::Parcels(std::int64_t batches, const Census& census, const Work& work) : batches_(batches) {
  const auto add = [&](std::int32_t batch, auto Parcel::*runs, const auto& run) {
    (batches_[batch].*runs).add(run);
    batches_[batch].batch = batch;
    batches_[batch].size += static_cast<std::int64_t>(run.size());
    total_ += static_cast<std::int64_t>(run.size());
  };
  for (const auto& block : census) {
    const std::int64_t count = std::min(std::ssize(block), work.census - total_);
    add(block.front().batch, &Parcel::banked, std::span(block).first(count));
  }
  for (const Births& births : work.births) add(births.batch, &Parcel::births, births);
  const auto kind = [](const Migrant& one) { return std::pair(one.banked.batch, one.axis == Migrant::unborn); };
  for (std::span rest = work.migrants; !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && kind(rest[count]) == kind(rest[0])) ++count;
    add(rest[0].banked.batch, kind(rest[0]).second ? &Parcel::unborn : &Parcel::flying, rest.first(count));
    rest = rest.subspan(count);
  }
  skip_empty_batches();
}

Parcel Parcels::take(std::int64_t most) {
  Parcel& whole = batches_[batch_];
  const std::int64_t parts = (whole.size + most - 1) / most;
  Parcel parcel = split_off(whole, (whole.size + parts - 1) / parts);
  skip_empty_batches();
  return parcel;
}

Parcel Parcels::peek(std::int64_t count) const {
  Parcel whole = batches_[batch_];
  return split_off(whole, count);
}

void Parcels::skip_empty_batches() {
  while (!empty() && batches_[batch_].size == 0) ++batch_;
}

}  // namespace neutral::core
