// A sweep as a table, as CSV and as a tree.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "neutral/io/csv.h"
#include "neutral/io/summary.h"
#include "neutral/io/sweep.h"

namespace neutral::io {
namespace {

using Members = Value::Members;

const char* verdict_name(const SweepRow& row) {
  constexpr std::array names{"unchecked", "reference", "same", "close", "different"};
  return names.at(static_cast<std::size_t>(row.agreement.verdict));
}

bool compared(const SweepRow& row) { return row.agreement.verdict > Verdict::reference; }

std::string cell(std::string_view text, const std::vector<Override>& axis) {
  std::size_t width = axis[0].key.size();
  for (const Override& value : axis) width = std::max(width, value.typed.size());
  return fmt::format("{:<{}}  ", text, width);
}

/// The columns that CSV and JSON share.
Members figures(const SweepRow& row) {
  const auto [fastest, slowest] = std::minmax_element(row.seconds.begin(), row.seconds.end());
  return {{"median_seconds", row.median_seconds()},
          {"min_seconds", *fastest},
          {"max_seconds", *slowest},
          {"spread", row.spread()},
          {"events_per_second", row.events_per_second()},
          {"facets", row.facets},
          {"collisions", row.collisions},
          {"energy_deposition", row.energy_deposition},
          {"answer", verdict_name(row)},
          {"difference", compared(row) ? Value(row.agreement.difference) : Value()}};
}

std::string csv_field(Value value) {
  return std::holds_alternative<std::monostate>(value.data) ? "" : plain_text(Node(value));
}

}  // namespace

std::string sweep_heading(const Sweep& sweep) {
  std::string text = paths_text("Read", sweep.files().paths()) + '\n';
  for (const std::vector<Override>& axis : sweep.request().axes) text += cell(axis[0].key, axis);
  return text +
         fmt::format("{:>10}  {:>7}  {:>9}  {:>13}  answer\n", "median (s)", "spread", "events/s", "deposit (eV)");
}

std::string sweep_line(const Sweep& sweep, const SweepRow& row) {
  std::string text;
  for (std::size_t n = 0; n < row.choice.size(); ++n) text += cell(row.choice[n].typed, sweep.request().axes[n]);
  return text + fmt::format("{:>10.4g}  {:>6.1f}%  {:>9.3g}  {:>13.7g}  {}{}\n", row.median_seconds(),
                            100.0 * row.spread(), row.events_per_second(), row.energy_deposition, verdict_name(row),
                            compared(row) ? fmt::format(" ({:.1g})", row.agreement.difference) : "");
}

std::string sweep_csv(const Sweep& sweep) {
  std::string text;
  for (const SweepRow& row : sweep.rows()) {
    std::vector<std::string> names;
    std::vector<std::string> fields;
    for (const Override& value : row.choice) {
      names.push_back(value.key);
      // A number may have been typed as 1D3 or 1_000, which readers of CSV would take for text.
      const bool nested = value.typed.starts_with('[') || value.typed.starts_with('{');
      fields.push_back(nested ? value.typed : csv_field(value.value));
    }
    for (const Member& figure : figures(row)) {
      names.push_back(figure.name);
      fields.push_back(csv_field(figure.value));
    }
    if (text.empty()) text = csv_line(names);
    text += csv_line(fields);
  }
  return text;
}

Value sweep_tree(const Sweep& sweep) {
  Value::Array rows;
  for (const SweepRow& row : sweep.rows()) {
    Members varied;
    for (const Override& value : row.choice) varied.push_back({value.key, value.value});
    Members tree{{"vary", varied},
                 {"config", row.config},
                 {"transport_seconds", Value::Array(row.seconds.begin(), row.seconds.end())}};
    for (Member& figure : figures(row)) tree.push_back(std::move(figure));
    rows.emplace_back(std::move(tree));
  }
  return Members{{"files_read", paths_tree(sweep.files().paths())},
                 {"warnings", Value::Array(sweep.warnings().begin(), sweep.warnings().end())},
                 {"warmup", sweep.request().warmups},
                 {"repeat", sweep.request().repeats},
                 {"answers_agree", sweep.answers_agree()},
                 {"rows", std::move(rows)}};
}

}  // namespace neutral::io
