// [materials], with their tables.

#include <fmt/core.h>

#include <map>

#include "neutral/io/memory.h"
#include "neutral/io/text.h"
#include "neutral/limits.h"
#include "sections.h"

namespace neutral::io {
namespace {

/// Reads each table once, however many materials name it, and counts all their points before they are allocated.
class TableReader {
 public:
  explicit TableReader(Deck& deck) : files_(deck.files), points_(deck.run.table_points) {
    if (points_) points_node_ = Node(deck.tree).at("run").at("table_points");
  }

  CrossSection read(const std::optional<Node>& node) {
    if (!node) return 0.0;
    if (node->is_table() || node->is_list()) node->must_be("a number in barns, or the name of a file");
    if (!node->is_text() || parse_number(node->text())) return node->number();

    const bool builtin = node->is(builtin_table);
    const std::filesystem::path file = builtin ? std::filesystem::path() : files_.add(*node);
    const auto [entry, fresh] = tables_.try_emplace(file.string());
    Table& table = entry->second;
    if (fresh) table = builtin ? miniapp_table() : read_table(file);
    count(points_node_ ? *points_node_ : *node, points_.value_or(std::ssize(table.barns)));
    if (fresh && points_) table = resampled(table, *node);
    return table;
  }

  void require_a_table_to_resample() const {
    if (points_node_ && tables_.empty()) points_node_->fail("has no effect, since no material has a table.");
  }

 private:
  void count(const Node& blamed, std::int64_t points) {
    total_ += points;
    if (total_ > limits::table_points) {
      blamed.fail(
          fmt::format("brings the tables to {} points in all, but the limit is {}.", total_, limits::table_points));
    }
    // Energy and barns, here and in the deck. Looking at the limits is not worth it for a few megabytes.
    constexpr double bytes_per_point = 4 * sizeof(double);
    if (total_ > 1'000'000)
      require_memory(total_ * bytes_per_point, blamed.origin(), blamed.key(), "Use fewer points.");
  }

  [[nodiscard]] Table resampled(const Table& table, const Node& node) const {
    try {
      return resample(table, *points_);
    } catch (const InputError& error) {
      node.fail(error.reason());
    }
  }

  InputFiles& files_;
  std::optional<std::int64_t> points_;
  std::optional<Node> points_node_;
  std::map<std::string, Table> tables_;
  std::int64_t total_ = 0;
};

Component read_component(const Node& node, TableReader& tables) {
  return {node.number_or("atoms", Component{}.atoms), node.at("mass_ratio").number(), tables.read(node.find("scatter")),
          tables.read(node.find("capture"))};
}

std::variant<Mixture, OneSpeed> read_makeup(const Node& node, TableReader& tables) {
  node.lacks({"nuclides", "elements", "enrichment", "temperature"},
             "evaluated nuclear data. Give mass_ratio, scatter and capture, or one_speed");
  node.allow({"mass_ratio", "scatter", "capture", "components", "one_speed"});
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
  TableReader tables(deck);
  if (const auto materials = root.find("materials")) {
    for (const Node& node : materials->members()) {
      deck.problem.materials.push_back({node.name(), read_makeup(node, tables)});
    }
  }
  tables.require_a_table_to_resample();
}

}  // namespace neutral::io
