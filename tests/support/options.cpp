#include "support/options.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <sstream>

namespace neutral::test {
namespace {

std::string setting(const char* variable, const char* otherwise) {
  const char* value = std::getenv(variable);
  return value ? value : otherwise;
}

std::string device_under_test() { return setting("NEUTRAL_TEST_DEVICE", "cpu"); }

}  // namespace

Options test_options(std::int64_t particles, std::int64_t batches) {
  const std::uint64_t seed = std::stoull(setting("NEUTRAL_TEST_SEED", "1"));
  return {.particles = particles, .batches = batches, .seed = seed, .device = device_under_test()};
}

Options uncontrolled(Options options) {
  options.census_particles = 0;
  return options;
}

Options reference_options(const Options& options) {
  return {.physics = options.physics,
          .particles = options.particles,
          .batches = options.batches,
          .seed = options.seed,
          .rng = options.rng,
          .capture = options.capture,
          .census_particles = options.census_particles,
          .energy_floor = options.energy_floor,
          .max_events = options.max_events,
          .tracker = "histories",
          .lookup = "binary",
          .layout = Layout::aos,
          .tally = TallyMode::atomic,
          .threads = 1};
}

bool testing_cpu() { return device_under_test() == "cpu"; }

std::string describe(const Options& options) {
  std::ostringstream text;
  text << name(options.physics) << ", " << options.particles << " particles in " << options.batches << " batches, "
       << options.tracker << ", lookup " << options.lookup << ", " << name(options.schedule);
  const auto add_choice = [&](const auto& choice) {
    if (choice) text << ", " << name(*choice);
  };
  add_choice(options.layout);
  add_choice(options.tally);
  add_choice(options.rng);
  add_choice(options.capture);
  add_choice(options.simd);
  if (options.lane_width) text << ", lane width " << *options.lane_width;
  if (options.block_size) text << ", block size " << *options.block_size;
  if (options.threads) text << ", " << *options.threads << " threads";
  return text.str();
}

void for_each_tracker(Options options, const Check& check) {
  for (const std::string& tracker : offer().trackers) {
    options.tracker = tracker;
    SCOPED_TRACE(describe(options));
    check(options);
  }
}

void for_each_capture(Options options, const Check& check) {
  for (const Capture capture : {Capture::analog, Capture::implicit}) {
    options.capture = capture;
    SCOPED_TRACE(describe(options));
    check(options);
  }
}

}  // namespace neutral::test
