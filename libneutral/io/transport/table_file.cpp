// Cross-section tables: an energy in eV and a cross section in barns on each line.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "neutral/io/text.h"
#include "sections.h"

namespace neutral::io {
namespace {

constexpr std::int64_t max_table_bytes = std::int64_t{1} << 30;
constexpr std::string_view separators = " \t\f\v,;\"";

/// A first row with a slip in it must not pass for a title.
bool is_title(const std::vector<std::string_view>& fields) {
  const auto is_number = [](std::string_view field) { return parse_number(field).has_value(); };
  const bool starts_as_number = fields[0].find_first_of("0123456789+-.") == 0 || is_number(fields[0]);
  return !starts_as_number || std::none_of(fields.begin(), fields.end(), is_number);
}

void check_title(std::string_view line, const Origin& origin) {
  const std::string title = lower_case(line);
  if (const auto columns = split(title, separators); columns.size() == 2 && columns[0].starts_with("barn")) {
    throw BadInput(origin, {}, fmt::format("has the title {}, but the energy must come first.", excerpt(trim(line))));
  }
  for (const char* unit : {"(mev", "[mev", "_mev", "(kev", "[kev", "_kev"}) {
    if (title.find(unit) != std::string::npos) {
      throw BadInput(origin, {}, fmt::format("has the title {}, but energies must be in eV.", excerpt(trim(line))));
    }
  }
}

double read_field(std::string_view field, std::string_view column, const Origin& origin) {
  const std::optional<double> number = parse_number(field);
  if (!number || !std::isfinite(*number) || *number < 0.0) {
    throw BadInput(origin, column, fmt::format("is {}, but must be a finite number, at least 0.", excerpt(field)));
  }
  return *number;
}

}  // namespace

Table read_inline_table(const Node& node, std::string_view values) {
  node.allow({"energy", values});
  return {node.at("energy").numbers(), node.at(values).numbers()};
}

Table read_table(const std::filesystem::path& file) {
  const std::string text = read_text(file, max_table_bytes);
  Origin origin = file_origin(file);
  Table table;
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string_view> fields = split(*line, separators);
    if (fields.empty()) continue;
    origin.line = lines.number();
    if (table.barns.empty() && is_title(fields)) {
      check_title(*line, origin);
      continue;
    }
    if (fields.size() != 2) {
      const bool commas = fields.size() > 2 && line->find(',') != std::string_view::npos;
      throw BadInput(
          origin, {},
          fmt::format("is {}, but must be two numbers: an energy in eV, and a cross section in barns.{}",
                      excerpt(trim(*line)), commas ? " A comma parts them, so it cannot stand in one." : ""));
    }
    const double energy = read_field(fields[0], "energy", origin);
    if (!table.barns.empty() && energy < table.energy_ev.back()) {
      throw BadInput(origin, "energy",
                     fmt::format("is {} eV, after {} eV, but a table must be sorted by increasing energy.", energy,
                                 table.energy_ev.back()));
    }
    table.energy_ev.push_back(energy);
    table.barns.push_back(read_field(fields[1], "cross section", origin));
  }
  if (table.barns.size() < 2) {
    throw BadInput(
        origin.at(0), {},
        fmt::format("has {} lines of an energy and a cross section, but needs at least 2.", table.barns.size()));
  }
  return table;
}

}  // namespace neutral::io
