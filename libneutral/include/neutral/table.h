#pragma once

#include <cstdint>
#include <vector>

namespace neutral {

/// A cross section, linear between its points. Energies never fall; one that stands twice is a step.
struct Table {
  std::vector<double> energy_ev{};
  std::vector<double> barns{};
};

/// The table that the mini-app model uses for both scatter and capture unless it is given others.
Table miniapp_table();

/// The same curve on `points` energies, spread over its range as its own points are.
Table resample(const Table& table, std::int64_t points);

}  // namespace neutral
