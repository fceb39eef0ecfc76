#pragma once

#include <string>
#include <vector>

#include "neutral/options.h"

namespace neutral::core {

std::vector<std::string> tracker_names();

/// The schedule that settled options name: one of the four of Martineau's thesis, or a plug-in's.
Tracker make_tracker(const Options& settled);

}  // namespace neutral::core
