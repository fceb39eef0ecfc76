#include "neutral/io/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <numeric>
#include <utility>

#include "neutral/io/memory.h"

namespace neutral::io {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

struct CloseFile {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};

}  // namespace

std::string read_text(const std::filesystem::path& file, std::int64_t max_bytes) {
  const auto refusal = [&file](const std::string& reason) { return BadInput(file_origin(file), {}, reason); };
  const auto unreadable = [&] { return refusal("cannot be read: " + std::generic_category().message(errno) + '.'); };
  const std::unique_ptr<std::FILE, CloseFile> stream(std::fopen(file.c_str(), "rb"));
  if (!stream) throw unreadable();

  const auto allow = [&](std::uintmax_t bytes) {
    if (std::cmp_greater(bytes, max_bytes)) {
      throw refusal(fmt::format("is larger than the limit, {} MiB.", max_bytes >> 20));
    }
  };
  std::string text;
  // A pipe has no size.
  std::error_code sizeless;
  if (const std::uintmax_t bytes = std::filesystem::file_size(file, sizeless); !sizeless) {
    allow(bytes);
    require_memory(static_cast<double>(bytes), file_origin(file), {}, "Use a smaller file.");
    text.reserve(bytes);
  }
  std::array<char, 16384> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), stream.get())) {
    const std::string_view piece(buffer.data(), size);
    if (piece.find('\0') != std::string_view::npos) throw refusal("is binary or UTF-16, but must be text in UTF-8.");
    allow(text.size() + size);
    text += piece;
  }
  if (std::ferror(stream.get()) != 0) throw unreadable();
  if (constexpr std::string_view mark = "\uFEFF"; text.starts_with(mark)) text.erase(0, mark.size());
  return shortened(shortened(std::move(text), "\r\n", "\n"), "\r", "\n");
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    pieces.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string shortened(std::string text, std::string_view from, std::string_view to) {
  std::size_t kept = std::min(text.find(from), text.size());
  for (std::size_t at = kept; at < text.size();) {
    const std::size_t begin = at + from.size();
    at = std::min(text.find(from, begin), text.size());
    kept += to.copy(text.data() + kept, to.size());
    std::char_traits<char>::move(text.data() + kept, text.data() + begin, at - begin);
    kept += at - begin;
  }
  text.resize(kept);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string join(const std::vector<std::string_view>& words, std::string_view last) {
  std::string text;
  for (std::size_t n = 0; n < words.size(); ++n) {
    if (n > 0) text += n + 1 == words.size() && !last.empty() ? fmt::format(" {} ", last) : ", ";
    text += words[n];
  }
  return text;
}

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 120;
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool within_a_letter = (byte & 0xC0U) == 0x80U;
    if (shown.size() >= longest + (within_a_letter ? 3 : 0)) return shown + "...";
    if (byte >= ' ' && byte != 0x7F) {
      shown += c;
    } else {
      shown += c == '\t' ? "\\t" : c == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

std::string excerpt(std::string_view text) { return '"' + printable(text) + '"'; }

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string plain(text);
  for (char& c : plain) c = c == 'd' || c == 'D' ? 'e' : c;
  double number = 0.0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error != std::errc{} || end != plain.data() + plain.size()) return std::nullopt;
  return number;
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& names) {
  constexpr std::size_t longest = 64;
  constexpr std::size_t shortest_stem = 4;
  const std::string plain = lower_case(word.substr(0, longest));
  std::string_view best;
  std::size_t least = longest;
  for (const std::string_view name : names) {
    const std::size_t distance = edit_distance(plain, lower_case(name));
    const std::size_t shorter = std::min(plain.size(), name.size());
    const bool shares_stem = shorter >= shortest_stem && (name.starts_with(plain) || plain.starts_with(name));
    if (distance < least && (shares_stem || 5 * distance <= 2 * std::max(plain.size(), name.size()))) {
      least = distance;
      best = name;
    }
  }
  return best.empty() ? std::string() : fmt::format(" Did you mean \"{}\"?", best);
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (bytes /= 1e3; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1e3;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

}  // namespace neutral::io
