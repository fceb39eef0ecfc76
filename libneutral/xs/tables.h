#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "neutral/plugin.h"
#include "support/placement.h"
#include "xs/table_view.h"

namespace neutral::core {

/// Cross sections at every energy: the first row starts at 0, and the last has no end.
using Curve = std::vector<Row>;

struct CurveColumn {
  std::span<const double> values;
  double factor;
};
/// The curve of scattering, absorption and heating that share a grid. It is constant beyond the grid's ends.
Curve make_curve(std::span<const double> energy_ev, const std::array<CurveColumn, 3>& columns);

/// The curve of one cross section, counted into each column by the given factor. It is constant beyond a table's ends.
Curve make_curve(const CrossSection& barns, double scatter, double absorb, double heating);

/// The sum on the union of the grids, where it interpolates exactly.
Curve sum_curves(std::vector<Curve> curves);

/// A column of a row, at an energy.
double value_at(const Row& row, Row::Line Row::*column, double energy_ev);

/// No energy has a greater total cross section.
double greatest_total(const Curve& curve);

class Tables {
 public:
  /// `beyond` is what a total cross section may have on top of the curve.
  void add(const Curve& curve, double beyond = 0.0);

  [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(first_.size()) - 1; }
  [[nodiscard]] std::int32_t points() const { return first_.back(); }
  [[nodiscard]] Grids grids() const;
  template <class Place = InPlace>
  [[nodiscard]] TablesView view(Place&& place = {}) const {
    return {place(rows_), place(energies_), place(first_)};
  }
  /// No energy has a greater total cross section.
  [[nodiscard]] double greatest_total(std::int32_t table) const { return greatest_total_[table]; }

 private:
  std::vector<Row> rows_;
  std::vector<double> energies_;
  std::vector<std::int32_t> first_{0};
  std::vector<double> greatest_total_;
};

}  // namespace neutral::core
