#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>

#include "neutral/solver.h"
#include "support/function_ref.h"

namespace neutral::core {

/// A solver's threads.
class Team {
 public:
  Team(std::int64_t threads, Schedule schedule) : threads_(static_cast<int>(threads)), schedule_(schedule) {}

  [[nodiscard]] int threads() const { return threads_; }

  /// Calls work(item, thread) for each item of [0, count). Each thread takes its items in rising order.
  /// After an exception no further item starts, and the first exception is thrown again here.
  void for_each(std::int64_t count, FunctionRef<void(std::int64_t item, int thread)> work) const;

  /// Touches fresh memory from all threads, so that it is spread over their memory banks and no step waits for pages.
  void touch(std::span<std::byte> memory) const;

  /// Reports progress to a monitor while it lives.
  class Watch {
   public:
    Watch(Team& team, const Monitor& monitor, std::int64_t particles);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { team_.watch_ = nullptr; }

    void finished(std::int64_t particles) { finished_.fetch_add(particles, std::memory_order_relaxed); }

   private:
    friend Team;
    void report();

    Team& team_;
    const Monitor& monitor_;
    std::int64_t particles_;
    std::atomic<std::int64_t> finished_ = 0;
    std::thread::id caller_ = std::this_thread::get_id();
    std::chrono::steady_clock::time_point next_report_;
  };

  /// Long work calls this now and then. It throws if the step was cancelled, or has failed on another thread.
  void check_in() const;

 private:
  void wait_for_others(const std::atomic<int>& busy) const;

  int threads_;
  Schedule schedule_;
  Watch* watch_ = nullptr;
  mutable std::atomic<bool> stopping_ = false;
};

}  // namespace neutral::core
