#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/lanes.h"
#include "xs/table_view.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
struct CrossSections {
  Real scatter;
  Real absorb;
  Real heating;
};

/// The pair of numbers that starts `Offset` bytes into each lane's row.
template <class Real, std::size_t Offset>
NEUTRAL_INLINE auto row_pair(const TablesView& tables, const std::int32_t* rows) {
  return Lanes<Real>::load_pair(reinterpret_cast<const double*>(tables.rows) + Offset / sizeof(double), rows,
                                sizeof(Row) / sizeof(double));
}

/// Rounding can take a line that falls to zero just below it.
template <class Real, std::size_t Offset>
NEUTRAL_INLINE Real along_line(const TablesView& tables, const std::int32_t* rows, Real above_row_ev) {
  const auto line = row_pair<Real, Offset>(tables, rows);
  return max(mul_add(line[1], above_row_ev, line[0]), Real(0.0));
}

/// `rows` has a row for each lane, counted from the start of all tables.
template <class Real>
NEUTRAL_INLINE CrossSections<Real> interpolate(const TablesView& tables, const std::int32_t* rows, Real energy_ev) {
  const Real above = energy_ev - row_pair<Real, offsetof(Row, energy_ev)>(tables, rows)[0];
  return {along_line<Real, offsetof(Row, scatter)>(tables, rows, above),
          along_line<Real, offsetof(Row, absorb)>(tables, rows, above),
          along_line<Real, offsetof(Row, heating)>(tables, rows, above)};
}

/// The nucleus of a material at which the running sum of scattering cross sections passes `share`, in m^2/kg.
NEUTRAL_INLINE std::int32_t choose_nucleus(const NucleiView& nuclei, std::int32_t material, double energy_ev,
                                           double share) {
  std::int32_t nucleus = nuclei.first[material];
  for (; nucleus + 1 < nuclei.first[material + 1]; ++nucleus) {
    const std::int32_t row = nuclei.tables.first[nucleus] + nuclei.hash.find(nuclei.tables, nucleus, energy_ev);
    share -= interpolate(nuclei.tables, &row, energy_ev).scatter;
    if (share < 0.0) break;
  }
  return nucleus;
}

NEUTRAL_TARGET_END
