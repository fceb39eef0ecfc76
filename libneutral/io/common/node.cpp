#include "neutral/io/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "neutral/io/text.h"

namespace neutral::io {

bool Node::is_table() const { return std::holds_alternative<Value::Members>(value_->data); }
bool Node::is_list() const { return std::holds_alternative<Value::Array>(value_->data); }
bool Node::is_text() const { return std::holds_alternative<std::string>(value_->data); }
bool Node::is(std::string_view word) const { return is_text() && text() == word; }

double Node::number() const {
  if (const auto* integer = std::get_if<std::int64_t>(&value_->data)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value_->data)) return *real;
  must_be(is_text() && parse_number(text()) ? "a number, without quotes" : "a number");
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
  return origin().document->folder / text();
}

std::vector<double> Node::numbers() const {
  if (!is_list()) must_be("a list of numbers, in [ ]");
  std::vector<double> result;
  for (Value& item : std::get<Value::Array>(value_->data)) {
    result.push_back(child(item, std::to_string(result.size())).number());
  }
  return result;
}

std::vector<Node> Node::items() const {
  if (is_table()) fail(fmt::format("is one table, but must be a list of them: write [[{}]], or [{{ ... }}].", key_));
  if (!is_list()) must_be("a list, in [ ]");
  std::vector<Node> result;
  for (Value& item : std::get<Value::Array>(value_->data)) result.push_back(child(item, std::to_string(result.size())));
  return result;
}

std::vector<Node> Node::members() const {
  if (!is_table()) must_be("a table of keys");
  std::vector<Node> result;
  for (Member& member : std::get<Value::Members>(value_->data)) result.push_back(child(member.value, member.name));
  return result;
}

std::optional<Node> Node::find(std::string_view member) const {
  if (!is_table()) must_be("a table of keys");
  Value* found = value_->find(member);
  if (found == nullptr) return std::nullopt;
  return child(*found, member);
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
  for (const Node& member : members()) {
    if (std::find(names.begin(), names.end(), member.name()) != names.end()) continue;
    const std::string nearest = suggestion(member.name(), names);
    member.fail("unknown key." + (nearest.empty() ? " The keys here are " + join(names, "and") + '.' : nearest));
  }
}

void Node::exclude(const Names& these, const Names& those) const {
  for (const std::string_view one : these) {
    for (const std::string_view other : those) {
      if (find(one) && find(other)) at(other).fail(fmt::format("cannot stand beside \"{}\": give only one.", one));
    }
  }
}

void Node::lacks(const Names& names, std::string_view feature) const {
  for (const std::string_view member : names) {
    if (const auto found = find(member)) found->fail(fmt::format("this version lacks {}.", feature));
  }
}

void Node::fail(std::string_view reason) const { throw BadInput(origin(), key_, reason); }

void Node::must_be(std::string_view wanted) const {
  fail(fmt::format("is {}, but must be {}.", describe(*value_), wanted));
}

Node Node::child(Value& value, std::string_view member) const {
  Node node(value, key_.empty() ? std::string(member) : fmt::format("{}.{}", key_, member));
  node.name_ = member;
  return node;
}

void InputFiles::add(const std::filesystem::path& file) {
  const auto same = [&file](const std::filesystem::path& known) { return known.native() == file.native(); };
  if (std::none_of(paths_.begin(), paths_.end(), same)) paths_.push_back(file);
}

std::filesystem::path InputFiles::add(const Node& node) {
  std::filesystem::path file = node.path();
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::canonical(file, error);
  if (error) node.fail(fmt::format("cannot read \"{}\": {}.", file.string(), error.message()));
  node.value().data = absolute.string();
  add(file);
  return file;
}

}  // namespace neutral::io
