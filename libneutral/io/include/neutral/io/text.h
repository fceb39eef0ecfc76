#pragma once

// Text as people save and type it.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace neutral::io {

inline constexpr std::int64_t max_deck_bytes = std::int64_t{64} << 20;

/// A whole text file, without its byte-order mark. Throws BadInput.
std::string read_text(const std::filesystem::path& file, std::int64_t max_bytes);

/// Walks over lines that end in LF, CR LF or CR, and drops comments, which start with # or //.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  std::optional<std::string_view> next();
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::int64_t number_ = 0;
};

/// The non-empty pieces between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// "a, b or c", where `last` is "or".
std::string join(const std::vector<std::string_view>& words, std::string_view last);
/// In quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

/// All of `text` as a number, in C's form or in Fortran's (1.0D+04).
std::optional<double> parse_number(std::string_view text);

/// " Did you mean NAME?" if one of `names` is a likely spelling of `word`, and otherwise nothing.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& names);

/// "1.5 GB"
std::string format_bytes(double bytes);

}  // namespace neutral::io
