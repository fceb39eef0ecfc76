// The C interface, against the C++ one.

#include <gtest/gtest.h>
#include <omp.h>

#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <thread>

#include "neutral/io/deck.h"
#include "neutral/io/nuclear_library.h"
#include "neutral/io/staged_file.h"
#include "neutral/names.h"
#include "neutral_io.h"
#include "scratch.h"
#include "support/property.h"

extern "C" bool describe_everything(neutral_problem* problem);

namespace neutral::test {
namespace {

constexpr const char* deck_file = NEUTRAL_EVERYTHING;
constexpr std::size_t cell_count = 6 * 5 * 4;
constexpr double dt = 1e-8;

using Owned = std::unique_ptr<void, decltype(&neutral_free)>;
using Cells = std::vector<double>;

struct Handles {
  Handles() = default;
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    neutral_solver_destroy(solver);
    neutral_problem_destroy(problem);
  }

  neutral_problem* problem = neutral_problem_create();
  neutral_solver* solver = neutral_solver_create();
};

Cells step_and_heat(neutral_solver* solver) {
  Cells heat(cell_count);
  EXPECT_EQ(neutral_advance(solver, dt, nullptr), NEUTRAL_OK) << neutral_solver_message(solver);
  EXPECT_EQ(neutral_add_energy_deposition(solver, heat.data(), nullptr, 1.0, NEUTRAL_PER_CELL), NEUTRAL_OK);
  return heat;
}

Cells step_and_heat(Solver& solver) {
  solver.advance(dt);
  return solver.tally(Score::energy_deposition, Period::last_step).mean;
}

Cells numbers(const Estimate& estimate) { return {estimate.mean, estimate.std_err.value_or(-1.0)}; }
Cells numbers(const neutral_estimate& estimate) { return {estimate.mean, estimate.std_err}; }

template <class Any>
std::vector<Cells> numbers_of_totals(const Any& totals) {
  std::vector<Cells> all{numbers(totals.energy_deposition), numbers(totals.track_length), numbers(totals.absorption),
                         numbers(totals.leakage)};
  for (const auto& face : totals.leakage_by_face) all.push_back(numbers(face));
  return all;
}

template <class Any>
std::vector<Cells> numbers_of_report(const Any& report) {
  std::vector<Cells> all = numbers_of_totals(report.totals);
  for (const auto& l : {report.weight, report.energy})
    all.push_back({l.start, l.born, l.collisions, l.leaked, l.cutoff, l.games, l.end});
  all.push_back({1.0 * report.facets, 1.0 * report.collisions, 1.0 * report.alive});
  return all;
}

template <class Any>
Cells numbers_of_particle(const Any& p) {
  Cells all{p.energy_ev, p.weight, p.wait, 1.0 * p.batch, 1.0 * p.identity[0], 1.0 * p.identity[1]};
  for (int axis = 0; axis < 3; ++axis) all.insert(all.end(), {p.position[axis], p.direction[axis], 1.0 * p.cell[axis]});
  return all;
}

/// The same problem in C, by calls, and in C++, from its deck.
class FromC : public InScratchFolder, protected Handles {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    ASSERT_TRUE(describe_everything(problem)) << neutral_problem_message(problem);
    init();
  }

  void init() { ASSERT_EQ(neutral_solver_init(solver, problem), NEUTRAL_OK) << neutral_solver_message(solver); }

  static testing::AssertionResult refused(neutral_status status, const char* message, const std::string& part) {
    if (status != NEUTRAL_BAD_INPUT) return testing::AssertionFailure() << "status " << status << ": " << message;
    return has(message, part);
  }

  std::string option(const char* name) {
    char* text = nullptr;
    EXPECT_EQ(neutral_get_option(solver, name, &text), NEUTRAL_OK);
    return static_cast<char*>(Owned(text, neutral_free).get());
  }

  io::Deck deck = io::read_deck(deck_file);
  Solver expected = io::make_solver(deck);
};

