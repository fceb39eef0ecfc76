#pragma once

// One nuclide's file. Faults are thrown as BadInput, naming the file and the place in it.

#include <filesystem>
#include <map>
#include <string>

#include "neutral/nuclide.h"

namespace neutral::io {

/// In kelvin, by their labels, which are rounded.
std::map<std::string, double> read_temperatures(const std::filesystem::path& file, const std::string& name);

/// Leaves out other temperatures, and all products but neutrons.
Nuclide read_nuclide(const std::filesystem::path& file, const std::string& name, const std::string& label);

}  // namespace neutral::io
