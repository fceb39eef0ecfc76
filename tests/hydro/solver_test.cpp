// What holds for any flow, and the interface's promises.

#include <algorithm>
#include <random>
#include <string>

#include "fields/exchange.h"
#include "fields/gpu.h"
#include "flows.h"
#include "simd/dispatch.h"
#include "support/property.h"

namespace neutral::hydro::test {
namespace {

using neutral::test::check_property;
using neutral::test::pick;

/// A mesh of uneven cells with any faces, whose state jumps by orders of magnitude from each cell to the next.
class Rough {
 public:
  Rough(std::uint64_t seed, const std::array<int, 3>& cells, int materials) : random_(seed) {
    const auto uneven = [&](int count) {
      Values found(count > 0 ? count + 1 : 0);
      for (int n = 1; n <= count; ++n) found[n] = found[n - 1] + between(0.3, 1);
      return found;
    };
    problem_.mesh = {uneven(cells[0]), uneven(cells[1]), uneven(cells[2])};
    for (Boundary& face : problem_.boundary) face = between(0, 1) < 0.5 ? Boundary::reflecting : Boundary::outflow;
    problem_.materials.clear();
    for (int m = 0; m < materials; ++m) problem_.materials.push_back({1.2 + 0.4 * m, m % 3 == 2 ? 50.0 : 0.0});
    power_ = by_cell(problem_.mesh, [&](const Vector&, double) { return between(0, 100); });
  }

  [[nodiscard]] const Problem& problem() const { return problem_; }

  [[nodiscard]] Tank tank(const Options& options) const {
    Rough dice = *this;
    Tank tank(
        problem_, [&](const Vector&) { return dice.point(); }, options);
    tank.set_energy_source(tank.cells(power_));
    return tank;
  }

 private:
  double between(double from, double to) { return from + (to - from) * 0x1p-53 * static_cast<double>(random_() >> 11); }

  Point point() {
    Point point{std::pow(10, between(-3, 2)),
                {between(-20, 20), between(-20, 20), between(-20, 20)},
                std::pow(10, between(-4, 2)),
                Values(problem_.materials.size())};
    const double share = std::min(1.0, between(0, 3));
    point.fractions[random_() % point.fractions.size()] += share;
    point.fractions[random_() % point.fractions.size()] += 1 - share;
    return point;
  }