TEST_F(FromC, EveryResultHasTheBitsOfCpp) {
  for (int step = 0; step < 2; ++step) {
    neutral_report report{};
    ASSERT_EQ(neutral_advance(solver, dt, &report), NEUTRAL_OK);
    EXPECT_EQ(numbers_of_report(report), numbers_of_report(expected.advance(dt)));
  }
  for (const auto& [period, same] : {std::pair{NEUTRAL_LAST_STEP, Period::last_step}, {NEUTRAL_RUN, Period::run}}) {
    neutral_totals totals{};
    ASSERT_EQ(neutral_get_totals(solver, period, &totals), NEUTRAL_OK);
    EXPECT_EQ(numbers_of_totals(totals), numbers_of_totals(expected.totals(same)));

    Cells mean(cell_count);
    Cells std_err(cell_count);
    const neutral_cell_tally arrays{.mean = mean.data(), .std_err = std_err.data()};
    ASSERT_EQ(neutral_get_tally(solver, "fluence", period, &arrays), NEUTRAL_OK);
    EXPECT_EQ(mean, expected.tally(Score::fluence, same).mean);
    EXPECT_EQ(std_err, expected.tally(Score::fluence, same).std_err);
  }
  for (const auto& [zone, score] : {std::pair{"wet", Score::absorption}, {"dose", Score::leakage}}) {
    neutral_zone_tally* tally = nullptr;
    ASSERT_EQ(neutral_get_zone_tally(solver, zone, name(score).c_str(), NEUTRAL_RUN, &tally), NEUTRAL_OK);
    const Owned owned(tally, neutral_free);
    const ZoneTally same = expected.zone_tally(zone, score, Period::run);
    EXPECT_GT(tally->total.mean, 0.0);
    EXPECT_EQ(numbers(tally->total), numbers(same.total));
    ASSERT_EQ(tally->nuclides * tally->groups, std::ssize(same.bins));
    for (std::size_t bin = 0; bin < same.bins.size(); ++bin)
      EXPECT_EQ(numbers(tally->bins[bin]), numbers(same.bins[bin]));
    for (std::size_t n = 0; n < same.nuclides.size(); ++n) EXPECT_EQ(tally->names[n], same.nuclides[n]);
  }

  neutral_particle* particles = nullptr;
  std::int64_t count = 0;
  ASSERT_EQ(neutral_get_census(solver, &particles, &count), NEUTRAL_OK);
  const Owned owned(particles, neutral_free);
  const std::vector<Particle> census = expected.census();
  ASSERT_EQ(count, std::ssize(census));
  ASSERT_GT(count, 0);
  for (std::int64_t n = 0; n < count; ++n) ASSERT_EQ(numbers_of_particle(particles[n]), numbers_of_particle(census[n]));

  neutral_state state{};
  ASSERT_EQ(neutral_get_state(solver, &state), NEUTRAL_OK);
  EXPECT_EQ(state.time, 2 * dt);
  EXPECT_EQ(state.steps_taken, 2);
  EXPECT_EQ(Cells(state.mesh.y.edges, state.mesh.y.edges + state.mesh.y.cells + 1), deck.problem.mesh.y);
  neutral_plan plan{};
  ASSERT_EQ(neutral_get_plan(problem, false, &plan), NEUTRAL_OK);
  EXPECT_EQ(plan.memory_bytes, deck.plan.memory_bytes);
}

TEST_F(FromC, AnyLayoutGivesTheSameCellsAndLeavesTheRestAlone) {
  Cells dense(cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell) dense[cell] = 500.0 + 7.0 * cell;
  expected.set_density(dense);
  expected.advance(dt);
  const Mesh& mesh = expected.mesh();

  check_property([&] {
    neutral_layout layout{.ghosts = pick(0, 2)};
    std::int64_t size = pick(1, 3);
    std::int64_t origin = 0;
    for (int turn = 0, axis = pick(0, 2); turn < 3; ++turn, axis = (axis + 1) % 3) {
      layout.extent[axis] = mesh.shape()[axis] + 2 * layout.ghosts;
      layout.stride[axis] = *rc::gen::element(size, -size);
      if (layout.stride[axis] < 0) origin += (layout.extent[axis] - 1) * size;
      size *= layout.extent[axis] + pick(0, 1);
    }
    const auto view = [&](Cells& array) {
      const auto& [x, y, z] = layout.stride;
      return CellArray<double>{array.data() + origin + layout.ghosts * (x + y + z), {x, y, z}};
    };
    Cells density(size, NAN);
    for (std::int64_t cell = 0; cell < std::ssize(dense); ++cell)
      view(density)(cell % 6, cell / 6 % 5, cell / 30) = dense[cell];
    Cells heat(size, 1.0);
    Cells same = heat;
    const int per = pick(0, 2);
    expected.add_energy_deposition(view(same), 0.5, std::array{Per::cell, Per::volume, Per::mass}.at(per));

    RC_ASSERT(neutral_set_density(solver, &density[origin], &layout) == NEUTRAL_OK);
    RC_ASSERT(neutral_advance(solver, dt, nullptr) == NEUTRAL_OK);
    RC_ASSERT(neutral_add_energy_deposition(solver, &heat[origin], &layout, 0.5, per) == NEUTRAL_OK);
    RC_ASSERT(neutral_undo_step(solver) == NEUTRAL_OK);
    RC_ASSERT(heat == same);
  });
}

