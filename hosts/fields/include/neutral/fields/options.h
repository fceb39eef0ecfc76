#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "neutral/options.h"

namespace neutral::fields {

/// Where a companion solver runs. These decide only its speed.
struct Options {
  std::string device = "cpu";             ///< "cpu", "cuda" or "cuda:N"
  std::optional<Simd> simd{};             ///< default: the widest that the CPU has
  std::optional<std::int64_t> threads{};  ///< default: OpenMP's
};

}  // namespace neutral::fields
