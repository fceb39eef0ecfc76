#pragma once

#include "neutral/io/deck.h"
#include "neutral/io/mesh_file.h"

namespace neutral::io {

/// Where a deck's result goes; empty for none.
std::filesystem::path output_path(const Deck& deck);

/// The HDF5 result and its XDMF file. Older ones stay as they are until finish().
class ResultFile {
 public:
  /// Throws BadInput if the deck's output cannot be written.
  explicit ResultFile(const Deck& deck);

  /// Writes the last step's tallies, if the deck asks for each step's.
  void add_step(const Solver& solver);
  /// Returns the names of the files.
  std::vector<std::filesystem::path> finish(const Solver& solver);

 private:
  const Deck& deck_;
  MeshFile file_;
};

}  // namespace neutral::io
