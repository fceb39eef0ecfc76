#include "neutral/io/origin.h"

#include "neutral/io/text.h"

namespace neutral::io {
std::string placed_message(const Origin& origin, std::string_view key, std::string_view reason) {
  std::string text;
  if (origin.document) {
    text = origin.document->name;
    if (origin.line > 0) text += ':' + std::to_string(origin.line);
    text += ": ";
  }
  if (!origin.spelling.empty()) key = origin.spelling;
  if (!key.empty()) text.append(printable(key)).append(": ");
  return text.append(reason);
}

Origin file_origin(const std::filesystem::path& file) {
  return {std::make_shared<Document>(Document{file.string(), file.parent_path()})};
}

Origin option_origin(std::string option) {
  return {std::make_shared<Document>(Document{"command line", {}}), 0, std::move(option)};
}

BadInput::BadInput(const Origin& origin, std::string_view key, std::string_view reason)
    : std::runtime_error(placed_message(origin, key, reason)) {}

}  // namespace neutral::io
