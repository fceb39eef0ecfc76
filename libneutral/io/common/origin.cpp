#include "neutral/io/origin.h"

namespace neutral::io {
namespace {

std::string message(const Origin& origin, std::string_view key, std::string_view reason) {
  std::string text;
  if (origin.document) {
    text = origin.document->name;
    if (origin.line > 0) text += ':' + std::to_string(origin.line);
    text += ": ";
  }
  if (!origin.spelling.empty()) key = origin.spelling;
  if (!key.empty()) text.append(key).append(": ");
  return text.append(reason);
}

}  // namespace

Origin file_origin(const std::filesystem::path& file) {
  return {std::make_shared<Document>(Document{file.string(), file.parent_path()})};
}

Origin option_origin(std::string option) {
  return {std::make_shared<Document>(Document{"command line", {}}), 0, std::move(option)};
}

BadInput::BadInput(const Origin& origin, std::string_view key, std::string_view reason)
    : std::runtime_error(message(origin, key, reason)) {}

}  // namespace neutral::io
