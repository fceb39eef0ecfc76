#pragma once

// The XML file through which ParaView and VisIt read cell values from a result file.

#include <filesystem>
#include <string>
#include <vector>

#include "neutral/io/hdf5.h"

namespace neutral::io {

struct XdmfField {
  std::string name;
  std::string dataset;
};

struct XdmfFrame {
  double time = 0.0;
  std::vector<XdmfField> fields;
};

/// Where the XDMF file of an HDF5 file goes.
std::filesystem::path xdmf_path(const std::filesystem::path& hdf5_file);

/// Describes a rectilinear mesh of `cells`, whose edges are /mesh/x, /mesh/y and in 3D /mesh/z of `hdf5_file`.
/// Several frames make a series in time.
std::string xdmf_text(const std::filesystem::path& hdf5_file, const Extents& cells,
                      const std::vector<XdmfFrame>& frames);

}  // namespace neutral::io
