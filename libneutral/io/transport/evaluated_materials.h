#pragma once

#include <optional>
#include <set>

#include "neutral/io/deck.h"
#include "neutral/io/nuclear_library.h"

namespace neutral::io {

/// Reads a deck's materials of evaluated data. It opens the library for the first that a region uses.
class EvaluatedReader {
 public:
  EvaluatedReader(const Node& root, Deck& deck) : root_(root), deck_(deck) {}

  /// Unless the deck is hosted, a material that no region uses is only checked for its form, and stands in the problem
  /// as an empty one.
  decltype(Material::makeup) read(const Node& material);

 private:
  [[nodiscard]] bool is_used(const std::string& name);
  NuclearLibrary& library(const Node& material);

  const Node& root_;
  Deck& deck_;
  std::optional<NuclearLibrary> library_;
  std::size_t files_noted_ = 0;
  std::optional<std::set<std::string>> used_;
};

}  // namespace neutral::io
