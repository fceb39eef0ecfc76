// TOML to and from Value. No other file includes toml++.

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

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

// toml++ 3.3 leaves a key such as l'eau without quotes, so it is given only the texts to write.

std::string in_quotes(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string key_text(const std::string& name) {
  constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyz_0123456789-ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !name.empty() && name.find_first_not_of(bare) == std::string::npos ? name : in_quotes(name);
}

/// So that equal decks have equal texts.
std::map<std::string, const Value*> by_key(const Value& table) {
  std::map<std::string, const Value*> sorted;
  for (const Member& member : std::get<Value::Members>(table.data)) sorted[key_text(member.name)] = &member.value;
  return sorted;
}

bool is_table(const Value& value) { return std::holds_alternative<Value::Members>(value.data); }

bool has_heading(const Value& value) {
  const auto* items = std::get_if<Value::Array>(&value.data);
  return items != nullptr ? !items->empty() && std::all_of(items->begin(), items->end(), is_table) : is_table(value);
}

/// As [materials] is by [materials.water].
bool is_implied(const Value& table) {
  const auto& members = std::get<Value::Members>(table.data);
  return !members.empty() &&
         std::all_of(members.begin(), members.end(), [](const Member& one) { return has_heading(one.value); });
}

void write_inline(const Value& value, std::string& text) {
  const char* comma = "";
  if (is_table(value)) {
    text += '{';
    for (const auto& [key, member] : by_key(value)) {
      write_inline(*member, text.append(std::exchange(comma, ", ")).append(key).append(" = "));
    }
    text += '}';
  } else if (const auto* items = std::get_if<Value::Array>(&value.data)) {
    text += '[';
    for (const Value& item : *items) write_inline(item, text += std::exchange(comma, ", "));
    text += ']';
  } else if (const auto* words = std::get_if<std::string>(&value.data)) {
    text += in_quotes(*words);
  } else {
    const std::string plain = describe(value);
    const bool whole = std::holds_alternative<double>(value.data) && plain.find_first_of(".en") == std::string::npos;
    text += whole ? plain + ".0" : plain;
  }
}

/// Its own values, and then its tables and lists of tables, each under a heading that starts with `prefix`.
void write_table(const Value& table, const std::string& prefix, std::string& text) {
  std::vector<std::pair<std::string, const Value*>> headed;
  for (const auto& [key, member] : by_key(table)) {
    if (has_heading(*member)) {
      headed.emplace_back(prefix + key, member);
    } else {
      write_inline(*member, text.append(key).append(" = "));
      text += '\n';
    }
  }
  for (const auto& [key, member] : headed) {
    if (is_table(*member)) {
      if (!is_implied(*member)) text.append("\n[").append(key).append("]\n");
      write_table(*member, key + '.', text);
      continue;
    }
    for (const Value& item : std::get<Value::Array>(member->data)) {
      write_table(item, key + '.', text.append("\n[[").append(key).append("]]\n"));
    }
  }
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
  std::string text;
  write_table(table, "", text);
  return text;
}

}  // namespace neutral::io