  std::mt19937_64 random_;
  Problem problem_;
  Values power_;
};

TEST(HydroProperty, AnyFlowStaysPhysicalAndItsLedgerCloses) {
  check_property([] {
    const int materials = pick(1, 4);
    const Rough rough(pick(0, 1 << 30), {pick(1, 20), pick(1, 7), pick(0, 1) * pick(1, 4)}, materials);
    Tank tank = rough.tank(test_options());
    const Totals before = tank.totals();
    const Report report = tank.advance(infinity, {.max_cycles = 8});
    const Totals after = tank.totals();

    constexpr double rounding = 1e-13;
    const double mass = before.mass + after.mass;
    const double energy = energy_of(before) + energy_of(after);
    RC_ASSERT(std::abs(after.mass + report.mass_out - before.mass) < rounding * mass);
    RC_ASSERT(std::abs(energy_of(after) + report.energy_out - report.source_energy - energy_of(before)) <
              rounding * energy);
    for (int axis = 0; axis < 3; ++axis) {
      RC_ASSERT(std::abs(after.momentum[axis] + report.momentum_out[axis] - before.momentum[axis]) <
                rounding * std::sqrt(mass * energy));
    }
    RC_ASSERT(std::ranges::min(tank.read(Quantity::density)) > 0.0);
    RC_ASSERT(std::ranges::all_of(tank.read(Quantity::sound_speed), [](double c) { return c > 0.0; }));
    Values sum(rough.problem().mesh.cell_count());
    for (int m = 0; m < materials; ++m) {
      const Values fraction = tank.read(MaterialQuantity::fraction, m);
      RC_ASSERT(spread(fraction, 0.5) <= 0.5);
      RC_ASSERT(std::ranges::min(tank.read(MaterialQuantity::partial_density, m)) >= 0.0);
      std::ranges::transform(sum, fraction, sum.begin(), std::plus<>());
    }
    RC_ASSERT(spread(sum, 1.0) < 1e-15);
  });
}

TEST(Hydro, WallsLetNothingThroughAndActAsMirrors) {
  const Flow flow = [](const Vector& at) {
    const double x = std::abs(at[0]);
    return x + at[1] < 0.6 ? Point{1, {at[0], 0.3, 0}, 3, {0.25, 0.75}} : Point{0.25, {-at[0], -x, 0}, 0.5, {1, 0}};
  };
  Tank half({.mesh = {edges(16), edges(8)}, .materials = {air, helium}}, flow);
  Tank whole({.mesh = {even_edges(-1, 1, 32), edges(8)}, .materials = {air, helium}}, flow);
  const Totals before = half.totals();
  const Report report = half.advance(1.0);
  whole.advance(1.0);
  EXPECT_EQ(report.mass_out, 0.0);
  EXPECT_EQ(report.energy_out, 0.0);
  for (const int m : {0, 1}) EXPECT_NEAR(half.totals().material_mass[m], before.material_mass[m], 1e-15);
  const Values part = half.read(Quantity::density);
  const Values all = whole.read(Quantity::density);
  for (std::size_t cell = 0; cell < part.size(); ++cell)
    EXPECT_NEAR(part[cell], all[cell / 16 * 32 + 16 + cell % 16], 1e-12);
}

/// Meshes that take several tiles along each axis, and rows that fill no whole number of packs.
void expect_same_bits(const std::vector<Options>& all_options) {
  for (const Rough& rough :
       {Rough(1, {261, 37, 0}, 1), Rough(2, {259, 19, 0}, 2), Rough(3, {9, 18, 35}, 1), Rough(4, {17, 14, 18}, 3),
        Rough(5, {3, 130, 0}, 1), Rough(6, {33, 14, 2}, most_materials)}) {
    const auto outcome = [&](const Options& options) {
      Tank tank = rough.tank(options);
      const Report report = tank.advance(infinity, {.max_cycles = 3});
      const Values sums{energy_of(tank.totals()), report.mass_out, report.source_energy};
      return std::pair{std::vector{tank.read(Quantity::density), tank.read(Quantity::pressure),
                                   tank.read(Quantity::velocity_y), tank.read(MaterialQuantity::fraction, 0)},
                       sums};
    };
    const auto [cells, sums] = outcome({.simd = Simd::scalar, .threads = 1});
    for (const Options& options : all_options) {
      const auto [other_cells, other_sums] = outcome(options);
      EXPECT_TRUE(other_cells == cells) << rough.problem().mesh.x.size() - 1 << " cells along x";
      for (std::size_t n = 0; n < sums.size(); ++n) {
        EXPECT_NEAR(other_sums[n], sums[n], options.device == "cpu" ? 0.0 : 1e-11 * std::abs(sums[n]));
      }
    }
  }
}

TEST(Hydro, SameBitsOnEveryInstructionSetAndThreadCount) {
  std::vector<Options> all_options;
  for (const Simd simd : core::usable_simd())
    all_options.push_back({.simd = simd, .threads = 2 + std::ssize(all_options)});
  expect_same_bits(all_options);
}

class HydroOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    const fields::gpu::Found found = fields::gpu::find();
    if (found.count == 0) GTEST_SKIP() << "needs a GPU, but " << found.why_none;
  }
};

TEST_F(HydroOnGpu, CellsHaveTheBitsOfTheCpu) { expect_same_bits({{.device = "cuda"}}); }

/// Gives and takes arrays that have ghosts, and that run backwards along x, in the memory of `owner`.
void expect_any_strides(const Options& owner, const Options& solver_options) {
  const fields::Executor executor(owner);
  const Mesh mesh{edges(5), edges(3), edges(2)};
  const Values density = by_cell(mesh, [](const Vector& at, double) { return 1 + at[0] + 2 * at[1] + 4 * at[2]; });
  fields::Field<double> field(executor, mesh.shape(), {2, 1, 1});
  CellArray<double> backwards = field.cells();
  backwards.data += 4;
  backwards.stride[0] = -1;
  fields::copy(executor, "test", mesh.shape(), cell_array(density.data(), mesh), backwards);

  Solver solver({.mesh = mesh}, solver_options);
  solver.set_state({.density = backwards, .specific_energy = backwards});
  solver.add_energy(backwards, 2.0);
  solver.set_energy_source(backwards);
  solver.get(Quantity::energy_density, backwards);
  Values found(density.size());
  fields::copy(executor, "test", mesh.shape(), backwards, cell_array(found.data(), mesh));
  for (std::size_t n = 0; n < found.size(); ++n) EXPECT_DOUBLE_EQ(found[n], density[n] * (density[n] + 2));
  EXPECT_NEAR(solver.advance(0.5).source_energy, 0.5 * 4.5, 1e-14);
}

