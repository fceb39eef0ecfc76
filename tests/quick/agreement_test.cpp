// Promise 2: no choice of algorithm changes the answer. The trackers and lookups of the shared library that
// NEUTRAL_TEST_PLUGIN names are held to it too.

#include <dlfcn.h>

#include <cstdlib>
#include <random>
#include <set>

#include "support/support.h"

namespace neutral::test {
namespace {

Plugins load_plugins() {
  Plugins plugins;
  const char* path = std::getenv("NEUTRAL_TEST_PLUGIN");
  if (!path || !testing_cpu()) return plugins;
  void* library = dlopen(path, RTLD_NOW);
  void* entry = library ? dlsym(library, "neutral_register") : nullptr;
  if (!entry) throw std::runtime_error(dlerror());
  reinterpret_cast<decltype(&neutral_register)>(entry)(plugins);
  EXPECT_FALSE(plugins.trackers.empty() && plugins.lookups.empty()) << path << " registers nothing";
  return plugins;
}

/// What is on offer, with the plug-ins' names added.
Offer offer_with(const Plugins& plugins) {
  Offer all = offer();
  for (const auto& entry : plugins.trackers) all.trackers.push_back(entry.first);
  for (const auto& entry : plugins.lookups) all.lookups.push_back(entry.first);
  return all;
}

struct Trial {
  Options options = test_options(1, 1);
  Shape shape{};
  Spacing spacing = Spacing::even;
};

void expect_settled_as_asked(const Options& settled, const Options& asked) {
  const auto kept = [&](auto member) { return !(asked.*member) || asked.*member == settled.*member; };
  EXPECT_TRUE(settled.tracker == asked.tracker && settled.lookup == asked.lookup && kept(&Options::layout) &&
              kept(&Options::lane_width) && kept(&Options::block_size) && kept(&Options::tally) &&
              kept(&Options::rng) && kept(&Options::capture) && kept(&Options::simd) && kept(&Options::threads))
      << "it runs as " << describe(settled);
}

void expect_agreement(const Problem& problem, const Options& options, const Outcome& reference) {
  SCOPED_TRACE(describe(options) + ", " + describe(problem.mesh));
  Solver solver(problem, options);
  expect_settled_as_asked(solver.options(), options);
  EXPECT_TRUE(same_histories(run(solver, medley_step, 3), reference));
}

TEST(Agreement, TheProblemHasEveryKindOfEvent) {
  Options options = test_options(1003, 3);
  options.capture = Capture::implicit;
  const StepReport step = run(medley(Physics::standard, {9, 8, 7}), options, medley_step, 3).steps.back();
  for (const double entry : {step.weight.start, step.weight.born, step.weight.collisions, step.weight.leaked,
                             step.weight.cutoff, step.weight.games, step.weight.end}) {
    EXPECT_NE(entry, 0.0);
  }
}

TEST(Agreement, EveryTrackerLayoutAndLookup) {
  Options options = test_options(1003, 3);
  options.plugins = load_plugins();
  const Offer all = offer_with(options.plugins);
  for (const Physics physics : {Physics::standard, Physics::miniapp}) {
    options.physics = physics;
    const Problem problem = medley(physics, physics == Physics::standard ? Shape{9, 8, 7} : Shape{31, 17, 0});
    const Outcome reference = run(problem, reference_options(options), medley_step, 3);
    for (const std::string& tracker : all.trackers) {
      for (const Layout layout : {Layout::aos, Layout::soa, Layout::aosoa}) {
        for (const std::string& lookup : all.lookups) {
          options.tracker = tracker;
          options.layout = layout;
          options.lookup = lookup;
          expect_agreement(problem, options, reference);
        }
      }
    }
  }
}

/// One way of setting one option, and all the ways.
using Level = std::function<void(Trial&)>;
using Factor = std::vector<Level>;

template <class Member, class Value>
Factor option(Member Options::*member, const std::vector<Value>& values) {
  Factor levels;
  for (const Value& value : values) levels.emplace_back([=](Trial& trial) { trial.options.*member = value; });
  return levels;
}

std::vector<Factor> factors(const Offer& all) {
  Factor trackers = option(&Options::tracker, all.trackers);
  for (const std::int64_t size : {1, 7, 1'000'000}) {
    trackers.emplace_back([=](Trial& trial) {
      trial.options.tracker = "blocked";
      trial.options.block_size = size;
    });
  }
  Factor layouts = option(&Options::layout, std::vector{Layout::aos, Layout::soa, Layout::aosoa});
  for (const Level& width : option(&Options::lane_width, std::vector{2, 4, 16, 2048})) layouts.push_back(width);
  Factor meshes;
  for (const Shape& shape : {Shape{13, 11, 0}, {6, 5, 7}, {300, 270, 0}, {45, 41, 43}}) {
    meshes.emplace_back([=](Trial& trial) { trial.shape = shape; });
  }
  std::vector<Factor> list{
      trackers,
      layouts,
      meshes,
      {[](Trial& trial) { trial.spacing = Spacing::even; }, [](Trial& trial) { trial.spacing = Spacing::uneven; }},
      option(&Options::lookup, all.lookups),
      option(&Options::tally, std::vector{TallyMode::atomic, TallyMode::private_scratch}),
      option(&Options::rng, std::vector{Rng::philox, Rng::threefry, Rng::pcg}),
      option(&Options::schedule, std::vector{Schedule::dynamic, Schedule::fixed}),
      option(&Options::particles, std::vector{3, 67, 1501}),
      option(&Options::batches, std::vector{1, 3}),
      // The mini-app model has its own treatment of capture.
      {[](Trial& trial) { trial.options.physics = Physics::miniapp; },
       [](Trial& trial) { trial.options.capture = Capture::analog; },
       [](Trial& trial) { trial.options.capture = Capture::implicit; }}};
  if (testing_cpu()) {
    list.push_back(option(&Options::simd, all.simd));
    list.push_back(option(&Options::threads, std::vector{1, 2, 3}));
  }
  return list;
}

/// Trials in which every level of each factor meets every level of each other one. Each is the best of a few random
/// candidates that all hold one pair which has not met yet.
std::vector<Trial> in_pairs(const std::vector<Factor>& list) {
  using Pair = std::array<std::size_t, 4>;  // a factor and its level, twice
  using Row = std::vector<std::size_t>;
  std::set<Pair> unmet;
  for (std::size_t a = 0; a < list.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t i = 0; i < list[a].size() * list[b].size(); ++i) {
        unmet.insert({a, i % list[a].size(), b, i / list[a].size()});
      }
    }
  }
  const auto meets = [](const Row& row) {
    return [&row](const Pair& p) { return row[p[0]] == p[1] && row[p[2]] == p[3]; };
  };
  const auto gain = [&](const Row& row) { return std::count_if(unmet.begin(), unmet.end(), meets(row)); };

