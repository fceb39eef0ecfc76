#include "algorithms/tiled/merger.h"

namespace neutral::core {

void Merger::begin(std::int64_t count) {
  early_.clear();
  next_part_.assign(count, 0);
}

std::unique_ptr<Scratch> Merger::lend() {
  {
    const std::scoped_lock lock(mutex_);
    if (!spare_.empty()) {
      auto scratch = std::move(spare_.back());
      spare_.pop_back();
      return scratch;
    }
  }
  return std::make_unique<Scratch>(tiling_, scores_);
}

void Merger::submit(std::int64_t sum, std::int64_t part, std::unique_ptr<Scratch> scratch, Merge merge) {
  std::unique_lock lock(mutex_);
  Early due{std::move(scratch), std::move(merge)};
  if (part != next_part_[sum]) {
    early_.emplace(std::pair(sum, part), std::move(due));
    return;
  }
  for (;;) {
    lock.unlock();
    due.merge(*due.scratch);
    lock.lock();
    spare_.push_back(std::move(due.scratch));
    auto next = early_.extract({sum, ++next_part_[sum]});
    if (next.empty()) return;
    due = std::move(next.mapped());
  }
}

}  // namespace neutral::core
