#pragma once

// Small libraries in OpenMC's format.

#include <string>
#include <vector>

#include "neutral/nuclide.h"

namespace neutral::test {

/// Writes NAME.h5 for each name, and cross_sections.xml, into the current folder. Nuclides of one name are its
/// temperatures. Nine photon products come before the neutrons, whose names so sort out of order.
void write_library(const std::vector<Nuclide>& nuclides);

/// Damages a file.
void remove_object(const std::string& file, const std::string& object);
void replace_attribute(const std::string& file, const std::string& object, const char* name, const std::string& text);
void replace_attribute(const std::string& file, const std::string& object, const char* name,
                       const std::vector<double>& numbers);

}  // namespace neutral::test
