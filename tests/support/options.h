#pragma once

// Where every test gets its Options, so that NEUTRAL_TEST_DEVICE moves them all to another device, and
// NEUTRAL_TEST_SEED to other histories.

#include <cstdint>
#include <functional>
#include <string>

#include "neutral/neutral.hpp"

namespace neutral::test {

/// The defaults, on the device under test. With 100 batches, (mean - truth) / std_err is close to a normal variable.
Options test_options(std::int64_t particles, std::int64_t batches = 100);

/// The same without population control, so that the census holds just the particles that arrive.
Options uncontrolled(Options options);

/// The same histories, on the CPU by the plain tracker.
Options reference_options(const Options& options);

bool testing_cpu();

std::string describe(const Options& options);

using Check = std::function<void(const Options&)>;
void for_each_tracker(Options options, const Check& check);
void for_each_capture(Options options, const Check& check);

}  // namespace neutral::test