  std::mt19937 bits(1);
  std::vector<Trial> trials;
  while (!unmet.empty()) {
    const Pair needed = *unmet.begin();
    std::vector candidates(20, Row(list.size()));
    for (Row& row : candidates) {
      for (std::size_t a = 0; a < list.size(); ++a) row[a] = bits() % list[a].size();
      row[needed[0]] = needed[1];
      row[needed[2]] = needed[3];
    }
    const Row& best = *std::max_element(candidates.begin(), candidates.end(),
                                        [&](const Row& a, const Row& b) { return gain(a) < gain(b); });
    std::erase_if(unmet, meets(best));
    trials.emplace_back();
    for (std::size_t a = 0; a < list.size(); ++a) list[a][best[a]](trials.back());
  }
  return trials;
}

TEST(Agreement, AllOptionsInPairs) {
  const Plugins plugins = load_plugins();
  for (Trial& trial : in_pairs(factors(offer_with(plugins)))) {
    trial.options.plugins = plugins;
    const Problem problem = medley(trial.options.physics, trial.shape, trial.spacing);
    expect_agreement(problem, trial.options, run(problem, reference_options(trial.options), medley_step, 3));
  }
}

TEST(Agreement, OverManyWaves) {
  const Problem problem = medley(Physics::standard, {9, 8, 7});
  const Options large = test_options(300'007, 2);
  const Outcome reference = run(problem, reference_options(large), 0.05 * medley_step, 2);
  for_each_tracker(large, [&](const Options& options) {
    EXPECT_TRUE(same_histories(run(problem, options, 0.05 * medley_step, 2), reference));
  });
}

TEST(Histories, DifferWithTheSeedAndTheGenerator) {
  for (const Physics physics : {Physics::standard, Physics::miniapp}) {
    std::set<double> answers;
    Options options = test_options(50, 1);
    options.physics = physics;
    for (const Rng rng : {Rng::philox, Rng::threefry, Rng::pcg}) {
      for (const std::uint64_t seed : {0ULL, 1ULL, 1ULL << 32U, 1ULL << 63U}) {
        options.rng = rng;
        options.seed = seed;
        answers.insert(run(medley(physics, {9, 8}), options, medley_step).totals.track_length.mean);
      }
    }
    EXPECT_EQ(answers.size(), 12U) << name(physics);
  }
}

}  // namespace
}  // namespace neutral::test
