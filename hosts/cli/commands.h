#pragma once

#include <memory>

#include "neutral/communicator.h"

namespace neutral::cli {

/// Carries out a command line, on all ranks of `world` or, with none, in this process. It throws on all if that fails.
void execute(int argc, const char* const* argv, const std::shared_ptr<Communicator>& world);

}  // namespace neutral::cli
