#pragma once

#include <string>

#include "neutral/nuclide.h"

namespace neutral::core::evaluated {

/// Throws InputError, with `key`, the nuclide's name and the place in it, for data that kernels could not use.
void validate(const std::string& key, const Nuclide& nuclide);

/// Checks the parts and their nuclides.
void validate(const std::string& key, const Evaluated& material);

}  // namespace neutral::core::evaluated
