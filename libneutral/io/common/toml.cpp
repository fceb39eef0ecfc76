// TOML to and from Value. No other file includes toml++.

#include <toml++/toml.h>

#include <sstream>

#include "neutral/io/text.h"
#include "neutral/io/value.h"
#include "toml_scan.h"

namespace neutral::io {
namespace {

/// Lines are recorded only for a file, which `origin` shows by having one.
Value convert(const toml::node& node, const Origin& origin) {
  Value value;
  value.origin = origin.line > 0 ? origin.at(node.source().begin.line) : origin;
  if (const auto* table = node.as_table()) {
    auto& members = value.data.emplace<Value::Members>();
    members.reserve(table->size());
    for (const auto& [name, member] : *table) members.push_back({std::string(name.str()), convert(member, origin)});
  } else if (const auto* array = node.as_array()) {
    auto& items = value.data.emplace<Value::Array>();
    items.reserve(array->size());
    for (const toml::node& item : *array) items.push_back(convert(item, origin));
  } else if (const auto* text = node.as_string()) {
    value.data = text->get();
  } else if (const auto* integer = node.as_integer()) {
    value.data = integer->get();
  } else if (const auto* number = node.as_floating_point()) {
    value.data = number->get();
  } else if (const auto* truth = node.as_boolean()) {
    value.data = truth->get();
  } else {
    throw BadInput(value.origin, {}, "has a date or a time of day, which no key takes. Put text in quotes.");
  }
  return value;
}

toml::table make_table(const Value::Members& members);

void append(toml::array& array, const Value& value) {
  if (const auto* members = std::get_if<Value::Members>(&value.data)) {
    array.push_back(make_table(*members));
  } else if (const auto* items = std::get_if<Value::Array>(&value.data)) {
    toml::array inner;
    for (const Value& item : *items) append(inner, item);
    array.push_back(std::move(inner));
  } else if (const auto* text = std::get_if<std::string>(&value.data)) {
    array.push_back(*text);
  } else if (const auto* integer = std::get_if<std::int64_t>(&value.data)) {
    array.push_back(*integer);
  } else if (const auto* number = std::get_if<double>(&value.data)) {
    array.push_back(*number);
  } else {
    array.push_back(std::get<bool>(value.data));
  }
}

toml::table make_table(const Value::Members& members) {
  toml::table table;
  for (const Member& member : members) {
    toml::array holder;
    append(holder, member.value);
    table.insert(member.name, std::move(holder.back()));
  }
  return table;
}

std::string_view line_of(std::string_view text, std::int64_t number) {
  for (; number > 1 && !text.empty(); --number) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return trim(text.substr(0, text.find('\n')));
}

std::string complaint(const toml::parse_error& error, std::string_view text) {
  return "is not valid TOML. " + printable(error.description()) + '.' +
         std::string(toml_advice(text, error.source().begin.line));
}

}  // namespace

Value read_toml(const std::filesystem::path& file) {
  const Origin origin = file_origin(file);
  const std::string text = read_text(file, max_deck_bytes);
  try {
    Value root = convert(toml::parse(strict_toml(text, origin.at(1))), origin.at(1));
    root.origin = origin;
    return root;
  } catch (const toml::parse_error& error) {
    const std::string_view line = line_of(text, error.source().begin.line);
    throw BadInput(origin.at(error.source().begin.line), line.empty() ? "" : excerpt(line), complaint(error, text));
  }
}

Value parse_typed_value(std::string_view text, const Origin& origin, std::string_view key) {
  text = trim(text);
  // Scripts in Python write True.
  if (const std::string word = lower_case(text); word == "true" || word == "false")
    return placed(word == "true", origin);
  const bool structured = text.find_first_of("[{\"'") == 0;
  if (structured || text.find_first_of("#\n") == std::string_view::npos) {
    const std::string line = "value = " + std::string(text);
    try {
      const toml::table table = toml::parse(strict_toml(line, origin));
      if (table.size() > 1) throw BadInput(origin, key, excerpt(text) + " is more than one value.");
      const toml::node& node = *table.get("value");
      if (structured || node.is_number()) return convert(node, origin);
    } catch (const toml::parse_error& error) {
      if (structured) throw BadInput(origin, key, excerpt(text) + ' ' + complaint(error, line));
    }
  }
  const std::optional<double> number = parse_number(text);
  return placed(number ? Value(*number) : Value(text), origin);
}

std::string to_toml(const Value& table) {
  std::ostringstream text;
  text << toml::toml_formatter(make_table(std::get<Value::Members>(table.data)),
                               toml::format_flags::allow_unicode_strings)
       << '\n';
  return text.str();
}

}  // namespace neutral::io
