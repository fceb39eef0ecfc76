#pragma once

// What every program's result has: an HDF5 file with the mesh, the times, the deck and values by cell, and its XDMF
// file.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neutral/io/xdmf.h"
#include "neutral/mesh.h"

namespace neutral::io {

/// The option `output`.
struct Output {
  std::optional<std::filesystem::path> given{};  ///< an empty path is "none"
  Origin origin{};

  /// Where the result of a deck goes; empty for none.
  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& deck) const;
};

inline constexpr std::string_view output_help =
    "The HDF5 result, or \"none\" (default: the deck's name with .h5, in the current folder)";
Output read_output(const Node& node);

/// Older files stay as they are until finish().
class MeshFile {
 public:
  /// Throws BadInput if the output cannot be written, or is one of the `inputs`. `mesh` must outlive the file.
  MeshFile(const Output& output, const std::filesystem::path& deck, const InputFiles& inputs, const Mesh& mesh);

  [[nodiscard]] Hdf5Writer& hdf5() { return hdf5_; }
  /// Adds to the series in time that viewers show.
  void add_frame(XdmfFrame frame) { frames_.push_back(std::move(frame)); }
  /// Returns the names of the files. The fields of `throughout` stand in every frame, or make the only one.
  std::vector<std::filesystem::path> finish(const std::string& deck_text, const std::string& units,
                                            std::span<const double> time_edges,
                                            const std::vector<XdmfField>& throughout);

 private:
  const Mesh& mesh_;
  std::filesystem::path path_;
  StagedFile staged_hdf5_;
  StagedFile staged_xdmf_;
  Hdf5Writer hdf5_;
  std::vector<XdmfFrame> frames_;
};

}  // namespace neutral::io
