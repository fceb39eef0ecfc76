#include "table_reader.h"

#include <fmt/format.h>

#include <utility>

#include "neutral/io/memory.h"
#include "neutral/limits.h"

namespace neutral::io {

void allow_points(const Node& blamed, std::int64_t points) {
  if (points > limits::table_points) {
    blamed.fail(
        fmt::format("brings the tables to {} points in all, but the limit is {}.", points, limits::table_points));
  }
  // The solver's copy is at least as large as the deck's.
  require_memory(4.0 * sizeof(double) * static_cast<double>(points), blamed.origin(), blamed.key(),
                 "Use fewer points.");
}

Table TableReader::read(const Node& node) {
  if (!node.is_table()) {
    const Table& table = named(node);
    count(node, table);
    return table;
  }
  const char* const values = kind_ == TableOf::barns ? "barns" : "factor";
  node.allow({"energy", values});
  Table table{node.at("energy").numbers(), node.at(values).numbers()};
  count(node, table);
  return table;
}

const Table& TableReader::named(const Node& node) {
  const bool builtin = kind_ == TableOf::barns && node.is(builtin_table);
  const std::filesystem::path file = builtin ? std::filesystem::path() : files_.add(node);
  const auto [entry, fresh] = tables_.try_emplace(file.string());
  if (fresh) entry->second = builtin ? miniapp_table() : read_table(file, kind_);
  return entry->second;
}

void TableReader::count(const Node& node, const Table& table) {
  // Asking for the limit on memory takes longer than reading a small table.
  constexpr std::int64_t stride = 100'000;
  const std::int64_t before = std::exchange(points_, points_ + std::ssize(table.barns));
  if (points_ / stride > before / stride || points_ > limits::table_points) allow_points(node, points_);
}

}  // namespace neutral::io
