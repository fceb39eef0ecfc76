#include "neutral/io/value.h"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "neutral/io/text.h"

namespace neutral::io {
namespace {

/// Takes the first part off a key. A name may hold dots, so the longest one that `parent` has is taken whole.
std::string_view take_part(const Value& parent, std::string_view& key) {
  std::size_t length = std::min(key.find('.'), key.size());
  std::string_view part = key.substr(0, length);
  if (const auto* members = std::get_if<Value::Members>(&parent.data)) {
    for (const Member& member : *members) {
      const std::size_t size = member.name.size();
      if (size > length && key.starts_with(member.name) && (size == key.size() || key[size] == '.')) {
        length = size;
        part = key.substr(0, length);
      }
    }
  }
  if (const std::size_t close = key.find('"', 1); key.starts_with('"') && close != std::string_view::npos) {
    length = close + 1;
    part = key.substr(1, close - 1);
  }
  key.remove_prefix(std::min(length + 1, key.size()));
  return part;
}

std::optional<std::size_t> parse_index(std::string_view part) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), index);
  if (error != std::errc{} || end != part.data() + part.size()) return std::nullopt;
  return index;
}

Value* find_part(Value& parent, std::string_view part) {
  auto* items = std::get_if<Value::Array>(&parent.data);
  if (items == nullptr) return parent.find(part);
  const auto index = parse_index(part);
  return index && *index < items->size() ? &(*items)[*index] : nullptr;
}

void place(Value& value, const Origin& origin) {
  if (!value.origin.document) value.origin = origin;
  if (auto* items = std::get_if<Value::Array>(&value.data)) {
    for (Value& item : *items) place(item, origin);
  } else if (auto* members = std::get_if<Value::Members>(&value.data)) {
    for (Member& member : *members) place(member.value, origin);
  }
}

}  // namespace

Value::Value() = default;
Value::Value(bool truth) : data(truth) {}
Value::Value(std::int64_t integer) : data(integer) {}
Value::Value(double number) : data(number) {}
Value::Value(const char* text) : data(std::string(text)) {}
Value::Value(std::string_view text) : data(std::string(text)) {}
Value::Value(std::string text) : data(std::move(text)) {}
Value::Value(Array items) : data(std::move(items)) {}
Value::Value(Members members) : data(std::move(members)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value* Value::find(std::string_view name) {
  if (auto* members = std::get_if<Members>(&data)) {
    for (Member& member : *members) {
      if (member.name == name) return &member.value;
    }
  }
  return nullptr;
}

Value& Value::put(std::string_view name, Value value) {
  if (Value* old = find(name)) return *old = std::move(value);
  return std::get<Members>(data).emplace_back(Member{std::string(name), std::move(value)}).value;
}

void Value::erase(std::string_view name) {
  std::erase_if(std::get<Members>(data), [name](const Member& member) { return member.name == name; });
}

Value placed(Value value, const Origin& origin) {
  place(value, origin);
  return value;
}

std::string describe(const Value& value) {
  if (const auto* truth = std::get_if<bool>(&value.data)) return *truth ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value.data)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&value.data)) return fmt::format("{}", *number);
  if (const auto* text = std::get_if<std::string>(&value.data)) return excerpt(*text);
  if (const auto* items = std::get_if<Value::Array>(&value.data)) return fmt::format("a list of {}", items->size());
  return std::holds_alternative<Value::Members>(value.data) ? "a table" : "empty";
}

Nearest follow(Value& root, std::string_view key) {
  Nearest nearest{&root, key};
  while (!key.empty()) {
    Value* next = find_part(*nearest.value, take_part(*nearest.value, key));
    if (next == nullptr) break;
    nearest = {next, key};
  }
  return nearest;
}

void assign(Value& root, std::string_view key, Value value) {
  auto [slot, rest] = follow(root, key);
  while (!rest.empty()) {
    const std::string_view part = take_part(*slot, rest);
    const Value empty_table = placed(Value::Members{}, value.origin);
    if (auto* items = std::get_if<Value::Array>(&slot->data)) {
      if (parse_index(part) != items->size()) {
        throw BadInput(value.origin, key,
                       fmt::format("has {} in place of an index. The list has {} items, counted from 0.", excerpt(part),
                                   items->size()));
      }
      slot = &items->emplace_back(empty_table);
    } else {
      if (!std::holds_alternative<Value::Members>(slot->data)) *slot = empty_table;
      slot = &slot->put(part, empty_table);
    }
  }
  *slot = std::move(value);
}

}  // namespace neutral::io
