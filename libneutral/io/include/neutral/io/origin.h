#pragma once

// Where a piece of input came from, and the error that names that place.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace neutral::io {

/// A file, or the command line.
struct Document {
  std::string name;
  std::filesystem::path folder;  ///< what the paths in it are relative to
};

struct Origin {
  std::shared_ptr<const Document> document{};
  std::int64_t line = 0;   ///< 0 where there is none
  std::string spelling{};  ///< what the user called the value, where that is not its key in a TOML deck

  [[nodiscard]] Origin at(std::int64_t other_line, std::string other_spelling = {}) const {
    return {document, other_line, std::move(other_spelling)};
  }
};

Origin file_origin(const std::filesystem::path& file);
/// The origin of what was given with an option such as "--output".
Origin option_origin(std::string option);

/// "FILE:LINE: KEY: REASON"
std::string placed_message(const Origin& origin, std::string_view key, std::string_view reason);

/// Input that is refused, with such a message. A program exits with status 2 on it.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  BadInput(const Origin& origin, std::string_view key, std::string_view reason);
};

}  // namespace neutral::io