TEST_F(FromC, OptionsGoByTheirNamesInADeck) {
  // Whatever a deck can set in the solver's options, C can. The others belong to the program.
  for (const io::RunOption& known : io::run_options()) {
    const std::set<std::string_view> programs{"table_points", "output", "cross_sections", "checkpoint", "restart"};
    if (programs.contains(known.name) || known.name.starts_with("checkpoint")) continue;
    const std::string name(known.name);
    EXPECT_EQ(neutral_set_option(problem, name.c_str(), option(name.c_str()).c_str()), NEUTRAL_OK) << name;
  }
  EXPECT_EQ(option("seed"), "9007199254740993");
  EXPECT_EQ(option("tracker"), expected.options().tracker);
  ASSERT_EQ(neutral_set_option(problem, "particles", "2e3"), NEUTRAL_OK);
  ASSERT_EQ(neutral_set_option_number(problem, "batches", 1), NEUTRAL_OK);
  init();
  EXPECT_EQ(option("particles"), "2000");
  neutral_report report{};
  ASSERT_EQ(neutral_advance(solver, dt, &report), NEUTRAL_OK);
  EXPECT_TRUE(std::isnan(report.totals.energy_deposition.std_err));

  char* choices = nullptr;
  ASSERT_EQ(neutral_get_choices(problem, "tracker", &choices), NEUTRAL_OK);
  const Owned owned(choices, neutral_free);
  EXPECT_TRUE(has(choices, "events-sorted events-predicated"));
}

TEST_F(FromC, ABadProblemIsNamedAndChangesNothing) {
  const char* why = neutral_problem_message(problem);
  const auto source = [&](neutral_source made) { return neutral_add_source(problem, &made); };
  const neutral_mesh mesh{.x = {0.0, 1.0, 4}, .y = {0.0, 1.0, -3}};
  const neutral_component component{.mass_ratio = 1.0, .scatter_table = {.points = 2}};
  const neutral_material material{.name = "odd", .components = &component, .component_count = 1};
  const neutral_region region{.material = "iron", .density = 1.0};
  std::int32_t number = 0;
  EXPECT_TRUE(refused(neutral_set_mesh(problem, &mesh), why, "mesh.y.cells: is -3"));
  EXPECT_TRUE(refused(neutral_set_mesh(problem, nullptr), why, "mesh: is null"));
  EXPECT_TRUE(refused(neutral_set_boundary(problem, "y_min top", "reflective"), why, "'top'. It must be one of x_min"));
  EXPECT_TRUE(refused(neutral_add_material(problem, &material), why, "materials.odd.components.0.scatter.energy_ev"));
  EXPECT_TRUE(refused(neutral_add_region(problem, &region), why, "regions.4: has no shape"));
  const neutral_region half_a_sphere{.material = "void", .upper = {1, 1, 1}, .sphere = {.centre = {1, 0, 0}}};
  EXPECT_TRUE(refused(neutral_add_region(problem, &half_a_sphere), why, "only one of a box, sphere"));
  EXPECT_TRUE(refused(source({.energy = 1e6}), why, "sources.4: emits nothing"));
  EXPECT_TRUE(refused(source({.energy = 1e6, .watt = {1e6, 1e-6}, .rate = 1.0}), why, "only one of energy, watt"));
  EXPECT_TRUE(refused(source({.energy = 1e6, .neutrons = 1.0, .start = 1.0}), why, "only one of a pulse"));
  EXPECT_TRUE(refused(neutral_set_tallies(problem, "fluence mt1000", false), why, "tallies.scores: is 'mt1000'"));
  EXPECT_TRUE(refused(neutral_set_option(problem, "partcles", "1"), why, "no option 'partcles'"));
  EXPECT_TRUE(refused(neutral_set_option(problem, "particles", "12x"), why, "run.particles: is '12x'"));
  EXPECT_TRUE(refused(neutral_set_option(problem, "rng", "dice"), why, "philox, threefry, pcg"));
  for (const double seed : {1.5, -1.0, 0x1p60, infinity, std::nan("")}) {
    EXPECT_TRUE(refused(neutral_set_option_number(problem, "seed", seed), why, "run.seed")) << seed;
  }
  EXPECT_TRUE(refused(neutral_get_material_number(problem, "gold", &number), why, "'gold'"));
  EXPECT_TRUE(refused(neutral_read_deck(problem, "missing.toml", nullptr, 0), why, "missing.toml"));
  init();

  // A solver that cannot start on a problem keeps the one that it has.
  ASSERT_EQ(source({.energy = -1.0, .rate = 1.0}), NEUTRAL_OK);
  EXPECT_TRUE(refused(neutral_solver_init(solver, problem), neutral_solver_message(solver), "sources.4.energy: is -1"));
  EXPECT_EQ(step_and_heat(solver), step_and_heat(expected));
}

