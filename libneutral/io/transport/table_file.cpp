// Files with an energy in eV and a value on each line.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "../common/lines.h"
#include "neutral/io/deck.h"
#include "neutral/io/memory.h"
#include "neutral/io/text.h"
#include "neutral/limits.h"

namespace neutral::io {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::int64_t max_table_bytes = std::int64_t{1} << 30;
constexpr std::string_view separators = " \t\f\v,;\"";
constexpr std::size_t none = std::string_view::npos;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// ENDF, and Fortran where an exponent has three digits, leave out its letter: 1.5-3.
std::optional<double> parse_field(std::string_view field) {
  if (const std::optional<double> number = parse_number(field)) return number;
  const std::size_t sign = field.find_first_of("+-", field.find('.'));
  return sign == none ? std::nullopt : parse_number(std::string(field).insert(sign, 1, 'e'));
}

/// A first row with a slip in it must not pass for a title, as "Iron 56" does.
bool is_title(std::string_view line) {
  const auto is_number = [](std::string_view field) { return parse_field(field).has_value(); };
  const Words fields = split(line, separators);
  if (std::none_of(fields.begin(), fields.end(), is_number)) return true;
  if (fields.size() == 1) return false;
  if (is_number(fields[0]) && is_number(fields[1])) return false;
  if (is_number(fields.back()) && is_number(fields[fields.size() - 2])) return false;
  const Words columns = split(line, "\t,;");
  if (columns.size() == 2 && (is_number(trim(columns[0])) || is_number(trim(columns[1])))) return false;
  const bool is_word = lower_case(fields[0]).find_first_not_of("abcdefghijklmnopqrstuvwxyz:=") == none;
  return fields.size() > 2 || (is_word && !is_number(fields[0]));
}

/// For a title or a comment above the rows. A unit in "up to 20 MeV" or "converted from MeV" is not the column's.
void check_heading(const Lines& lines, TableOf kind) {
  const std::string heading = lower_case(lines.whole());
  const auto refuse = [&](std::string_view rule) {
    throw BadInput(lines.origin(), {}, fmt::format("has the title {}, but {}.", excerpt(trim(lines.whole())), rule));
  };
  const Words words = split(heading, " \t,;:\"#!%()[]/_=-");
  bool in_ev = false;
  for (std::size_t n = 0; n < words.size(); ++n) {
    if (n > 0 && (words[n - 1] == "from" || parse_number(words[n - 1]))) continue;
    const std::string_view unit = words[n].substr(0, words[n].find('.'));
    in_ev = in_ev || unit == "ev";
    if (!in_ev && is_one_of(unit, {"kev", "mev", "gev"})) refuse("energies must be in eV");
    if (kind == TableOf::barns && is_one_of(unit, {"mb", "mbarn", "mbarns", "millibarn", "millibarns"})) {
      refuse("cross sections must be in barns");
    }
  }
  // "Neutron energy" is a title, and "barns energy" the heads of two columns.
  const bool parted = heading.find_first_of("\t,;") != none;
  const Words columns = split(heading, parted ? "\t,;#\"" : " #\"");
  const auto is_headed = [&](std::size_t column, std::initializer_list<std::string_view> names) {
    const Words name = split(columns[column], " _([/");
    return !name.empty() && is_one_of(name[0], names);
  };
  const auto is_energy = [&](std::size_t column) { return is_headed(column, {"e", "energy", "energies", "ev"}); };
  if (columns.size() != 2 || is_energy(0) || !is_energy(1)) return;
  if (is_headed(0, {"barns", "barn", "sigma", "xs", "factor"}) || (parted && !lines.content().empty())) {
    refuse("the energy must come first");
  }
}

/// A spreadsheet's errors start as a comment does.
void refuse_spreadsheet_error(const Lines& lines) {
  const Words fields = split(lines.whole(), separators);
  if (!fields.empty() && is_one_of(fields[0], {"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"})) {
    throw BadInput(lines.origin(), "energy", fmt::format("is {}, but must be a number.", excerpt(fields[0])));
  }
}

class RowReader {
 public:
  RowReader(const Lines& lines, TableOf kind) : lines_(lines), kind_(kind) {}

  void add_to(Table& table) {
    const std::string_view line = lines_.content();
    // Spreadsheets part columns by semicolons where the comma is the decimal mark.
    const std::size_t semicolon = line.find(';');
    const bool parted = semicolon != none && line.find_first_not_of(separators, semicolon) != none;
    const Words fields = split(line, parted ? " \t;\"" : separators);
    if (fields.size() != 2) {
      const bool commas = fields.size() > 2 && line.find(',') != none;
      refuse({}, fmt::format("is {}, but must be two numbers and no more: an energy in eV, and a {}.{}",
                             excerpt(trim(line)), kind_ == TableOf::barns ? "cross section in barns" : "factor",
                             commas ? " Without a semicolon between them, a comma starts a column." : ""));
    }
    const double energy = number(fields[0], "energy");
    if (!table.barns.empty() && energy < table.energy_ev.back()) {
      refuse("energy", fmt::format("is {} eV, after {} eV, but a table must be sorted by increasing energy.", energy,
                                   table.energy_ev.back()));
    }
    table.energy_ev.push_back(energy);
    table.barns.push_back(number(fields[1], kind_ == TableOf::barns ? "cross section" : "factor"));
  }

 private:
  double number(std::string_view field, std::string_view column) {
    const bool comma = field.find(',') != none;
    commas_ = commas_ || comma;
    points_ = points_ || field.find('.') != none;
    if (commas_ && points_) {
      refuse(column, fmt::format("is {}, but the table's numbers have both commas and points. Use one as the decimal "
                                 "mark, and nothing between thousands.",
                                 excerpt(field)));
    }
    const std::optional<double> value =
        comma ? parse_field(shortened(std::string(field), ",", ".")) : parse_field(field);
    if (!value || !std::isfinite(*value) || *value < 0.0) {
      refuse(column, fmt::format("is {}, but must be a finite number, at least 0.", excerpt(field)));
    }
    return *value;
  }

  [[noreturn]] void refuse(std::string_view column, const std::string& reason) const {
    throw BadInput(lines_.origin(), column, reason);
  }

  const Lines& lines_;
  TableOf kind_;
  bool commas_ = false;
  bool points_ = false;
};

}  // namespace

Table read_table(const std::filesystem::path& file, TableOf kind) {
  Lines lines(file, max_table_bytes);
  const Origin origin = lines.origin();
  const std::int64_t count = lines.count('\n');
  if (count > limits::table_points) {
    throw BadInput(origin, {}, fmt::format("has {} lines, but the limit is {}.", count, limits::table_points));
  }
  // As the columns grow, they are held twice.
  require_memory(4.0 * sizeof(double) * static_cast<double>(count), origin, {}, "Use fewer points.");

  Table table;
  RowReader rows(lines, kind);
  while (lines.next()) {
    const bool blank = lines.content().find_first_not_of(separators) == none;
    if (blank) refuse_spreadsheet_error(lines);
    if (table.barns.empty() && (blank || is_title(lines.content()))) {
      check_heading(lines, kind);
    } else if (!blank) {
      rows.add_to(table);
    }
  }
  if (table.barns.size() < 2) {
    throw BadInput(
        origin, {},
        fmt::format("has {} of two numbers, but needs at least 2.", table.barns.empty() ? "no line" : "only one line"));
  }
  return table;
}

}  // namespace neutral::io
