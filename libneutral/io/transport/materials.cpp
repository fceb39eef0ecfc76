// [materials], with their tables.

#include <algorithm>

#include "evaluated_materials.h"
#include "neutral/io/text.h"
#include "sections.h"
#include "table_reader.h"

namespace neutral::io {
namespace {

CrossSection read_cross_section(const std::optional<Node>& node, TableReader& tables) {
  if (!node) return 0.0;
  if (node->is_list()) node->must_be("a number in barns, the name of a file, or { energy = [...], barns = [...] }");
  if (node->is_table() || (node->is_text() && !parse_number(node->text()))) return tables.read(*node);
  return node->number();
}

std::vector<Table*> tables_of(Problem& problem) {
  std::vector<Table*> tables;
  for (Material& material : problem.materials) {
    auto* mixture = std::get_if<Mixture>(&material.makeup);
    if (mixture == nullptr) continue;
    for (Component& component : *mixture) {
      for (Table* table : {std::get_if<Table>(&component.scatter), std::get_if<Table>(&component.capture)}) {
        if (table != nullptr) tables.push_back(table);
      }
    }
  }
  return tables;
}

Component read_component(const Node& node, TableReader& tables) {
  return {node.number_or("atoms", Component{}.atoms), node.at("mass_ratio").number(),
          read_cross_section(node.find("scatter"), tables), read_cross_section(node.find("capture"), tables)};
}

decltype(Material::makeup) read_makeup(const Node& node, TableReader& tables, EvaluatedReader& evaluated) {
  const Names own_keys{"mass_ratio", "scatter", "capture", "components", "one_speed"};
  const Names evaluated_keys{"nuclides", "elements", "enrichment", "fractions", "temperature"};
  Names keys = own_keys;
  keys.insert(keys.end(), evaluated_keys.begin(), evaluated_keys.end());
  keys.emplace_back("mixes");
  node.allow(keys);
  node.exclude(own_keys, evaluated_keys);
  if (std::ranges::any_of(evaluated_keys, [&](std::string_view key) { return node.find(key).has_value(); })) {
    return evaluated.read(node);
  }
  node.exclude({"one_speed", "components"}, {"mass_ratio", "scatter", "capture"});
  node.exclude({"one_speed"}, {"components"});
  if (const auto one_speed = node.find("one_speed")) {
    one_speed->allow({"scatter", "absorb"});
    return OneSpeed{one_speed->number_or("scatter", 0.0), one_speed->number_or("absorb", 0.0)};
  }
  Mixture mixture;
  if (const auto components = node.find("components")) {
    for (const Node& component : components->items()) {
      component.allow({"atoms", "mass_ratio", "scatter", "capture"});
      mixture.push_back(read_component(component, tables));
    }
  } else {
    mixture.push_back(read_component(node, tables));
  }
  return mixture;
}

}  // namespace

void read_materials(const Node& root, Deck& deck) {
  TableReader tables(deck.files, TableOf::barns);
  EvaluatedReader evaluated(root, deck);
  if (const auto materials = root.find("materials")) {
    for (const Node& node : materials->members()) {
      const std::optional<Node> mixes = node.find("mixes");
      deck.problem.materials.push_back({node.name(), read_makeup(node, tables, evaluated), mixes && mixes->boolean()});
    }
  }
}

void resample_tables(const Node& table_points, Problem& problem) {
  const std::vector<Table*> tables = tables_of(problem);
  if (tables.empty()) table_points.fail("has no effect, since no material has a table.");
  allow_points(table_points, table_points.count() * std::ssize(tables));
  for (Table* table : tables) *table = resample(*table, table_points.count());
}

double table_bytes(Problem& problem) {
  double points = 0.0;
  for (const Table* table : tables_of(problem)) points += static_cast<double>(table->barns.size());
  return points * 2 * sizeof(double);
}

}  // namespace neutral::io