TEST_F(FromC, MisuseOfASolverIsNamedAndChangesNothing) {
  const char* why = neutral_solver_message(solver);
  Cells cells(cell_count, 1000.0);
  const auto density = [&](neutral_layout layout) { return neutral_set_density(solver, cells.data(), &layout); };
  const neutral_cell_tally arrays{.mean = cells.data()};
  neutral_zone_tally* zone = nullptr;
  EXPECT_TRUE(refused(neutral_set_density(solver, nullptr, nullptr), why, "set_density: the array is null"));
  EXPECT_TRUE(refused(density({.extent = {4, 5, 6}}), why, "is 4 by 5 by 6, from x onwards. It must be 6 by 5 by 4"));
  EXPECT_TRUE(refused(density({.stride = {1, 6}}), why, "the stride along z is 0"));
  EXPECT_TRUE(refused(density({.ghosts = -1}), why, "ghosts: is -1"));
  EXPECT_TRUE(refused(density({.on_device = true}), why, "the solver runs on the CPU"));
  cells[7] = -2.0;
  EXPECT_TRUE(refused(density({}), why, "(1, 1, 0)"));
  EXPECT_TRUE(refused(neutral_advance(solver, -1.0, nullptr), why, "dt: is -1"));
  EXPECT_TRUE(refused(neutral_undo_step(solver), why, "no step to undo"));
  EXPECT_TRUE(refused(neutral_add_energy_deposition(solver, cells.data(), nullptr, 1.0, 7), why, "per: is 7"));
  EXPECT_TRUE(refused(neutral_get_tally(solver, "tritons", NEUTRAL_RUN, &arrays), why, "was not scored"));
  EXPECT_TRUE(refused(neutral_get_tally(solver, "fluence", 2, &arrays), why, "period: is 2"));
  EXPECT_TRUE(refused(neutral_get_zone_tally(solver, "dry", "absorption", NEUTRAL_RUN, &zone), why, "dry"));
  EXPECT_TRUE(refused(neutral_get_totals(solver, NEUTRAL_RUN, nullptr), why, "totals: is null"));
  EXPECT_TRUE(refused(neutral_solver_init(solver, nullptr), why, "problem: is null"));
  const neutral_birth birth{.position = {9.0, 0.0, 0.0}, .direction = {1.0, 0.0, 0.0}, .energy_ev = 1e6, .weight = 1.0};
  EXPECT_TRUE(refused(neutral_add_particles(solver, &birth, 1), why, "add_particles"));
  EXPECT_TRUE(refused(neutral_add_particles(solver, &birth, -1), why, "is -1"));
  EXPECT_TRUE(refused(neutral_set_mixture(solver, nullptr, 2), why, "parts: is null"));
  EXPECT_TRUE(refused(neutral_set_source(solver, 9, cells.data(), nullptr, NEUTRAL_PER_CELL), why, "set_source"));
  EXPECT_TRUE(refused(neutral_restart(solver, cells.data(), 800), why, "checkpoint"));
  EXPECT_TRUE(refused(neutral_read_checkpoint(solver, "missing"), why, "missing"));
  EXPECT_EQ(step_and_heat(solver), step_and_heat(expected));

  const Handles fresh;
  EXPECT_TRUE(refused(neutral_advance(fresh.solver, dt, nullptr), neutral_solver_message(fresh.solver), "init"));
  EXPECT_TRUE(refused(neutral_advance(nullptr, dt, nullptr), neutral_solver_message(nullptr), "handle is null"));
  neutral_solver_destroy(nullptr);
}

