#include "parallel/post.h"

#include <algorithm>
#include <numeric>

namespace neutral::core {
namespace {

/// Leaves room to spare, so that a box is seldom made again.
void make_room(Buffer<Migrant>& box, std::int64_t size) {
  if (box.size() >= size) return;
  box = {};
  box = Buffer<Migrant>(size + size / 4);
}

}  // namespace

void Post::pack(std::span<const Migrant> migrants, const std::function<int(const Banked&)>& rank_for) {
  std::ranges::fill(sent_, 0);
  addresses_.resize(migrants.size());
  for (std::size_t n = 0; n < migrants.size(); ++n) {
    addresses_[n] = rank_for(migrants[n].banked);
    ++sent_[addresses_[n]];
  }
  make_room(outbox_, std::ssize(migrants));
  std::vector<std::int64_t> places(sent_.size());
  std::exclusive_scan(sent_.begin(), sent_.end(), places.begin(), std::int64_t{0});
  for (std::size_t n = 0; n < migrants.size(); ++n) outbox_[places[addresses_[n]]++] = migrants[n];
}

std::int64_t Post::deliver() {
  if (ranks_.size() == 1) {
    std::swap(inbox_, outbox_);
    arrived_ = sent_[0];
    return arrived_;
  }
  arrived_ = 0;
  const auto all = static_cast<std::int64_t>(ranks_.sum(static_cast<double>(std::reduce(sent_.begin(), sent_.end()))));
  if (all == 0) return 0;

  ranks_.communicator().all_to_all(sent_, received_);
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  ranks_.together([&] {
    make_room(inbox_, std::reduce(received_.begin(), received_.end()));
    std::int64_t packed = 0;
    for (int rank = 0; rank < ranks_.size(); packed += sent_[rank], arrived_ += received_[rank], ++rank) {
      if (sent_[rank] > 0) sends.push_back({rank, std::as_bytes(outbox_.span().subspan(packed, sent_[rank]))});
      if (received_[rank] == 0) continue;
      receives.push_back({rank, std::as_writable_bytes(inbox_.span().subspan(arrived_, received_[rank]))});
    }
  });
  ranks_.communicator().transfer(sends, receives);
  return all;
}

}  // namespace neutral::core
