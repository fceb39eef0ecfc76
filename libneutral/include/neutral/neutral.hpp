#pragma once

// All of the C++ interface.

#include "neutral/limits.h"
#include "neutral/names.h"
#include "neutral/solver.h"
