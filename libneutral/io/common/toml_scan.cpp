#include "toml_scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "neutral/io/memory.h"
#include "neutral/io/text.h"
#include "neutral/io/value.h"

namespace neutral::io {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Of the string that `text` starts with, with its quotes. One that is not closed ends where the parser will stop.
std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const std::string_view closing = text.substr(0, text.starts_with(std::string(3, quote)) ? 3 : 1);
  for (std::size_t at = closing.size(); at < text.size(); ++at) {
    if (text[at] == '\n' && closing.size() == 1) return at;
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text.substr(at).starts_with(closing)) {
      // A string of several lines may end in quotes of its own.
      return closing.size() == 1 ? at + 1 : std::min(text.find_first_not_of(quote, at), text.size());
    }
  }
  return text.size();
}

std::size_t word_length(std::string_view text) {
  constexpr std::string_view ends = " \t\r\n\"'#=,[]{}";
  std::size_t length = 0;
  while (length < text.size() && ends.find(text[length]) == none && !text.substr(length).starts_with(no_break_space)) {
    ++length;
  }
  return length;
}

/// TOML wants a digit on each side of the point, no leading zero, and an exponent with e.
std::string strict_number(std::string number) {
  const std::size_t first = number.find_first_not_of("+-");
  std::size_t end = first;
  while (number[end] == '0' && is_digit(number[end + 1])) ++end;
  number.erase(first, end - first);
  if (number[first] == '.') number.insert(first, 1, '0');
  if (const std::size_t point = number.find('.'); point != none && !is_digit(number[point + 1])) {
    number.insert(point + 1, 1, '0');
  }
  if (const std::size_t exponent = number.find_first_of("dD"); exponent != none) number[exponent] = 'e';
  return number;
}

/// It knows only as much of TOML as tells keys from values. It need be right only up to the first fault.
class Scanner {
 public:
  /// It gives advice on `faulty_line` alone.
  Scanner(std::string_view text, Origin origin, std::int64_t faulty_line)
      : origin_(std::move(origin)), faulty_line_(faulty_line) {
    for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) length = take(text);
    take_mark('\n');
  }

  std::string strict;
  double values = 0.0;
  std::string_view advice;

 private:
  /// Takes a token, and returns its length.
  std::size_t take(std::string_view text) {
    if (text.front() == '#') return std::min(text.find('\n'), text.size());
    if (text.starts_with(no_break_space)) {
      strict += ' ';
      return no_break_space.size();
    }
    const bool quoted = text.front() == '"' || text.front() == '\'';
    const std::string_view token = text.substr(0, quoted ? string_length(text) : word_length(text));
    if (token.empty()) {
      take_mark(text.front());
      strict += text.front();
    } else if (quoted) {
      take_string(token);
    } else if (in_key_) {
      take_key(token);
    } else {
      take_value(token);
    }
    return std::max<std::size_t>(token.size(), 1);
  }

  void take_string(std::string_view token) {
    advise(token.front() == '"' && token.find('\\') != none, " Write a path with /, or put it in 'single quotes'.");
    line_ += std::count(token.begin(), token.end(), '\n');
    strict += token;
  }

  void take_key(std::string_view word) {
    advise(!std::all_of(word.begin(), word.end(), is_ascii), R"( A name with accents needs quotes: "béton".)");
    const auto dots = std::count(word.begin(), word.end(), '.');
    values += static_cast<double>(dots);
    dots_ += dots;
    if (dots_ >= max_nesting) refuse(fmt::format("has a key of more than {} parts.", max_nesting));
    awaits_equals_ = !in_header_;
    strict += word;
  }

  void take_value(std::string_view word) {
    const bool number = parse_number(word).has_value();
    if (!number && word != "true" && word != "false") {
      advise(lower_case(word) == "true" || lower_case(word) == "false", " Write true or false in lower case.");
      advise(word.starts_with("“") || word.starts_with("‘"), " Use straight quotes.");
      advise(after_value_ || is_digit(word.front()), " A number has no units, sums or other words with it.");
      advise(true, " Text needs quotes.");
    }
    after_value_ = true;
    strict += number ? strict_number(std::string(word)) : word;
  }

  void take_mark(char mark) {
    if (mark == ' ' || mark == '\t' || mark == '\r') return;
    after_value_ = false;
    if (mark == '\n') {
      advise(open_.ends_with('{'), " A table in { } must stay on one line.");
      advise(awaits_equals_, " A line is key = value; the name of a deck in the mini-app's format ends in .params.");
      ++line_;
      in_header_ = false;
      in_key_ = open_.empty();
    } else if (mark == ']' || mark == '}') {
      if (!open_.empty()) open_.pop_back();
      in_key_ = false;
    } else if (mark == '[' && in_key_) {
      in_header_ = true;
    } else {
      if (mark == '[' || mark == '{') open_ += mark;
      if (open_.size() > max_nesting) refuse(fmt::format("has lists and tables more than {} deep.", max_nesting));
      in_key_ = mark != '=' && open_.ends_with('{');
    }
    if (mark != '\n' && mark != ']' && mark != '}') values += 1.0;
    awaits_equals_ = false;
    dots_ = 0;
  }

  void advise(bool applies, std::string_view text) {
    if (applies && line_ == faulty_line_ && advice.empty()) advice = text;
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw BadInput(origin_.line > 0 ? origin_.at(line_) : origin_, {}, reason);
  }

  Origin origin_;
  std::int64_t faulty_line_;
  std::int64_t line_ = 1;
  std::string open_;  ///< the brackets and braces around the place
  std::int64_t dots_ = 0;
  bool in_key_ = true;
  bool in_header_ = false;
  bool awaits_equals_ = false;
  bool after_value_ = false;
};

}  // namespace

std::string strict_toml(std::string_view text, const Origin& origin) {
  Scanner scanner(text, origin, 0);
  require_memory(bytes_per_value * scanner.values, origin.at(0), {}, "Use a smaller deck.");
  return std::move(scanner.strict);
}

std::string_view toml_advice(std::string_view text, std::int64_t line) { return Scanner(text, {}, line).advice; }

}  // namespace neutral::io
