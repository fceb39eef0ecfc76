#pragma once

// The pieces that every program's summary is made of.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "neutral/io/time_steps.h"

namespace neutral::io {

/// "Problem   TEXT", and the end of the line.
std::string summary_line(std::string_view label, std::string_view text);
/// "1 step", "2 steps"
std::string counted(std::size_t count, std::string_view noun);
/// A value, with no quotes around text.
std::string plain_text(const Node& node);
/// "physics standard, particles 1000, ...", for those of `names` that are set.
std::string options_text(Value config, const Names& names);
/// "100 x 80 cells"
std::string cells_text(const Mesh& mesh);
/// "10 steps to 1e-06 s"
std::string steps_text(const TimeSteps& time);

Value paths_tree(const std::vector<std::filesystem::path>& paths);
/// A line for each file, such as "Read     data/csp.toml".
std::string paths_text(std::string_view label, const std::vector<std::filesystem::path>& paths);

}  // namespace neutral::io
