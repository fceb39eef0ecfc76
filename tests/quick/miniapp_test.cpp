// The mini-app model against upstream's own program.

#include "support/support.h"

namespace neutral::test {
namespace {

struct Answer {
  std::vector<double> facets;
  std::vector<double> collisions;
  double total = 0.0;
  std::vector<double> blocks;
};
#include "reference/miniapp.inc"

struct Rectangle {
  double x = 0.0;
  double y = 0.0;
  double width = 1.0;
  double height = 1.0;
};

struct Patch {
  double density = 0.0;
  Rectangle place{};
};

struct Deck {
  Shape shape{};
  std::int64_t particles = 0;
  double energy_ev = 0.0;
  Rectangle source;
  std::vector<Patch> patches;
};

/// Upstream puts a cell in a patch by its lower-left corner, so a patch starts and ends at the next edge.
double next_edge(double position, std::int64_t cells) {
  std::int64_t edge = 0;
  while (edge < cells && (1.0 / cells) * edge < position) ++edge;
  return (1.0 / cells) * edge;
}

Problem make_problem(const Deck& deck) {
  const auto [x, y, width, height] = deck.source;
  Problem problem = empty(make_mesh({{0, 0, 0}, {1, 1, 1}}, deck.shape, Boundary::reflective),
                          {{{x, y, 0}, {x + width, y + height, 1}}, deck.energy_ev});
  problem.materials = {{"table", Mixture{{1.0, 100.0, miniapp_table(), miniapp_table()}}}};
  for (const auto& [density, at] : deck.patches) {
    const Box box{{next_edge(at.x, deck.shape[0]), next_edge(at.y, deck.shape[1]), 0},
                  {next_edge(at.x + at.width, deck.shape[0]), next_edge(at.y + at.height, deck.shape[1]), 1}};
    problem.regions.push_back({box, "table", density});
  }
  return problem;
}

std::vector<double> block_sums(const std::vector<double>& cells, const Shape& shape) {
  std::vector<double> blocks(64);
  for (std::int64_t cell = 0; cell < std::ssize(cells); ++cell) {
    blocks[cell / shape[0] * 8 / shape[1] * 8 + cell % shape[0] * 8 / shape[0]] += cells[cell];
  }
  return blocks;
}

Options miniapp_options(std::int64_t particles) {
  Options options = test_options(particles, 1);
  options.physics = Physics::miniapp;
  options.seed = 0;
  return options;
}

void expect_answer(const Deck& deck, const Answer& answer) {
  for (const char* tracker : {"histories", "tiled"}) {
    SCOPED_TRACE(tracker);
    Options options = miniapp_options(deck.particles);
    options.tracker = tracker;
    const Outcome outcome = run(make_problem(deck), options, 1e-7, static_cast<int>(answer.facets.size()));
    for (std::size_t step = 0; step < answer.facets.size(); ++step) {
      EXPECT_NEAR(outcome.steps[step].facets, answer.facets[step], 1e-6 * answer.facets[step]) << "step " << step;
      EXPECT_NEAR(outcome.steps[step].collisions, answer.collisions[step], 1e-6 * answer.collisions[step]);
    }
    EXPECT_NEAR(outcome.totals.energy_deposition.mean, answer.total, 1e-7 * answer.total);
    EXPECT_TRUE(all_close(block_sums(outcome.deposition.mean, deck.shape), answer.blocks, 1e-7));
  }
}

TEST(Miniapp, Stream) { expect_answer({{400, 400}, 20'000, 1e6, {0.45, 0.45, 0.1, 0.1}, {{1e-30}}}, stream_answer); }

TEST(Miniapp, Scatter) { expect_answer({{400, 400}, 10'000, 1e3, {0.2, 0.2, 0.6, 0.6}, {{1e4}}}, scatter_answer); }

TEST(Miniapp, CentreSquare) {
  expect_answer({{400, 400}, 20'000, 1e4, {0.1, 0.1, 0.2, 0.2}, {{1e-30}, {1e4, {0.4, 0.4, 0.2, 0.2}}}}, csp_answer);
}

TEST(Miniapp, Mixed) {
  const std::vector<Patch> patches{{2.0}, {15.0, {0.41, 0.13, 0.33, 0.52}}, {0.4, {0.07, 0.58, 0.61, 0.21}}};
  expect_answer({{344, 216}, 10'000, 5e4, {0.3, 0.35, 0.25, 0.3}, patches}, mixed_answer);
}

TEST(Miniapp, StaysInItsPlaneOnA3dMesh) {
  const Deck deck{{16, 16, 5}, 500, 5e4, {0.3, 0.3, 0.4, 0.4}, {{5.0}}};
  const Outcome outcome = run(make_problem(deck), miniapp_options(deck.particles), 1e-7);
  EXPECT_GT(outcome.steps[0].collisions, deck.particles);
  const auto cosines = each(outcome.census, [](const Particle& particle) { return particle.direction[2]; });
  EXPECT_TRUE(all_close(cosines, std::vector<double>(deck.particles), 0.0));
}

}  // namespace
}  // namespace neutral::test
