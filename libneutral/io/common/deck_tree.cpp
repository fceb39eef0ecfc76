#include "neutral/io/deck_tree.h"

#include <algorithm>

namespace neutral::io {

std::string deck_key(std::string_view key, const Names& options) {
  std::string name(key.substr(key.starts_with("run.") ? 4 : 0));
  std::replace(name.begin(), name.end(), '-', '_');
  return std::find(options.begin(), options.end(), name) != options.end() ? "run." + name : std::string(key);
}

std::string option_flag(std::string_view option) {
  std::string text = "--" + std::string(option);
  std::replace(text.begin(), text.end(), '_', '-');
  return text;
}

Override option_override(std::string_view option, std::string_view values, const std::string& text) {
  const Origin origin = option_origin(option_flag(option));
  return {"run." + std::string(option), values == "FILE" ? placed(text, origin) : parse_typed_value(text, origin, {}),
          text};
}

void apply_overrides(Value& tree, const std::vector<Override>& overrides, const Names& options, const Names& sections) {
  // Made here, the table belongs to the deck, so that the command line is not blamed for a default.
  if (tree.find("run") == nullptr) tree.put("run", placed(Value::Members{}, tree.origin));
  for (const Override& change : overrides) {
    const std::string key = deck_key(change.key, options);
    if (key.find('.') == std::string::npos) {
      // A misspelt word may have been meant as an option.
      Names names = options;
      names.insert(names.end(), sections.begin(), sections.end());
      Value alone = Value::Members{{key, change.value}};
      Node(alone).allow(names);
    }
    assign(tree, key, change.value);
  }
}

}  // namespace neutral::io
