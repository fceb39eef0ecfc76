#include "solver/require.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "neutral/limits.h"

namespace neutral::core {
namespace {

bool in_range(double value) { return std::abs(value) <= limits::magnitude; }

}  // namespace

void require_finite(const std::string& key, double value) {
  if (!in_range(value)) {
    throw InputError(key, fmt::format("is {}. It must be finite, and at most {} in size.", value, limits::magnitude));
  }
}

void require_not_negative(const std::string& key, double value) {
  require_finite(key, value);
  if (value < 0.0) throw InputError(key, fmt::format("is {}. It must be >= 0.", value));
}

void require_positive(const std::string& key, double value) {
  require_finite(key, value);
  if (value <= 0.0) throw InputError(key, fmt::format("is {}. It must be > 0.", value));
  if (value < 1.0 / limits::magnitude) {
    throw InputError(key, fmt::format("is {}. It must be at least {}.", value, 1.0 / limits::magnitude));
  }
}

void require_count(const std::string& key, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value < least || value > most) {
    throw InputError(key, fmt::format("is {}. It must be from {} to {}.", value, least, most));
  }
}

void require_rising(const std::string& key, const std::vector<double>& values) {
  if (values.size() < 2) throw InputError(key, fmt::format("has {} edges. It needs at least 2.", values.size()));
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (!in_range(values[n])) require_finite(fmt::format("{}.{}", key, n), values[n]);
    if (n > 0 && values[n] - values[n - 1] < 1.0 / limits::magnitude) {
      throw InputError(key, fmt::format("edge {} is {}, after {}. Each edge must be above the one before.", n,
                                        values[n], values[n - 1]));
    }
  }
}

void require_resolved(const std::string& key, const std::vector<double>& edges) {
  for (std::size_t n = 1; n < edges.size(); ++n) {
    if (edges[n] - edges[n - 1] < 1e-12 * std::max(std::abs(edges[n]), std::abs(edges[n - 1]))) {
      throw InputError(
          key, fmt::format("edges {} and {} are {} and {}, which differ only by rounding. A cell must be wider than "
                           "1e-12 of its distance from the origin.",
                           n - 1, n, edges[n - 1], edges[n]));
    }
  }
}

void require_table(const std::string& key, const Table& table) {
  const auto& [energies, barns] = table;
  if (energies.size() != barns.size() || energies.size() < 2) {
    throw InputError(key,
                     fmt::format("has {} energies and {} cross sections. A table needs as many of each, and at least "
                                 "2; give a constant as a number.",
                                 energies.size(), barns.size()));
  }
  for (std::size_t n = 0; n < energies.size(); ++n) {
    if (!in_range(energies[n]) || !in_range(barns[n]) || energies[n] < 0.0 || barns[n] < 0.0) {
      throw InputError(key, fmt::format("point {} is {} eV, {} barns. Both must be finite, >= 0 and at most {}.", n + 1,
                                        energies[n], barns[n], limits::magnitude));
    }
    if (n > 0 && energies[n] < energies[n - 1]) {
      throw InputError(key, fmt::format("point {} is at {} eV, after {} eV. A table must be sorted by rising energy.",
                                        n + 1, energies[n], energies[n - 1]));
    }
  }
  if (energies.front() == energies.back()) {
    throw InputError(key, fmt::format("has all its points at {} eV. It must span a range of energies.", energies[0]));
  }
}

}  // namespace neutral::core
