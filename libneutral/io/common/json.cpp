// Value to JSON. No other file includes nlohmann-json.

#include <nlohmann/json.hpp>

#include "neutral/io/value.h"

namespace neutral::io {
namespace {

using Json = nlohmann::ordered_json;

Json convert(const Value& value) {
  if (const auto* members = std::get_if<Value::Members>(&value.data)) {
    // Appended: inserting would search the names so far, and growing would copy their values.
    Json::object_t object;
    object.reserve(members->size());
    for (const Member& member : *members) object.emplace_back(member.name, convert(member.value));
    return object;
  }
  if (const auto* items = std::get_if<Value::Array>(&value.data)) {
    Json array = Json::array();
    for (const Value& item : *items) array.push_back(convert(item));
    return array;
  }
  if (const auto* text = std::get_if<std::string>(&value.data)) return *text;
  if (const auto* integer = std::get_if<std::int64_t>(&value.data)) return *integer;
  if (const auto* number = std::get_if<double>(&value.data)) return *number;
  if (const auto* truth = std::get_if<bool>(&value.data)) return *truth;
  return nullptr;
}

}  // namespace

std::string to_json(const Value& value) {
  // File names need not be UTF-8.
  return convert(value).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace neutral::io
