#pragma once

#include "arguments.h"

namespace neutral::cli {

/// Carries out the command. It throws if that fails.
void execute(const Arguments& arguments);

}  // namespace neutral::cli