TEST(Hydro, TakesArraysWithAnyStrides) { expect_any_strides({}, test_options()); }
TEST_F(HydroOnGpu, TakesArraysOnTheDevice) { expect_any_strides({.device = "cuda"}, {.device = "cuda:0"}); }

TEST(Hydro, MaterialsOfAMixedCellKeepTheirOwnDensities) {
  const Mesh mesh{edges(2), edges(2)};
  const Values numbers{0.25, 0.75, 1000, 2, 1e5};
  const auto everywhere = [&](int n) { return CellArray<const double>{&numbers[n]}; };
  Solver solver({.mesh = mesh, .materials = {water, air}}, test_options());
  solver.set_state({.pressure = everywhere(4),
                    .fractions = {everywhere(0), everywhere(1)},
                    .material_densities = {everywhere(2), everywhere(3)}});
  solver.advance(1e-3);
  Values own(4);
  solver.get(MaterialQuantity::own_density, 1, cell_array(own.data(), mesh));
  EXPECT_EQ(spread(own, 2.0), 0.0);
  EXPECT_EQ(solver.totals().material_mass, (Values{250, 1.5}));
  EXPECT_DOUBLE_EQ(solver.totals().internal_energy, 0.25 * (1e5 + 4.4 * 6e8) / 3.4 + 0.75 * 1e5 / 0.4);
}

TEST(Hydro, EndsOnTheTimeOrAtALimit) {
  Tank tank(open(tube(0, edges(10))), [](const Vector&) { return Point{1.4, {3, 0, 0}, 1}; });
  EXPECT_NEAR(tank.stable_step(), 0.8 * 0.1 / (3 + 1), 1e-15);
  const Report whole = tank.advance(0.11);
  EXPECT_EQ(whole.elapsed, 0.11);
  EXPECT_EQ(tank.time(), 0.11);
  EXPECT_EQ(whole.cycles, 6);
  EXPECT_EQ(tank.advance(0.0).cycles, 0);
  EXPECT_EQ(tank.advance(0.1, {.max_step = 0.01}).cycles, 10);
  EXPECT_NEAR(tank.advance(infinity, {.max_cycles = 3}).elapsed, 0.06, 1e-14);
  EXPECT_EQ(tank.advance(1.0, {.monitor = [](const Report& so_far) { return so_far.cycles < 2; }}).cycles, 2);
}

TEST(Hydro, StepShrinksForASourceInColdGas) {
  const Problem problem = tube(0, edges(50));
  Tank tank(problem, [](const Vector&) { return Point{.pressure = 1e-12}; });
  const Values power = by_cell(problem.mesh, [](const Vector& at, double) { return at[0] < 0.2 ? 5.0 : 0.0; });
  tank.set_energy_source(tank.cells(power));
  ASSERT_GT(tank.stable_step(), 1e3);
  const Report report = tank.advance(0.5);
  EXPECT_GT(report.repeated_cycles, 0);
  EXPECT_NEAR(energy_of(tank.totals()), 0.5 + 2.5e-12, 1e-14);

  Tank careful(problem, [](const Vector&) { return Point{.pressure = 1e-12}; });
  careful.set_energy_source(tank.cells(power));
  careful.advance(0.5, {.max_step = 1e-3});
  EXPECT_NEAR(tank.totals().kinetic_energy / careful.totals().kinetic_energy, 1.0, 0.02);
  tank.set_energy_source({});
  EXPECT_EQ(tank.advance(0.1).source_energy, 0.0);
}

template <class Error = InputError>
std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

void expect_error(const std::string& start, const std::function<void()>& call) {
  EXPECT_EQ(error_of(call).substr(0, start.size()), start);
}

TEST(Hydro, ASinkThatEmptiesACellIsAnError) {
  Tank tank(tube(0, edges(1)), [](const Vector&) { return Point{}; });
  const Values sink{-1.0};
  tank.set_energy_source(tank.cells(sink));
  EXPECT_NE(error_of<RunError>([&] { tank.advance(3.0); }).find("keeps cell (0, 0, 0)"), std::string::npos);
  EXPECT_NEAR(tank.time(), 2.5, 1e-5);
  EXPECT_NEAR(tank.totals().internal_energy, 2.5 - tank.time(), 1e-14);
}

