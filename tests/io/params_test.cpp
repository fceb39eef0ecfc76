#include <array>
#include <charconv>

#include "decks.h"
#include "neutral/io/run.h"
#include "support/property.h"

namespace neutral::test {
namespace {

using ParamsDeck = InScratchFolder;

constexpr const char* small_params = R"(nx 10
ny 8
dt 1.0e-7
iterations 5
nparticles 500
initial_energy 1.0e4
source xpos=0.1 ypos=0.2 width=0.2 height=0.8
problem_0 density=2.0 energy=0.0 xpos=0.0 ypos=0.0 width=1.0 height=1.0
problem_1 density=15.0 energy=1.0 xpos=0.41 ypos=0.13 width=0.33 height=0.52
)";

std::string exact(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

TEST_F(ParamsDeck, HasTheMiniappsDefaults) {
  const io::Deck deck = load(write("d.params", small_params));
  EXPECT_EQ(deck.problem.mesh.x, even_edges(0.0, 1.0, 10));
  for (int face = 0; face < 4; ++face) EXPECT_EQ(deck.problem.mesh.boundary.at(face), Boundary::reflective);
  EXPECT_EQ(first_component(deck).mass_ratio, 100.0);
  EXPECT_EQ(std::get<Table>(first_component(deck).capture).barns, miniapp_table().barns);
  EXPECT_EQ(std::get<Pulse>(deck.problem.sources.at(0).emission).neutrons, 1.0);
  EXPECT_EQ(deck.run.options.physics, Physics::standard);
  EXPECT_EQ(deck.run.options.batches, 1);
  EXPECT_EQ(deck.run.options.particles, 500);
  EXPECT_EQ(deck.time.count(), 5U);
  EXPECT_FALSE(deck.each_step);
  EXPECT_EQ(deck.files.paths().size(), 1U);
}

TEST_F(ParamsDeck, TakesTheFilesBesideIt) {
  write("in/arch.params", "width 2.0 // m\nheight 3.0\ndepth 1\nmax_dt 1e-2\nsim_end 2.5e-7\n");
  write("in/capture.cs", "0.01 7\n1e8 7\n");
  const io::Deck deck = load(write("in/d.params", std::string(small_params) + "height 4\nvisit_dump 1\n"));
  EXPECT_EQ(deck.files.paths(), (std::vector<std::filesystem::path>{"in/d.params", "in/arch.params", "in/capture.cs"}));
  EXPECT_EQ(deck.problem.mesh.x.back(), 2.0);
  EXPECT_EQ(deck.problem.sources.at(0).box.lower, (Vector{0.2, 0.8, 0.0}));
  EXPECT_EQ(deck.time.count(), 3U);
  EXPECT_TRUE(deck.each_step);
  EXPECT_EQ(std::get<Table>(first_component(deck).capture).barns, (std::vector{7.0, 7.0}));
  EXPECT_EQ(std::get<Table>(first_component(deck).scatter).barns, miniapp_table().barns);
  write("in/arch.params", "\nwidth -2\n");
  EXPECT_TRUE(has(refusal([] { load("in/d.params"); }), "in/arch.params:2: width: is -2"));
  std::filesystem::create_symlink("moved.cs", "capture.cs");
  EXPECT_TRUE(has(refusal([] { load(write("d.params", small_params)); }), "cannot read \"capture.cs\""));
}

TEST_F(ParamsDeck, TakesOverridesInEitherSpelling) {
  write("d.params", small_params);
  const io::Deck own = load("d.params", {"nx=7", "initial_energy=2e6", "problem_1.density=3", "iterations=2"});
  const io::Deck toml =
      load("d.params", {"mesh.x.cells=7", "sources.0.energy=2e6", "regions.1.density=3", "time.steps=2"});
  EXPECT_EQ(own.problem.mesh.shape()[0], 7);
  EXPECT_EQ(std::get<double>(own.problem.regions.at(1).density), 3.0);
  EXPECT_EQ(io::deck_as_run(own), io::deck_as_run(toml));
  EXPECT_EQ(std::get<Table>(first_component(load("d.params", {"table_points=200"})).scatter).barns.size(), 200U);
  EXPECT_TRUE(has(refusal([] { load("d.params", {"nparticle=5"}); }), "Did you mean"));
}

TEST_F(ParamsDeck, AFaultNamesItsOwnLineAndEntry) {
  for (const Fault& fault : {Fault{"nparticles", "nparticle", "d.params:5: nparticle", "mean \"nparticles\""},
                             {"nparticles 500", "nparticles -5", "d.params:5: nparticles", "-5"},
                             {"1.0e4", "inf", "d.params:6: initial_energy", "inf"},
                             {"dt 1.0e-7", "", "d.params: ", "lacks the key \"dt\""},
                             {"1.0e-7", "1,0e-7", "d.params:3: dt", "comma"},
                             {"1.0e-7", "1.0e-7 s", "d.params:3: dt", "one number"},
                             {"ny 8", "ny 8\nNY 9", "d.params:3: ny", "also on line 2"},
                             {"iterations 5", "iterations 1e9", "d.params:4: iterations", "at most"},
                             {"15.0", "-15.0", "d.params:9: problem_1.density", "-15"},
                             {"width=0.33", "widht=0.33", "d.params:9: problem_1.widht", "mean \"width\""},
                             {"width=0.33", "width=-0.33", "d.params:9: problem_1.width", "at least 0"},
                             {"problem_1", "problem_2", "d.params:9: problem_2", "no problem_1"},
                             {"xpos=0.1", "xpos=1.5", "d.params:7: source", "1.5"}}) {
    const std::string message = refusal([&] { load(write("d.params", replaced(small_params, fault.from, fault.to))); });
    EXPECT_TRUE(has(message, fault.place));
    EXPECT_TRUE(has(message, fault.reason));
  }
}

TEST_F(ParamsDeck, ARegionHoldsTheCellsWhoseLowerCornersItHolds) {
  write("d.params", small_params);
  check_property([] {
    const int cells = pick(1, 200);
    const double length = pick(1, 30) / 10.0;
    // Hundredths often fall on an edge, or a rounding error to either side of one.
    const double position = pick(-10, 110) / 100.0;
    const double width = pick(0, 100) / 100.0;
    const io::Deck deck = load("d.params", {"nx=" + std::to_string(cells), "width=" + exact(length), "problem_1.ypos=0",
                                            "problem_1.xpos=" + exact(position), "problem_1.width=" + exact(width)});
    const auto box = std::get<Box>(deck.problem.regions.at(1).shape);
    for (int cell = 0; cell < cells; ++cell) {
      const double corner = length / cells * cell;
      const double centre = (deck.problem.mesh.x.at(cell) + deck.problem.mesh.x.at(cell + 1)) / 2.0;
      const bool by_corner = corner >= position * length && corner < position * length + width * length;
      RC_ASSERT(by_corner == (centre >= box.lower[0] && centre < box.upper[0]));
    }
  });
}

std::string restyled(const std::string& line) {
  const Strings blanks{" ", "\t", "   ", ", ", "\u00A0"};
  const Strings endings{"\n", "\r\n", " # note\n", "// note\r\n\r\n", "\r", " ! note\n"};
  const bool capitals = pick(0, 1) == 1;
  std::string text = pick(0, 1) == 1 ? "\t" : "";
  for (const char c : line) {
    if (c == ' ') {
      text += blanks.at(pick(0, 4));
    } else if (c == '=') {
      text += pick(0, 1) == 1 ? " = " : "=";
    } else {
      text += capitals ? static_cast<char>(std::toupper(c)) : c;
    }
  }
  return text + endings.at(pick(0, 5));
}

TEST_F(ParamsDeck, OrderCaseBlanksAndLineEndsDoNotMatter) {
  const std::string clean = io::deck_as_run(load(write("d.params", small_params)));
  check_property([&clean] {
    Strings lines;
    std::istringstream source(replaced(replaced(small_params, "500", "5e2"), "1.0e4", "1.0d+04"));
    for (std::string line; std::getline(source, line);) {
      lines.insert(lines.begin() + pick(0, static_cast<int>(lines.size())), restyled(line));
    }
    std::string text = pick(0, 1) == 1 ? "\xEF\xBB\xBF" : "";
    for (const std::string& line : lines) text += line;
    RC_ASSERT(io::deck_as_run(load(write("d.params", text))) == clean);
  });
}

TEST_F(ParamsDeck, ADamagedDeckOfEitherFormatIsReadOrRefused) {
  const Strings scraps{"", "=", "-", "[", "]", "\"", "\n", "#", ".", "0", "e300", "nan", "{}", "\xFF", ","};
  check_property([&scraps] {
    const bool params = pick(0, 1) == 1;
    std::string text = params ? small_params : small_deck;
    for (int edits = pick(1, 3); edits > 0; --edits) {
      const int place = pick(0, static_cast<int>(text.size()));
      const int length = pick(0, 3);
      text.replace(place, length, scraps.at(pick(0, static_cast<int>(scraps.size()) - 1)));
    }
    const std::string file = write(params ? "d.params" : "d.toml", text);
    const std::string message = refusal([&file] { load(file); });
    RC_ASSERT(message == "nothing was refused" || message.starts_with(file + ':'));
  });
}

/// The first cell whose centre is not below a position.
std::ptrdiff_t cell_from(const std::vector<double>& edges, double position) {
  std::ptrdiff_t cell = 0;
  while (cell + 1 < std::ssize(edges) && (edges[cell] + edges[cell + 1]) / 2.0 < position) ++cell;
  return cell;
}

std::vector<std::ptrdiff_t> region_cells(const io::Deck& deck) {
  std::vector<std::ptrdiff_t> bounds;
  for (const Region& region : deck.problem.regions) {
    for (const Vector& corner : {std::get<Box>(region.shape).lower, std::get<Box>(region.shape).upper}) {
      for (int axis = 0; axis < 2; ++axis) bounds.push_back(cell_from(deck.problem.mesh.edges(axis), corner.at(axis)));
    }
  }
  return bounds;
}

TEST_F(ParamsDeck, TheFourBenchmarksAreTheSameInBothFormats) {
  for (const std::string name : {"stream", "scatter", "csp", "split"}) {
    SCOPED_TRACE(name);
    const std::string stem = NEUTRAL_DATA "/" + name;
    const io::Deck params = load(stem + ".params");
    const io::Deck toml = load(stem + ".toml");
    EXPECT_EQ(toml.problem.mesh.x, params.problem.mesh.x);
    EXPECT_EQ(toml.problem.mesh.y, params.problem.mesh.y);
    EXPECT_EQ(toml.run.options.particles, params.run.options.particles);
    EXPECT_EQ(region_cells(toml), region_cells(params));

    // With 40 cells a side, corners and centres pick the same cells.
    const Strings small{"physics=miniapp", "batches=1",       "particles=200",
                        "output=none",     "mesh.x.cells=40", "mesh.y.cells=40"};
    const io::RunRecord expected = io::run_deck(load(stem + ".params", small));
    const io::RunRecord found = io::run_deck(load(stem + ".toml", small));
    EXPECT_EQ(found.facets, expected.facets);
    EXPECT_EQ(found.collisions, expected.collisions);
    EXPECT_NEAR(found.totals.energy_deposition.mean / expected.totals.energy_deposition.mean, 1.0, 1e-9);
  }
}

}  // namespace
}  // namespace neutral::test
