#include "neutral/io/override.h"

#include <fmt/format.h>

#include <algorithm>

#include "neutral/io/text.h"

namespace neutral::io {
namespace {

struct Assignment {
  Origin origin;
  std::string key;
  std::string_view text;

  [[nodiscard]] Override with(std::string_view typed) const {
    if (trim(typed).empty()) throw BadInput(origin, key, "has an empty value.");
    return {key, parse_typed_value(typed, origin, key), std::string(trim(typed))};
  }
};

/// "sources.0.energy" for "sources[0].energy". A quoted name stays as it is.
std::string dotted(std::string_view key) {
  std::string plain;
  bool quoted = false;
  for (const char c : key) {
    quoted = quoted != (c == '"');
    if (quoted || c != ']') plain += !quoted && c == '[' ? '.' : c;
  }
  return plain;
}

Assignment split_assignment(std::string_view option, std::string_view form, std::string_view argument,
                            const std::filesystem::path& deck) {
  const Origin origin{
      std::make_shared<Document>(Document{fmt::format("command line ({})", option), deck.parent_path()})};
  const std::size_t equals = argument.find('=');
  const std::string key = dotted(trim(argument.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty() || key.ends_with('.') ||
      std::count(key.begin(), key.end(), '.') >= max_nesting) {
    throw BadInput(origin, {}, fmt::format("{} must have the form {}.", excerpt(argument), form));
  }
  return {origin, key, argument.substr(equals + 1)};
}

}  // namespace

Override parse_set(std::string_view argument, const std::filesystem::path& deck) {
  const Assignment assignment = split_assignment("--set", "KEY=VALUE", argument, deck);
  return assignment.with(assignment.text);
}

std::vector<Override> parse_vary(std::string_view argument, const std::filesystem::path& deck) {
  const Assignment assignment = split_assignment("--vary", "KEY=A,B,C", argument, deck);
  const std::string_view text = assignment.text;
  std::vector<Override> values;
  std::size_t begin = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t n = 0; n < text.size(); ++n) {
    const char c = text[n];
    if (quote != 0) {
      if (c == quote) quote = 0;
      if (c == '\\' && quote == '"') ++n;
    } else if ((c == '"' || c == '\'') && (depth > 0 || trim(text.substr(begin, n - begin)).empty())) {
      quote = c;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == ',' && depth == 0) {
      values.push_back(assignment.with(text.substr(begin, n - begin)));
      begin = n + 1;
    }
  }
  values.push_back(assignment.with(text.substr(begin)));
  return values;
}

}  // namespace neutral::io
