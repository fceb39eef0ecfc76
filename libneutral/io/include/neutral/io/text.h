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
inline constexpr std::string_view no_break_space = "\u00A0";

/// A whole text file, without its byte-order mark, and with LF in place of CR LF and CR. Throws BadInput.
std::string read_text(const std::filesystem::path& file, std::int64_t max_bytes);

/// The non-empty pieces between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// Without blanks and line ends at either end.
std::string_view trim(std::string_view text);
/// Has each `from` replaced by `to`, which must be no longer.
std::string shortened(std::string text, std::string_view from, std::string_view to);
std::string lower_case(std::string_view text);
/// "a, b or c", where `last` is "or".
std::string join(const std::vector<std::string_view>& words, std::string_view last);
/// Cut short if it is long, and with control characters spelt out.
std::string printable(std::string_view text);
/// The same, in quotes.
std::string excerpt(std::string_view text);

/// All of `text` as a number, in C's form or in Fortran's (1.0D+04).
std::optional<double> parse_number(std::string_view text);

/// " Did you mean NAME?" if one of `names` is a likely spelling of `word`, and otherwise nothing.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& names);

/// "1.5 GB"
std::string format_bytes(double bytes);

}  // namespace neutral::io
