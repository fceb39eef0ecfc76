#include "support/team.h"

#include <omp.h>

#include <algorithm>
#include <exception>

#include "support/float_environment.h"

namespace neutral::core {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void Team::for_each(std::int64_t count, FunctionRef<void(std::int64_t, int)> work) const {
  if (count <= 1 || threads_ == 1) {
    for (std::int64_t item = 0; item < count; ++item) work(item, 0);
    return;
  }
  std::exception_ptr failure;
  std::atomic<std::int64_t> next = 0;
  std::atomic<int> busy = 0;
#pragma omp parallel num_threads(threads_)
  {
    const DefaultFloatEnvironment environment;  // these threads are the host's too
    const int thread = omp_get_thread_num();
    const int present = omp_get_num_threads();  // fewer than asked for inside a host's own parallel region
    ++busy;
    try {
      const bool dynamic = schedule_ == Schedule::dynamic;
      const std::int64_t end = dynamic ? count : count * (thread + 1) / present;
      for (std::int64_t item = dynamic ? next++ : count * thread / present; item < end && !stopping_;
           item = dynamic ? next++ : item + 1) {
        work(item, thread);
      }
      --busy;
      if (thread == 0) wait_for_others(busy);
    } catch (...) {
      if (!stopping_.exchange(true)) failure = std::current_exception();
    }
  }
  stopping_ = false;
  if (failure) std::rethrow_exception(failure);
}

/// The calling thread keeps the monitor informed while others finish.
void Team::wait_for_others(const std::atomic<int>& busy) const {
  if (watch_ == nullptr || !watch_->monitor_) return;
  const auto patience = Clock::now() + 2ms;
  while (busy > 0 && !stopping_) {
    watch_->report();
    if (Clock::now() < patience) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(100us);
    }
  }
}

void Team::touch(std::span<std::byte> memory) const {
  constexpr std::int64_t piece = std::int64_t{2} << 20;
  constexpr std::int64_t page = 4096;
  const std::int64_t size = std::ssize(memory);
  for_each((size + piece - 1) / piece, [&](std::int64_t item, int /*thread*/) {
    for (std::int64_t at = item * piece; at < std::min(size, (item + 1) * piece); at += page) memory[at] = {};
  });
}

void Team::check_in() const {
  if (stopping_.load(std::memory_order_relaxed)) throw Cancelled();
  if (watch_ != nullptr && watch_->monitor_ && std::this_thread::get_id() == watch_->caller_) watch_->report();
}

Team::Watch::Watch(Team& team, const Monitor& monitor, std::int64_t particles)
    : team_(team), monitor_(monitor), particles_(std::max<std::int64_t>(particles, 1)) {
  if (monitor_) report();
  team.watch_ = this;
}

void Team::Watch::report() {
  const auto now = Clock::now();
  if (now < next_report_) return;
  next_report_ = now + 10ms;
  if (!monitor_(static_cast<double>(finished_) / static_cast<double>(particles_))) throw Cancelled();
}

}  // namespace neutral::core
