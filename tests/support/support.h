#pragma once

// All that the tests share.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "support/history.h"
#include "support/options.h"
#include "support/outcome.h"
#include "support/problems.h"
#include "support/ray.h"
#include "support/statistics.h"
