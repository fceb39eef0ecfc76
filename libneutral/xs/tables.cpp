#include "xs/tables.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "neutral/error.h"
#include "neutral/limits.h"
#include "solver/require.h"

namespace neutral {
namespace core {
namespace {

Curve sum_of_two(const Curve& first, const Curve& second) {
  Curve sum;
  sum.reserve(first.size() + second.size());
  auto a = first.begin();
  auto b = second.begin();
  for (double energy_ev = 0.0; energy_ev < infinity;) {
    Row& row = sum.emplace_back();
    row.energy_ev = energy_ev;
    for (const auto column : {&Row::scatter, &Row::absorb, &Row::heating}) {
      row.*column = {value_at(*a, column, energy_ev) + value_at(*b, column, energy_ev),
                     ((*a).*column).slope + ((*b).*column).slope};
    }
    const double next_a = a + 1 == first.end() ? infinity : a[1].energy_ev;
    const double next_b = b + 1 == second.end() ? infinity : b[1].energy_ev;
    energy_ev = std::min(next_a, next_b);
    if (next_a == energy_ev) ++a;
    if (next_b == energy_ev) ++b;
  }
  return sum;
}

}  // namespace

double value_at(const Row& row, Row::Line Row::*column, double energy_ev) {
  return (row.*column).value + (row.*column).slope * (energy_ev - row.energy_ev);
}

Curve make_curve(std::span<const double> energy_ev, const std::array<CurveColumn, 3>& columns) {
  Curve curve;
  curve.reserve(energy_ev.size() + 1);
  const auto add = [&](double from_ev, std::size_t n, bool sloped) {
    const auto line = [&](const CurveColumn& column) {
      const auto& [values, factor] = column;
      const double slope = sloped ? (values[n + 1] - values[n]) / (energy_ev[n + 1] - energy_ev[n]) : 0.0;
      return Row::Line{values[n] * factor, slope * factor};
    };
    if (!curve.empty() && curve.back().energy_ev == from_ev) curve.pop_back();  // a step
    curve.push_back(
        {.energy_ev = from_ev, .scatter = line(columns[0]), .absorb = line(columns[1]), .heating = line(columns[2])});
  };
  add(0.0, 0, false);
  for (std::size_t n = 0; n < energy_ev.size(); ++n)
    add(energy_ev[n], n, n + 1 < energy_ev.size() && energy_ev[n + 1] > energy_ev[n]);
  return curve;
}

Curve make_curve(const CrossSection& barns, double scatter, double absorb, double heating) {
  const auto* table = std::get_if<Table>(&barns);
  const std::span values = table != nullptr ? std::span(table->barns) : std::span(&std::get<double>(barns), 1);
  return make_curve(table != nullptr ? std::span(table->energy_ev) : std::span<const double>(),
                    {{{values, scatter}, {values, absorb}, {values, heating}}});
}

Curve sum_curves(std::vector<Curve> curves) {
  // In pairs, so that each point is copied log(curves) times and not once for each curve.
  for (std::size_t gap = 1; gap < curves.size(); gap *= 2) {
    for (std::size_t n = 0; n + gap < curves.size(); n += 2 * gap) {
      curves[n] = sum_of_two(curves[n], std::exchange(curves[n + gap], {}));
    }
  }
  return std::move(curves.front());
}

double greatest_total(const Curve& curve) {
  double greatest = 0.0;
  for (std::size_t n = 0; n < curve.size(); ++n) {
    const Row& row = curve[n];
    for (const double energy_ev : {row.energy_ev, curve[std::min(n + 1, curve.size() - 1)].energy_ev}) {
      greatest = std::max(greatest, value_at(row, &Row::scatter, energy_ev) + value_at(row, &Row::absorb, energy_ev));
    }
  }
  return greatest;
}

void Tables::add(const Curve& curve, double beyond) {
  for (const Row& row : curve) energies_.push_back(row.energy_ev);
  energies_.push_back(infinity);
  rows_.insert(rows_.end(), curve.begin(), curve.end());
  rows_.emplace_back();
  first_.push_back(static_cast<std::int32_t>(rows_.size()));
  greatest_total_.push_back(core::greatest_total(curve) + beyond);
}

Grids Tables::grids() const {
  Grids grids;
  for (std::int32_t table = 0; table < count(); ++table) {
    grids.emplace_back(&energies_[first_[table]], first_[table + 1] - first_[table] - 1);
  }
  return grids;
}

}  // namespace core

Table miniapp_table() {
  constexpr int points = 29'999;
  Table table;
  for (int k = 1; k <= points; ++k) {
    const double share = static_cast<double>(k) / points;
    table.energy_ev.push_back(1e8 * (share * share) * (share * share) + 0.01);
    table.barns.push_back(1000.0 * (points + 1 - k) / points + 1.0);
  }
  return table;
}

Table resample(const Table& table, std::int64_t points) {
  core::require_table("resample", table);
  core::require_count("table_points", points, 2, limits::table_points);
  const std::int64_t last = std::ssize(table.energy_ev) - 1;
  Table result;
  for (std::int64_t n = 0; n < points; ++n) {
    const double place = static_cast<double>(last * n) / static_cast<double>(points - 1);
    const auto below = std::min(static_cast<std::int64_t>(place), last - 1);
    const double share = place - static_cast<double>(below);
    result.energy_ev.push_back(std::lerp(table.energy_ev[below], table.energy_ev[below + 1], share));
    result.barns.push_back(std::lerp(table.barns[below], table.barns[below + 1], share));
  }
  return result;
}

}  // namespace neutral
