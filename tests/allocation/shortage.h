#pragma once

// A program that links this gets its memory through it: from operator new, and from mmap for large arrays.

#include <cstdint>
#include <memory>

#include "neutral/communicator.h"

namespace neutral::test {

enum class Shortage {
  once,        ///< one allocation fails
  lasting,     ///< so do all after it
  large_only,  ///< one fails, and only those from mmap count
};

/// Lets allocation number `n` from now fail.
void begin_shortage(Shortage kind, std::int64_t n);
/// Returns whether one has failed.
bool end_shortage();

/// While it lives, this thread's allocations neither count nor fail.
class Spared {
 public:
  Spared();
  Spared(const Spared&) = delete;
  Spared& operator=(const Spared&) = delete;
  ~Spared();
};

/// A communicator that is spared, as MPI's own memory is.
std::shared_ptr<Communicator> spared(std::shared_ptr<Communicator> communicator);

}  // namespace neutral::test
