#pragma once

// Whether two runs that should have followed the same histories did.

#include <cstdint>
#include <map>
#include <vector>

#include "neutral/problem.h"

namespace neutral::io {

struct Answer {
  std::int64_t particles = 0;
  std::int64_t facets = 0;
  std::int64_t collisions = 0;
  std::map<Score, std::vector<double>> cells;
};

enum class Verdict {
  unchecked,  ///< no other run follows these histories
  reference,  ///< the first of those that do
  same,       ///< equal counts, and every cell within 1e-6 of the largest
  close,      ///< a large run in which rounding has sent a rare history another way
  different,
};

struct Agreement {
  Verdict verdict = Verdict::unchecked;
  double difference = 0.0;  ///< the greatest in any cell, as a share of the largest cell
};

/// Scores that only one of the two has are passed over.
Agreement compare(const Answer& reference, const Answer& answer);

}  // namespace neutral::io