TEST(Hydro, RefusesBadProblems) {
  const Mesh mesh{edges(3), edges(2)};
  const auto refuses = [](const std::string& start, const Problem& problem, const Options& options = {}) {
    expect_error(start, [&] { const Solver solver(problem, options); });
  };
  refuses("mesh.y: edge 1 is 0", {.mesh = {edges(3), {1.0, 0.0}}});
  refuses("materials: has 0 entries", {mesh, {}});
  refuses("materials.1.gamma: is 1.", {mesh, {air, {1.0, 0.0}}});
  refuses("materials.0.p_infinity: is -1.", {mesh, {{1.4, -1.0}}});
  refuses("hydro.courant: is 1.", {.mesh = mesh, .courant = 1.0});
  refuses("run.device: is 'gpu'", {mesh}, {.device = "gpu"});
  refuses("run.threads: is 0", {mesh}, {.threads = 0});
  expect_error("advance: was called before set_state", [&] { Solver({mesh}).advance(1.0); });
  EXPECT_NEAR(memory_bytes({.mesh = {edges(4096), edges(4096)}}) / (4096.0 * 4096.0), 112.0, 0.5);
}

TEST(Hydro, BadInputChangesNothing) {
  const Mesh mesh{edges(3), edges(2)};
  Tank tank({mesh, {air, helium}}, [](const Vector& at) { return Point{1 + at[0], {}, 1, {at[1], 1 - at[1]}}; });
  const Values pressure = tank.read(Quantity::pressure);
  const std::vector<Values> arrays{Values(6, 0.5), {1, 1, 1, 1, -2, NAN}, Values(6, 0.0)};
  const auto half = tank.cells(arrays[0]);
  const auto bad = tank.cells(arrays[1]);
  const auto zero = tank.cells(arrays[2]);
  const auto refuses = [&](const std::string& start, const std::function<void(State&)>& spoil) {
    State state{.density = half, .pressure = half, .fractions = {half, half}};
    spoil(state);
    expect_error(start, [&] { tank.set_state(state); });
  };
  refuses("state.density: cell (1, 1, 0) has density -2 kg/m^3, the first of 2 bad cells.",
          [&](State& s) { s.density = bad; });
  refuses("state.density: cell (0, 0, 0) has density 0", [&](State& s) { s.density = zero; });
  refuses("state.density: is missing", [&](State& s) { s.density = {}; });
  refuses("state.density: was given an array that is marked as device",
          [&](State& s) { s.density.memory = Memory::device; });
  refuses("state.pressure: is given, and so is", [&](State& s) { s.specific_energy = half; });
  refuses("state.pressure: cell (1, 1, 0) has pressure + p_infinity = -2", [&](State& s) { s.pressure = bad; });
  refuses("state.velocity.1: cell (2, 1, 0) has velocity nan", [&](State& s) { s.velocity[1] = bad; });
  refuses("state.velocity.2: is given", [&](State& s) { s.velocity[2] = half; });
  refuses("state.fractions: has 1 arrays", [&](State& s) { s.fractions = {half}; });
  refuses("state.fractions: cell (0, 0, 0) has fractions that add up to 0.5", [&](State& s) { s.fractions[1] = zero; });
  refuses("state.fractions.1: was given a null array", [&](State& s) { s.fractions[1] = {}; });
  refuses("state.material_densities: cell (0, 0, 0) has density 0", [&](State& s) {
    s.density = {};
    s.material_densities = {half, zero};
  });
  expect_error("add_energy: cell (0, 0, 0) has pressure + p_infinity = -", [&] { tank.add_energy(half, -10.0); });
  expect_error("set_energy_source: cell (2, 1, 0)", [&] { tank.set_energy_source(bad); });
  expect_error("advance.dt: is -1", [&] { tank.advance(-1.0); });
  expect_error("advance.dt: is infinite", [&] { tank.advance(infinity); });
  expect_error("advance.max_step: is 0", [&] { tank.advance(1.0, {.max_step = 0.0}); });
  expect_error("get.material: is 2", [&] { (void)tank.read(MaterialQuantity::fraction, 2); });
  EXPECT_EQ(tank.read(Quantity::pressure), pressure);
  EXPECT_EQ(tank.advance(0.1).source_energy, 0.0);
}

}  // namespace
}  // namespace neutral::hydro::test
