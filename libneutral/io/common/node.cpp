#include "neutral/io/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "neutral/io/text.h"

namespace neutral::io {

bool Node::is_table() const { return std::holds_alternative<Value::Members>(value_->data); }
bool Node::is_list() const { return std::holds_alternative<Value::Array>(value_->data); }
bool Node::is_text() const { return std::holds_alternative<std::string>(value_->data); }
bool Node::is(std::string_view word) const { return is_text() && text() == word; }

double Node::number() const {
  if (const auto* integer = std::get_if<std::int64_t>(&value_->data)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value_->data)) return *real;
  if (is_text() && parse_number(text())) must_be("a number, without quotes");
  must_be(is_text() && text().find(',') != std::string::npos ? "a number, with no comma in it" : "a number");
}

double Node::finite() const {
  if (!std::isfinite(number())) must_be("finite");
  return number();
}

double Node::positive() const {
  if (!std::isfinite(number()) || number() <= 0.0) must_be("finite and above 0");
  return number();
}

std::int64_t Node::count(std::int64_t least, std::int64_t most) const {
  const auto* integer = std::get_if<std::int64_t>(&value_->data);
  if (integer == nullptr && !(std::trunc(number()) == number() && std::abs(number()) < 0x1p63)) {
    must_be("a whole number below 2^63");
  }
  const std::int64_t whole = integer != nullptr ? *integer : static_cast<std::int64_t>(number());
  if (whole < least) must_be(fmt::format("at least {}", least));
  if (whole > most) must_be(fmt::format("at most {}", most));
  return whole;
}

bool Node::boolean() const {
  const auto* truth = std::get_if<bool>(&value_->data);
  if (truth == nullptr) must_be("true or false");
  return *truth;
}

const std::string& Node::text() const {
  if (!is_text()) must_be("text, in quotes");
  return std::get<std::string>(value_->data);
}

std::size_t Node::choice(const Names& names) const {
  const auto found = std::find_if(names.begin(), names.end(), [this](std::string_view word) { return is(word); });
  if (found == names.end()) {
    fail(fmt::format("is {}, but must be {}.{}", describe(*value_), join(names, "or"),
                     is_text() ? suggestion(text(), names) : ""));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::filesystem::path Node::path() const {
  if (text().empty() || text().find('\0') != std::string::npos) must_be("the name of a file");
  // No shell has seen a path in a deck, or one after an = sign.
  if (const char* const home = std::getenv("HOME"); home != nullptr && text().starts_with("~/")) {
    return home + text().substr(1);
  }
  return origin().document->folder / text();
}

std::vector<double> Node::numbers() const {
  if (!is_list()) must_be("a list of numbers, in [ ]");
  std::vector<double> result;
  for (Value& item : std::get<Value::Array>(value_->data)) {
    const auto* real = std::get_if<double>(&item.data);
    result.push_back(real != nullptr ? *real : child(item, std::to_string(result.size())).number());
  }
  return result;
}

std::vector<Node> Node::items(std::int64_t most) const {
  if (is_table()) fail(fmt::format("is one table, but must be a list of them: write [[{}]], or [{{ ... }}].", key_));
  if (!is_list()) must_be("a list, in [ ]");
  auto& list = std::get<Value::Array>(value_->data);
  if (std::ssize(list) > most) fail(fmt::format("has {} items, but the limit is {}.", list.size(), most));
  std::vector<Node> result;
  result.reserve(list.size());
  for (Value& item : list) result.push_back(child(item, std::to_string(result.size())));
  return result;
}

std::vector<Node> Node::members() const {
  std::vector<Node> result;
  for (Member& member : table()) result.push_back(child(member.value, member.name));
  return result;
}

std::optional<Node> Node::find(std::string_view member) const {
  for (Member& one : table()) {
    if (one.name == member) return child(one.value, member);
  }
  return std::nullopt;
}

Node Node::at(std::string_view member) const {
  std::optional<Node> found = find(member);
  if (!found) fail(fmt::format("lacks the key \"{}\", which is required.", member));
  return std::move(*found);
}

double Node::number_or(std::string_view member, double fallback) const {
  const std::optional<Node> found = find(member);
  return found ? found->number() : fallback;
}

void Node::allow(const Names& names) const {
  for (const Member& member : table()) {
    if (std::find(names.begin(), names.end(), member.name) != names.end()) continue;
    const std::string nearest = suggestion(member.name, names);
    at(member.name)
        .fail("unknown key." + (nearest.empty() ? " The keys here are " + join(names, "and") + '.' : nearest));
  }
}

void Node::exclude(const Names& these, const Names& those) const {
  for (const std::string_view one : these) {
    for (const std::string_view other : those) {
      if (value_->find(one) != nullptr && find(other))
        at(other).fail(fmt::format("cannot stand beside \"{}\": give only one.", one));
    }
  }
}

void Node::fail(std::string_view reason) const { throw BadInput(origin(), key_, reason); }

void Node::must_be(std::string_view wanted) const {
  fail(fmt::format("is {}, but must be {}.", describe(*value_), wanted));
}

Value::Members& Node::table() const {
  if (!is_table()) must_be("a table of keys");
  return std::get<Value::Members>(value_->data);
}

Node Node::child(Value& value, std::string_view member) const {
  Node node(value, key_.empty() ? std::string(member) : (key_ + '.').append(member));
  node.name_ = member;
  return node;
}

void InputFiles::add(const std::filesystem::path& file) {
  if (known_.insert(file.native()).second) paths_.push_back(file);
}

std::filesystem::path InputFiles::add(const Node& node) {
  std::filesystem::path file = node.path();
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::canonical(file, error);
  if (error) {
    // In double quotes, the backslash of dir\table.cs has already made a tab.
    const bool backslash = node.text().find_first_of("\\\b\t\n\f\r") != std::string::npos;
    node.fail(fmt::format("cannot read \"{}\": {}.{}", backslash ? printable(file.string()) : file.string(),
                          error.message(), backslash ? " Write a path with /, not \\." : ""));
  }
  node.value().data = absolute.string();
  add(file);
  return file;
}

}  // namespace neutral::io
