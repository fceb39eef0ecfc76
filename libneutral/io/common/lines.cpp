#include "lines.h"

#include <algorithm>

#include "neutral/io/text.h"

namespace neutral::io {

Lines::Lines(const std::filesystem::path& file, std::int64_t max_bytes)
    : origin_(file_origin(file)),
      text_(shortened(shortened(read_text(file, max_bytes), no_break_space, " "), "\u2212", "-")) {}

bool Lines::next() {
  constexpr std::size_t longest = 65'536;
  if (next_ >= text_.size()) return false;
  line_ = std::string_view(text_).substr(next_, text_.find('\n', next_) - next_);
  next_ += line_.size() + 1;
  ++origin_.line;
  if (line_.size() > longest) throw BadInput(origin_, {}, "is longer than the limit for a line, 64 KiB.");
  comment_ = std::min({line_.find('#'), line_.find('!'), line_.find("//")});
  return true;
}

std::int64_t Lines::count(char character) const { return std::count(text_.begin(), text_.end(), character); }

}  // namespace neutral::io
