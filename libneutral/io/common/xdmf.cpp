#include "neutral/io/xdmf.h"

#include <fmt/format.h>

#include <cctype>
#include <pugixml.hpp>
#include <sstream>

namespace neutral::io {
namespace {

/// Readers split FILE:DATASET at colons, and strip what they take for blanks, accented letters included, from its
/// start.
std::string file_reference(const std::string& name) {
  if (name.find(':') != std::string::npos) return "FILE:" + name;
  return std::isalnum(static_cast<unsigned char>(name.front())) != 0 ? name : "./" + name;
}

std::string dimensions(const Extents& extents, std::int64_t more) {
  std::string text;
  for (const std::int64_t extent : extents) text += fmt::format("{}{}", text.empty() ? "" : " ", extent + more);
  return text;
}

void add_data(pugi::xml_node parent, const std::string& shape, const std::string& location) {
  pugi::xml_node item = parent.append_child("DataItem");
  item.append_attribute("Dimensions") = shape.c_str();
  item.append_attribute("NumberType") = "Float";
  item.append_attribute("Precision") = "8";
  item.append_attribute("Format") = "HDF";
  item.text() = location.c_str();
}

void add_grid(pugi::xml_node parent, const std::string& file, const Extents& cells, const XdmfFrame& frame,
              bool timed) {
  pugi::xml_node grid = parent.append_child("Grid");
  grid.append_attribute("Name") = "mesh";
  grid.append_attribute("GridType") = "Uniform";
  if (timed) grid.append_child("Time").append_attribute("Value") = fmt::format("{}", frame.time).c_str();

  const bool solid = cells.size() == 3;
  pugi::xml_node topology = grid.append_child("Topology");
  topology.append_attribute("TopologyType") = solid ? "3DRectMesh" : "2DRectMesh";
  topology.append_attribute("Dimensions") = dimensions(cells, 1).c_str();
  pugi::xml_node geometry = grid.append_child("Geometry");
  geometry.append_attribute("GeometryType") = solid ? "VXVYVZ" : "VXVY";
  for (std::size_t axis = 0; axis < cells.size(); ++axis) {
    add_data(geometry, dimensions({cells[cells.size() - 1 - axis]}, 1), fmt::format("{}:/mesh/{}", file, "xyz"[axis]));
  }

  for (const XdmfField& field : frame.fields) {
    pugi::xml_node attribute = grid.append_child("Attribute");
    attribute.append_attribute("Name") = field.name.c_str();
    attribute.append_attribute("AttributeType") = "Scalar";
    attribute.append_attribute("Center") = "Cell";
    add_data(attribute, dimensions(cells, 0), file + ':' + field.dataset);
  }
}

}  // namespace

std::filesystem::path xdmf_path(const std::filesystem::path& hdf5_file) {
  // Only a known ending is replaced: "run.1" and "run.2" must not share a file.
  std::filesystem::path path = hdf5_file;
  return path.extension() == ".h5" ? path.replace_extension(".xdmf") : path += ".xdmf";
}

std::string xdmf_text(const std::filesystem::path& hdf5_file, const Extents& cells,
                      const std::vector<XdmfFrame>& frames) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("Xdmf");
  root.append_attribute("Version") = "2.0";
  pugi::xml_node parent = root.append_child("Domain");
  const bool series = frames.size() > 1;
  if (series) {
    parent = parent.append_child("Grid");
    parent.append_attribute("Name") = "steps";
    parent.append_attribute("GridType") = "Collection";
    parent.append_attribute("CollectionType") = "Temporal";
  }
  const std::string file = file_reference(hdf5_file.filename().string());
  for (const XdmfFrame& frame : frames) add_grid(parent, file, cells, frame, series);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace neutral::io
