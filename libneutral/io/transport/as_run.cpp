// A deck written out again.

#include "neutral/io/deck.h"

namespace neutral::io {
namespace {

using Role = RunOption::Role;

/// Defaults that pick the histories are written out, so that they hold even if a later version changes them.
Value settled_tree(const Deck& deck) {
  Value tree = deck.tree;
  Value& run = *tree.find("run");
  const RunSettings settled{deck.plan.options};
  for (const RunOption& option : run_options()) {
    if (option.role == Role::output) run.erase(option.name);
    if (option.role != Role::sampling) continue;
    Value value = option.get(settled);
    if (!std::holds_alternative<std::monostate>(value.data)) run.put(option.name, std::move(value));
  }
  return tree;
}

}  // namespace

std::string deck_as_run(const Deck& deck) { return to_toml(settled_tree(deck)); }

std::string histories_key(const Deck& deck) {
  Value tree = settled_tree(deck);
  tree.erase("tallies");
  for (const RunOption& option : run_options()) {
    if (option.role == Role::speed) tree.find("run")->erase(option.name);
  }
  return to_toml(tree);
}

}  // namespace neutral::io
