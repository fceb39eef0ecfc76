#pragma once

// The densities and the shapes of sources that a deck leaves in HDF5 files.

#include <cstdint>
#include <string>
#include <vector>

#include "neutral/io/deck.h"

namespace neutral::io {

/// For a { file, dataset }. All that name one dataset share one copy of it.
CellFile& add_cell_file(const Node& node, Deck& deck);

/// Of the values that one key of a deck names. It does not depend on how ranks share them.
struct CellDigest {
  std::string key;
  std::uint64_t hash;
};

/// As make_solver(deck). It also lists the digests, in an order that does not depend on the files' names.
Solver make_solver(const Deck& deck, std::vector<CellDigest>& digests);

}  // namespace neutral::io
