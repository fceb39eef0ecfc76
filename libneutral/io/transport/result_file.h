#pragma once

#include <memory>

#include "neutral/io/deck.h"
#include "neutral/io/mesh_file.h"

namespace neutral::io {

/// Where a deck's result goes; empty for none.
std::filesystem::path output_path(const Deck& deck);

/// The HDF5 result and its XDMF file, unless the deck's output is "none". Older ones stay as they are until finish().
/// The first rank writes them, and all calls that are not const are collective.
class ResultFile {
 public:
  /// Throws BadInput if the deck's output cannot be written.
  explicit ResultFile(const Deck& deck);

  /// Whether it holds each step's tallies.
  [[nodiscard]] bool keeps_steps() const { return wanted_ && deck_.each_step; }
  /// The steps that it holds, up to the last. There are none until one is added.
  [[nodiscard]] std::int64_t steps_kept() const { return steps_kept_; }
  void add_step(const Solver& solver);
  /// Takes the `count` steps that end with `last` from the group /steps of another file.
  void add_steps(const std::filesystem::path& file, std::int64_t count, std::int64_t last);
  /// Only on the first rank.
  void copy_steps(Hdf5Writer& to) const;

  /// Returns the names of the files. The `notes` stand as comments in the deck that it holds.
  std::vector<std::filesystem::path> finish(const Solver& solver, const std::vector<std::string>& notes);

 private:
  [[nodiscard]] Hdf5Writer* writer() const { return file_ ? &file_->hdf5() : nullptr; }

  const Deck& deck_;
  bool wanted_;
  std::unique_ptr<MeshFile> file_;
  std::int64_t steps_kept_ = 0;
};

}  // namespace neutral::io
