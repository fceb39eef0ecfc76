#pragma once

#include "bank/census.h"
#include "physics/model.h"

namespace neutral::core {

/// Makes births of boxes outside any tracker, so that they can be sent to the ranks that hold their cells. Defined once
/// for each instruction set.
template <Simd Target>
void bear(const Model& model, const Births& births, Migrant* to);

}  // namespace neutral::core
