#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "neutral/io/value.h"

namespace neutral::io {

using Names = std::vector<std::string_view>;

/// A value of a deck with its key. Each call that finds something other than it asks for throws BadInput.
class Node {
 public:
  explicit Node(Value& value, std::string key = {}) : value_(&value), key_(std::move(key)) {}

  [[nodiscard]] Value& value() const { return *value_; }
  [[nodiscard]] const Origin& origin() const { return value_->origin; }
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The last part of the key, for a member of a table.
  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] bool is_table() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is(std::string_view word) const;

  [[nodiscard]] double number() const;
  [[nodiscard]] double finite() const;
  /// Finite and above 0.
  [[nodiscard]] double positive() const;
  /// A whole number, which may be written as 1e6.
  [[nodiscard]] std::int64_t count(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                                   std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& text() const;
  /// The index of this text in `names`.
  [[nodiscard]] std::size_t choice(const Names& names) const;
  /// Relative to the folder of the document that holds it, or after ~/ to the home folder.
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<Node> items(std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;

  [[nodiscard]] std::vector<Node> members() const;
  [[nodiscard]] std::optional<Node> find(std::string_view member) const;
  [[nodiscard]] Node at(std::string_view member) const;
  [[nodiscard]] double number_or(std::string_view member, double fallback) const;
  /// Refuses any other member, and suggests the nearest of `names`.
  void allow(const Names& names) const;
  /// Refuses a table that has members of both lists.
  void exclude(const Names& these, const Names& those) const;

  [[noreturn]] void fail(std::string_view reason) const;
  /// Fails with "is VALUE, but must be WANTED".
  [[noreturn]] void must_be(std::string_view wanted) const;

 private:
  [[nodiscard]] Value::Members& table() const;
  [[nodiscard]] Node child(Value& value, std::string_view member) const;

  Value* value_;
  std::string key_;
  std::string name_;
};

/// The files that a deck was put together from.
class InputFiles {
 public:
  void add(const std::filesystem::path& file);
  /// Adds the file that `node` names, which must exist. The node's text becomes an absolute path, so that the deck can
  /// be written out and read from any folder.
  std::filesystem::path add(const Node& node);
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  std::vector<std::filesystem::path> paths_;
  std::set<std::string> known_;
};

}  // namespace neutral::io
