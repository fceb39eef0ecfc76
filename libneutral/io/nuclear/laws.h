#pragma once

// The functions and distributions of OpenMC's nuclear data format, version 3. Faults are thrown as h5::Failure.
// Only what is needed to read safely is checked here; the solver validates the values.

#include "../common/hdf5_object.h"
#include "neutral/nuclide.h"

namespace neutral::io {

nuclear::Function read_function(const h5::Object& dataset);
/// Of an uncorrelated distribution, which need not have any.
nuclear::Angles read_angles(const h5::Object& distribution);
nuclear::Product read_product(const h5::Object& product);

}  // namespace neutral::io
