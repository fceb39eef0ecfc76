#pragma once

// The tree that every deck is read into, whatever its format, and that every summary is written from.

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "neutral/io/origin.h"

namespace neutral::io {

/// The most parts in a key, and the most lists and tables within each other.
inline constexpr int max_nesting = 32;
/// About what a value takes while its deck is read.
inline constexpr double bytes_per_value = 300.0;

struct Member;

struct Value {
  using Array = std::vector<Value>;
  using Members = std::vector<Member>;

  // NOLINTBEGIN(google-explicit-constructor): trees are written as nested lists
  Value();
  Value(bool truth);
  Value(std::int64_t integer);
  Value(double number);
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(Array items);
  Value(Members members);
  // NOLINTEND(google-explicit-constructor)
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  /// Null if this is no table, or lacks the member.
  [[nodiscard]] Value* find(std::string_view name);
  /// Replaces or appends a member of this table.
  Value& put(std::string_view name, Value value);
  void erase(std::string_view name);

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Members> data;
  Origin origin;
};

struct Member {
  std::string name;
  Value value;
};

/// Gives `origin` to each part of `value` that has none.
Value placed(Value value, const Origin& origin);

/// A few words for a message: 1e-07, "water", a list of 3.
std::string describe(const Value& value);

/// Stores `value` at a key such as "sources.0.energy". Missing tables are made, and a list grows by its next index.
void assign(Value& root, std::string_view key, Value value);

/// The deepest value on the way to a key.
struct Nearest {
  Value* value;
  std::string_view rest;  ///< the part of the key beyond it
};
Nearest follow(Value& root, std::string_view key);

/// Numbers may also be in Fortran's forms, such as 1.0D+04 and 5., or start with a point.
Value read_toml(const std::filesystem::path& file);
/// A TOML value as it is typed on a command line, where text needs no quotes.
Value parse_typed_value(std::string_view text, const Origin& origin, std::string_view key);
/// The mini-apps' format: `name value` or `name key=value ...` on each line. Names come back in lower case.
Value read_params(const std::filesystem::path& file);

std::string to_toml(const Value& table);
std::string to_json(const Value& value);

}  // namespace neutral::io