TEST_F(FromC, AStepThatFailsOrIsStoppedCanBeTakenAgain) {
  neutral_set_monitor(
      solver, [](double, void*) { return false; }, nullptr);
  EXPECT_EQ(neutral_advance(solver, dt, nullptr), NEUTRAL_CANCELLED);
  neutral_set_monitor(
      solver, [](double, void*) -> bool { throw 1; }, nullptr);
  EXPECT_EQ(neutral_advance(solver, dt, nullptr), NEUTRAL_FAILED);
  const auto meddle = [](double, void* own) {
    return neutral_undo_step(static_cast<neutral_solver*>(own)) == NEUTRAL_BUSY;
  };
  neutral_set_monitor(solver, meddle, solver);
  EXPECT_EQ(step_and_heat(solver), step_and_heat(expected));

  ASSERT_EQ(neutral_set_option(problem, "max_events", "2"), NEUTRAL_OK);
  init();
  EXPECT_EQ(neutral_advance(solver, dt, nullptr), NEUTRAL_FAILED);
  EXPECT_TRUE(has(neutral_solver_message(solver), "max_events"));
}

TEST_F(FromC, AnObserverSeesEveryEvent) {
  std::array<std::int64_t, 4> seen{};
  const auto count = [](const neutral_observation* one, void* all) { ++static_cast<std::int64_t*>(all)[one->event]; };
  ASSERT_EQ(neutral_set_observer(problem, count, seen.data()), NEUTRAL_OK);
  init();
  step_and_heat(solver);
  const StepReport report = expected.advance(dt);
  EXPECT_EQ(seen[NEUTRAL_EVENT_START], 600);
  EXPECT_EQ(seen[NEUTRAL_EVENT_FACET], report.facets);
  EXPECT_EQ(seen[NEUTRAL_EVENT_COLLISION], report.collisions);
}

TEST_F(FromC, SolversRunAtOnceInAHostsThreads) {
  ASSERT_EQ(neutral_set_option(problem, "threads", "2"), NEUTRAL_OK);
  const Cells alone = step_and_heat(expected);
  const auto work = [&] {
    const Handles own;
    EXPECT_EQ(neutral_solver_init(own.solver, problem), NEUTRAL_OK);
    EXPECT_EQ(step_and_heat(own.solver), alone);
  };
  const int levels = omp_get_max_active_levels();
  const int threads = omp_get_max_threads();
  for (const int nested : {1, 2}) {
    omp_set_max_active_levels(nested);
#pragma omp parallel num_threads(3)
    work();
    EXPECT_EQ(omp_get_max_active_levels(), nested);
  }
  omp_set_max_active_levels(levels);
  std::thread other(work);
  work();
  other.join();
  EXPECT_EQ(omp_get_max_threads(), threads);
}

#ifdef __GLIBC__
TEST_F(FromC, AHostsTrapsAndRoundingAreNeitherFeltNorChanged) {
  ASSERT_EQ(neutral_set_option(problem, "threads", "2"), NEUTRAL_OK);
  ASSERT_EQ(neutral_set_option(problem, "particles", "20000"), NEUTRAL_OK);
  init();
  const Cells usual = step_and_heat(solver);
  constexpr int traps = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
#pragma omp parallel num_threads(2)
  {
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_UPWARD);
    feenableexcept(traps);
  }
  init();
  const Cells heat = step_and_heat(solver);
#pragma omp parallel num_threads(2)
  {
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    EXPECT_EQ(std::fetestexcept(traps), 0);
    std::fesetenv(FE_DFL_ENV);
  }
  EXPECT_EQ(heat, usual);
}
#endif

