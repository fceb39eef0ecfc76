#pragma once

#include <string>
#include <vector>

namespace neutral::io {

/// One line of a CSV file. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_line(const std::vector<std::string>& fields);

}  // namespace neutral::io
