// TOML to and from Value. No other file includes toml++.

#include <toml++/toml.h>

#include <sstream>

#include "neutral/io/text.h"
#include "neutral/io/value.h"

namespace neutral::io {
namespace {

/// Lines are recorded only for a file, which `origin` shows by having one.
Value convert(const toml::node& node, const Origin& origin) {
  Value value;
  value.origin = origin.line > 0 ? origin.at(node.source().begin.line) : origin;
  if (const auto* table = node.as_table()) {
    auto& members = value.data.emplace<Value::Members>();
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

/// toml++ recurses once for each part of a dotted key, without a limit, so a long one would overflow the stack.
void limit_dotted_keys(std::string_view text, const Origin& origin) {
  constexpr int most_parts = 256;
  std::int64_t line = 1;
  int dots = 0;
  char previous = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    if (c == '.' && previous != '.') ++dots;
    if (dots > most_parts) throw BadInput(origin.at(line), {}, "has a key of more than 256 parts.");
    previous = c;
  }
}

}  // namespace

Value read_toml(const std::filesystem::path& file) {
  const Origin origin = file_origin(file);
  const std::string text = read_text(file, max_deck_bytes);
  limit_dotted_keys(text, origin);
  try {
    Value root = convert(toml::parse(text), origin.at(1));
    root.origin = origin;
    return root;
  } catch (const toml::parse_error& error) {
    Lines lines(text);
    std::string_view line;
    while (lines.number() < error.source().begin.line) {
      const auto next = lines.next();
      if (!next) break;
      line = trim(*next);
    }
    throw BadInput(origin.at(error.source().begin.line), line.empty() ? "" : excerpt(line),
                   "is not valid TOML. " + std::string(error.description()) + '.');
  }
}

Value parse_typed_value(std::string_view text, const Origin& origin, std::string_view key) {
  text = trim(text);
  limit_dotted_keys(text, origin);
  const bool structured = text.find_first_of("[{\"'") == 0;
  if (structured || text.find('#') == std::string_view::npos) {
    try {
      const toml::table table = toml::parse("value = " + std::string(text));
      const toml::node& node = *table.get("value");
      if (structured || node.is_number() || node.is_boolean()) return convert(node, origin);
    } catch (const toml::parse_error& error) {
      if (structured) {
        throw BadInput(origin, key, excerpt(text) + " is not valid TOML. " + std::string(error.description()) + '.');
      }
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