TEST_F(FromC, ADeckIsReadOverTheOptionsSoFar) {
  ASSERT_EQ(neutral_set_option(problem, "capture", "analog"), NEUTRAL_OK);
  const char* const overrides[] = {"sources.0.energy=3e6"};
  ASSERT_EQ(neutral_read_deck(problem, deck_file, overrides, 1), NEUTRAL_OK) << neutral_problem_message(problem);
  ASSERT_EQ(neutral_set_option(problem, "seed", "5"), NEUTRAL_OK);
  init();
  deck.problem.sources[0].energy = 3e6;
  deck.run.options.capture = Capture::analog;
  deck.run.options.seed = 5;
  expected = io::make_solver(deck);
  EXPECT_EQ(step_and_heat(solver), step_and_heat(expected));

  const double* edges = nullptr;
  std::int64_t steps = 0;
  ASSERT_EQ(neutral_get_time_edges(problem, &edges, &steps), NEUTRAL_OK);
  EXPECT_EQ(Cells(edges, edges + steps + 1), (Cells{0.0, 1e-8, 3e-8}));
  write("odd.toml", replaced(small_deck, "upper = [0.4, 0.4]", "upper = [0.01, 0.01]"));
  ASSERT_EQ(neutral_read_deck(problem, "odd.toml", nullptr, 0), NEUTRAL_OK);
  char* warnings = nullptr;
  ASSERT_EQ(neutral_get_deck_warnings(problem, &warnings), NEUTRAL_OK);
  const Owned owned(warnings, neutral_free);
  EXPECT_TRUE(has(warnings, "regions.0"));
  write("bad.toml", replaced(small_deck, "1e6", "-1"));
  EXPECT_TRUE(
      refused(neutral_read_deck(problem, "bad.toml", nullptr, 0), neutral_problem_message(problem), "bad.toml:15"));
}

TEST_F(FromC, ANewMeshMustFitTheDatasetsOfADeck) {
  io::StagedFile staged("cells.h5", {}, {}, "density");
  io::Hdf5Writer file(staged, "cells.h5");
  file.write("density", Cells(cell_count, 900.0), {4, 5, 6}, "kg/m^3");
  file.close();
  io::StagedFile::commit({&staged});
  const std::string path = std::filesystem::absolute("cells.h5");
  const std::string change = "regions.1.density={file='" + path + "', dataset='density'}";
  const char* const overrides[] = {change.c_str()};
  ASSERT_EQ(neutral_read_deck(problem, deck_file, overrides, 1), NEUTRAL_OK) << neutral_problem_message(problem);
  neutral_mesh mesh{{0.0, 0.3, 6}, {0.0, 0.3, 4}, {-0.1, 0.1, 4}};
  ASSERT_EQ(neutral_set_mesh(problem, &mesh), NEUTRAL_OK);
  EXPECT_TRUE(refused(neutral_solver_init(solver, problem), neutral_solver_message(solver),
                      "regions.1.density: its dataset has the shape [4][5][6]"));
  mesh.y.cells = 5;
  ASSERT_EQ(neutral_set_mesh(problem, &mesh), NEUTRAL_OK);
  init();
}

TEST_F(FromC, EvaluatedDataGivesTheBitsOfCpp) {
  const char* index = std::getenv("OPENMC_CROSS_SECTIONS");
  if (index == nullptr || *index == '\0')
    GTEST_SKIP() << "Set OPENMC_CROSS_SECTIONS to a library's cross_sections.xml.";
  const neutral_amount hydrogen{"H1", 1.0};
  const neutral_amount lithium{"Li", 7.0};
  const neutral_amount enriched{"Li6", 0.6};
  neutral_evaluated_material material{"hydride", &hydrogen, 1, &lithium, 1, &enriched, 1, true, 9000.0};
  const char* why = neutral_problem_message(problem);
  EXPECT_TRUE(refused(neutral_add_evaluated_material(problem, &material), why, "materials.hydride.temperature"));
  material.temperature = 0.0;
  ASSERT_EQ(neutral_add_evaluated_material(problem, &material), NEUTRAL_OK) << why;
  const neutral_region region{.material = "hydride", .density = 780.0, .upper = {0.3, 0.3, 0.1}};
  ASSERT_EQ(neutral_add_region(problem, &region), NEUTRAL_OK);
  init();

  const io::Composition same{{{"H1", 1.0}}, {{"Li", 7.0}}, {{"Li6", 0.6}}, io::Composition::Fractions::mass};
  deck.problem.materials.push_back({"hydride", io::NuclearLibrary(index).material(same)});
  deck.problem.regions.push_back({Box{{}, {0.3, 0.3, 0.1}}, "hydride", 780.0});
  expected = io::make_solver(deck);
  EXPECT_EQ(step_and_heat(solver), step_and_heat(expected));
}

}  // namespace
}  // namespace neutral::test
