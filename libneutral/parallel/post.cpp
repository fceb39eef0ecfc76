#include "parallel/post.h"

#include <algorithm>
#include <numeric>

namespace neutral::core {

void Post::clear() {
  for (std::vector<Migrant>& box : outboxes_) box.clear();
}

/// Leaves room to spare, so that the box is seldom made again.
void Post::make_room(std::int64_t arrivals) {
  if (inbox_.size() >= arrivals) return;
  inbox_ = {};
  inbox_ = Buffer<Migrant>(arrivals + arrivals / 4);
}

std::int64_t Post::deliver() {
  arrived_ = 0;
  std::ranges::transform(outboxes_, sent_.begin(), [](const auto& box) { return std::ssize(box); });
  const auto all = static_cast<std::int64_t>(ranks_.sum(static_cast<double>(std::reduce(sent_.begin(), sent_.end()))));
  if (all == 0) return 0;

  received_[0] = sent_[0];
  if (ranks_.size() > 1) ranks_.communicator().all_to_all(sent_, received_);
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  ranks_.together([&] {
    make_room(std::reduce(received_.begin(), received_.end()));
    for (int rank = 0; rank < ranks_.size(); arrived_ += received_[rank], ++rank) {
      const std::span<Migrant> place = inbox_.span().subspan(arrived_, received_[rank]);
      if (rank == ranks_.rank()) {
        std::ranges::copy(outboxes_[rank], place.begin());
        continue;
      }
      if (sent_[rank] > 0) sends.push_back({rank, std::as_bytes(std::span(outboxes_[rank]))});
      if (!place.empty()) receives.push_back({rank, std::as_writable_bytes(place)});
    }
  });
  if (ranks_.size() > 1) ranks_.communicator().transfer(sends, receives);
  clear();
  return all;
}

}  // namespace neutral::core
