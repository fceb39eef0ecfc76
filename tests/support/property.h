#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <functional>

namespace neutral::test {

/// RapidCheck takes its seed and count from RC_PARAMS, or else from the clock. This fixes both unless that is set.
inline void check_property(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=150", 0);
  EXPECT_TRUE(rc::check(property));
}

/// At any size of test case: the small ones come from shrinking.
inline int pick(int from, int to) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(from, to + 1)); }

}  // namespace neutral::test
