#pragma once

#include <string>
#include <string_view>

#include "neutral/io/origin.h"

namespace neutral::io {

struct MemoryLimit {
  double bytes = 0.0;
  std::string set_by;  ///< "this machine's memory"
};

/// The least of physical memory, the limits of the process's control groups, and its resource limits. The first
/// two are shared evenly among the `ranks` on this machine.
MemoryLimit memory_limit(int ranks = 1);

/// Throws BadInput, with the estimate and the `advice`, if `bytes` is above memory_limit().
void require_memory(double bytes, const Origin& origin, std::string_view key, std::string_view advice, int ranks = 1);

}  // namespace neutral::io
