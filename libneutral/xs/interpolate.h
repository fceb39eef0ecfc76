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
  Real first_elastic;
};

/// The pair of numbers that starts `Offset` bytes into each lane's row.
template <class Real, std::size_t Offset>
NEUTRAL_INLINE auto row_pair(const TablesView& tables, const std::int32_t* rows) {
  const auto* numbers = static_cast<const double*>(__builtin_assume_aligned(tables.rows, alignof(Row)));
  return Lanes<Real>::load_pair(numbers + Offset / sizeof(double), rows, sizeof(Row) / sizeof(double));
}

template <class Real, std::size_t Offset>
NEUTRAL_INLINE Real along_line(const TablesView& tables, const std::int32_t* rows, Real above_row_ev) {
  const auto line = row_pair<Real, Offset>(tables, rows);
  return mul_add(line[1], above_row_ev, line[0]);
}

/// `rows` has a row for each lane, counted from the start of all tables.
/// Rounding can take a line that falls to zero just below it. Only heating may be truly negative.
template <class Real>
NEUTRAL_INLINE CrossSections<Real> interpolate(const TablesView& tables, const std::int32_t* rows, Real energy_ev) {
  const auto start = row_pair<Real, offsetof(Row, energy_ev)>(tables, rows);
  const Real above = energy_ev - start[0];
  return {max(along_line<Real, offsetof(Row, scatter)>(tables, rows, above), Real(0.0)),
          max(along_line<Real, offsetof(Row, absorb)>(tables, rows, above), Real(0.0)),
          along_line<Real, offsetof(Row, heating)>(tables, rows, above), start[1]};
}

/// In eV m^2/kg, for a material of tables.
template <class Found, class Real>
NEUTRAL_INLINE Real table_heating_of(const Found& found, Real energy_ev) {
  return max(found.heating, Real(0.0)) * energy_ev;
}

/// The same for any material.
template <class Found, class Real>
NEUTRAL_INLINE Real heating_of(const Found& found, Real energy_ev) {
  return select(found.first_elastic < 0.0, table_heating_of(found, energy_ev), found.heating);
}

NEUTRAL_TARGET_END
