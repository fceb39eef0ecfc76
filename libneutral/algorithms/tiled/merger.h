#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "tally/tile_scorer.h"

namespace neutral::core {

/// Lends scratch tiles, and merges the parts of each sum in a fixed order, whichever thread finishes first.
/// That is what makes a result's bits independent of the number of threads.
class Merger {
 public:
  using Merge = std::function<void(Scratch&)>;

  Merger(const Tiling& tiling, int scores) : tiling_(tiling), scores_(scores) {}

  /// Starts `count` sums, whose parts are numbered from 0.
  void begin(std::int64_t count);
  /// A scratch that is all zeros.
  std::unique_ptr<Scratch> lend();
  /// Runs `merge`, which must clear the scratch, once the earlier parts of this sum are in. If they are not, it is left
  /// to the thread that brings the last of them.
  void submit(std::int64_t sum, std::int64_t part, std::unique_ptr<Scratch> scratch, Merge merge);

 private:
  struct Early {
    std::unique_ptr<Scratch> scratch;
    Merge merge;
  };

  Tiling tiling_;
  int scores_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Scratch>> spare_;
  std::vector<std::int64_t> next_part_;
  std::map<std::pair<std::int64_t, std::int64_t>, Early> early_;
};

}  // namespace neutral::core
