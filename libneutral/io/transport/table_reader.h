#pragma once

#include <map>

#include "neutral/io/deck.h"

namespace neutral::io {

/// What a deck calls the mini-app's own table.
inline constexpr std::string_view builtin_table = "miniapp";

/// Refuses tables that have more `points` in all than the limit, or than memory holds.
void allow_points(const Node& blamed, std::int64_t points);

/// Reads a deck's tables of one kind: each file once, however many name it.
class TableReader {
 public:
  TableReader(InputFiles& files, TableOf kind) : files_(files), kind_(kind) {}

  /// `node` names a file, or holds the columns itself.
  Table read(const Node& node);

 private:
  const Table& named(const Node& node);
  void count(const Node& node, const Table& table);

  InputFiles& files_;
  TableOf kind_;
  std::map<std::string, Table> tables_;
  std::int64_t points_ = 0;
};

}  // namespace neutral::io
