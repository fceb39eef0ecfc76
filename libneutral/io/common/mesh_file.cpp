#include "neutral/io/mesh_file.h"

#include "neutral/io/geometry.h"

namespace neutral::io {

std::filesystem::path Output::path(const std::filesystem::path& deck) const {
  return given.value_or(deck.filename().replace_extension(".h5"));
}

Output read_output(const Node& node) {
  return {node.is("none") ? std::filesystem::path() : node.path(), node.origin()};
}

MeshFile::MeshFile(const Output& output, const std::filesystem::path& deck, const InputFiles& inputs, const Mesh& mesh)
    : mesh_(mesh),
      path_(output.path(deck)),
      staged_hdf5_(path_, inputs.paths(), output.origin, "run.output"),
      staged_xdmf_(xdmf_path(path_), inputs.paths(), output.origin, "run.output"),
      hdf5_(staged_hdf5_, path_.string()) {}

std::vector<std::filesystem::path> MeshFile::finish(const std::string& deck_text, const std::string& units,
                                                    std::span<const double> time_edges,
                                                    const std::vector<XdmfField>& throughout) {
  constexpr std::int64_t format_version = 1;
  hdf5_.set_attribute("/", "format_version", format_version);
  hdf5_.set_attribute("/", "units", units);
  hdf5_.write("/deck", deck_text);
  hdf5_.set_attribute("/deck", "units", units);
  for (int axis = 0; axis < mesh_.dimensions(); ++axis) {
    hdf5_.write(std::string("/mesh/") + "xyz"[axis], mesh_.edges(axis), {std::ssize(mesh_.edges(axis))}, "m");
  }
  hdf5_.write("/time/edges", time_edges, {std::ssize(time_edges)}, "s");
  hdf5_.close();

  // Viewers want one series with the same fields throughout.
  if (frames_.empty()) frames_.emplace_back();
  for (XdmfFrame& frame : frames_) frame.fields.insert(frame.fields.begin(), throughout.begin(), throughout.end());
  staged_xdmf_.write(xdmf_text(path_, extents_of(mesh_), frames_));
  StagedFile::commit({&staged_hdf5_, &staged_xdmf_});
  return {path_, xdmf_path(path_)};
}

}  // namespace neutral::io
