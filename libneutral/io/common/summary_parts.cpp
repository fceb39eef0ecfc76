#include "neutral/io/summary_parts.h"

#include <fmt/format.h>

namespace neutral::io {

std::string summary_line(std::string_view label, std::string_view text) {
  return fmt::format("{:<10}{}\n", label, text);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string plain_text(const Node& node) { return node.is_text() ? node.text() : describe(node.value()); }

std::string options_text(Value config, const Names& names) {
  std::string text;
  for (const std::string_view name : names) {
    const Node node = Node(config).at(name);
    if (std::holds_alternative<std::monostate>(node.value().data)) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, plain_text(node));
  }
  return text;
}

std::string cells_text(const Mesh& mesh) {
  const auto shape = mesh.shape();
  return fmt::format("{} x {}{} cells", shape[0], shape[1],
                     mesh.dimensions() == 3 ? fmt::format(" x {}", shape[2]) : "");
}

std::string steps_text(const TimeSteps& time) {
  return fmt::format("{} to {:g} s", counted(time.count(), "step"), time.edges.back());
}

Value paths_tree(const std::vector<std::filesystem::path>& paths) {
  Value::Array names;
  for (const std::filesystem::path& path : paths) names.emplace_back(path.string());
  return names;
}

std::string paths_text(std::string_view label, const std::vector<std::filesystem::path>& paths) {
  std::string text;
  for (const std::filesystem::path& path : paths) text += summary_line(text.empty() ? label : "", path.string());
  return text;
}

}  // namespace neutral::io
