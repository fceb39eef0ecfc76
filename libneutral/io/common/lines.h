#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "neutral/io/origin.h"

namespace neutral::io {

/// Walks over the lines of a file of numbers. Comments start with #, ! or //. No-break spaces and minus signs, as they
/// are pasted from a page, become plain ones. Faults are thrown as BadInput.
class Lines {
 public:
  Lines(const std::filesystem::path& file, std::int64_t max_bytes);

  /// Moves to the next line, if there is one.
  bool next();
  /// The line, up to its comment.
  [[nodiscard]] std::string_view content() const { return line_.substr(0, comment_); }
  [[nodiscard]] std::string_view whole() const { return line_; }
  [[nodiscard]] const Origin& origin() const { return origin_; }

  /// How often the file has this character.
  [[nodiscard]] std::int64_t count(char character) const;

 private:
  Origin origin_;
  std::string text_;
  std::size_t next_ = 0;
  std::string_view line_;
  std::size_t comment_ = 0;
};

}  // namespace neutral::io
