// The syntax of the mini-apps' .params files. What the entries mean is up to each package.

#include <fmt/format.h>

#include <map>

#include "lines.h"
#include "neutral/io/memory.h"
#include "neutral/io/text.h"
#include "neutral/io/value.h"

namespace neutral::io {
namespace {

/// The words of a line, with each = as a word of its own. A comma may follow a word, as in a Fortran namelist.
std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::string_view piece : split(line, " \t\f\v")) {
    if (piece.ends_with(',')) piece.remove_suffix(1);
    while (!piece.empty()) {
      const std::size_t length = piece.front() == '=' ? 1 : std::min(piece.find('='), piece.size());
      words.push_back(piece.substr(0, length));
      piece.remove_prefix(length);
    }
  }
  return words;
}

Value read_number(std::string_view word, const Origin& origin) {
  if (const std::optional<double> number = parse_number(word)) return placed(*number, origin);
  const bool comma = word.find(',') != std::string_view::npos;
  throw BadInput(origin, {},
                 fmt::format("is {}, but must be a number{}.", excerpt(word), comma ? ", with no comma in it" : ""));
}

Value read_entry(const std::vector<std::string_view>& words, const Origin& origin) {
  if (words.size() == 2 || (words.size() == 3 && words[1] == "=")) return read_number(words.back(), origin);
  const auto malformed = [&origin] {
    return BadInput(origin, {}, "must be followed by one number, or by key=number pairs. A comment starts with #.");
  };
  constexpr std::size_t most_pairs = 64;
  if (words.size() == 1 || words.size() % 3 != 1 || words.size() / 3 > most_pairs) throw malformed();
  Value entry = placed(Value::Members{}, origin);
  for (std::size_t n = 1; n < words.size(); n += 3) {
    if (words[n + 1] != "=") throw malformed();
    const std::string name = lower_case(words[n]);
    const Origin pair = origin.at(origin.line, fmt::format("{}.{}", origin.spelling, name));
    if (entry.find(name) != nullptr) throw BadInput(pair, {}, "is given twice.");
    entry.put(name, read_number(words[n + 2], pair));
  }
  return entry;
}

}  // namespace

Value read_params(const std::filesystem::path& file) {
  Lines lines(file, max_deck_bytes);
  const Origin origin = lines.origin();
  require_memory(bytes_per_value * static_cast<double>(lines.count('\n') + lines.count('=')), origin, {},
                 "Use a smaller deck.");
  Value::Members entries;
  std::map<std::string, std::int64_t> first_lines;
  while (lines.next()) {
    const std::vector<std::string_view> words = words_of(lines.content());
    if (words.empty()) continue;
    const std::string name = lower_case(words.front());
    const Origin here = origin.at(lines.origin().line, name);
    if (const auto [first, fresh] = first_lines.emplace(name, lines.origin().line); !fresh) {
      throw BadInput(here, {}, fmt::format("is given twice: also on line {}.", first->second));
    }
    entries.push_back({name, read_entry(words, here)});
  }
  return placed(std::move(entries), origin);
}

}  // namespace neutral::io
