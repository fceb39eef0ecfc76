// Flows whose answers are known. Each test prints the figures that docs/hydro.md quotes.

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "flows.h"
#include "riemann.h"

namespace neutral::hydro::test {
namespace {

/// A break at `place` along an axis. The sides are two materials if the problem has two.
Flow broken(int axis, const Side& left, const Side& right, double place = 0.5) {
  return [=](const Vector& at) {
    const Side& side = at[axis] < place ? left : right;
    Point point{side.density, {}, side.pressure};
    point.velocity[axis] = side.velocity;
    if (left.material.gamma != right.material.gamma) point.fractions = at[axis] < place ? Values{1, 0} : Values{0, 1};
    return point;
  };
}

double density_error(const Tank& tank, int axis, const Riemann& exact, double place = 0.5) {
  return tank.error(tank.read(Quantity::density),
                    [&](const Vector& at) { return exact.at((at[axis] - place) / tank.time()).density; });
}

/// Halves the cells twice, and expects the error to fall nearly fourfold each time.
void expect_second_order(const char* name, std::int64_t cells, const std::function<double(std::int64_t)>& error) {
  const std::array errors{error(cells), error(2 * cells), error(4 * cells)};
  const std::array orders{std::log2(errors[0] / errors[1]), std::log2(errors[1] / errors[2])};
  std::printf("%s: errors %.3g, %.3g, %.3g; orders %.2f, %.2f\n", name, errors[0], errors[1], errors[2], orders[0],
              orders[1]);
  EXPECT_GT(orders[0], 1.8) << name;
  EXPECT_GT(orders[1], 1.9) << name;
}

constexpr Side sod_left{1.0, 0.0, 1.0};
constexpr Side sod_right{0.125, 0.0, 0.1};

TEST(Hydro, ExactRiemannSolverGivesSodsStarState) {
  const Riemann sod(sod_left, sod_right);
  EXPECT_NEAR(sod.pressure(), 0.3031302, 1e-7);
  EXPECT_NEAR(sod.velocity(), 0.9274526, 1e-7);
  EXPECT_NEAR(sod.at(0.9).density, 0.4263194, 1e-7);
  EXPECT_NEAR(sod.at(1.752).density, 0.2655737, 1e-7);
  EXPECT_EQ(sod.at(1.753).density, 0.125);
}

TEST(Hydro, SodAlongEachAxis) {
  const Riemann exact(sod_left, sod_right);
  for (const int axis : {0, 1, 2}) {
    for (const double swing : {0.0, 0.5}) {
      SCOPED_TRACE(testing::Message() << "axis " << axis << ", swing " << swing);
      const Values along = edges(400, swing);
      Tank tank(tube(axis, along), broken(axis, sod_left, sod_right));
      tank.advance(0.2);
      const auto at = [&](Quantity quantity, double x) {
        return tank.read(quantity)[std::ranges::upper_bound(along, x) - along.begin() - 1];
      };
      const double error = density_error(tank, axis, exact);
      std::printf("Sod: error %.3g, density behind the shock %.6f\n", error, at(Quantity::density, 0.77));
      EXPECT_LT(error, 1.5e-3);
      // A shock that runs into wider cells thickens, and what it takes for that is missing behind it.
      const double tolerance = swing > 0 ? 2e-3 : 7e-4;
      for (const double x : {0.59, 0.77}) {
        EXPECT_NEAR(at(Quantity::pressure, x) / 0.3031302, 1, tolerance);
        EXPECT_NEAR(at(velocity_along(axis), x) / 0.9274526, 1, tolerance);
        EXPECT_NEAR(at(Quantity::density, x) / (x < 0.68 ? 0.4263194 : 0.2655737), 1, tolerance);
        EXPECT_NEAR(at(Quantity::specific_energy, x) / (x < 0.68 ? 1.7776001 : 2.8535409), 1, tolerance);
      }
      EXPECT_GT(at(Quantity::density, 0.8504311 - 0.005), 0.25);
      EXPECT_LT(at(Quantity::density, 0.8504311 + 0.005), 0.14);
      const Totals totals = tank.totals();
      EXPECT_NEAR(totals.mass, 0.5625, 1e-14);
      EXPECT_NEAR(energy_of(totals), 1.375, 1e-14);
      EXPECT_NEAR(totals.momentum[axis], 0.9 * 0.2, 1e-14);
    }
  }
}

/// A captured shock is a few cells thick. Along each axis and the diagonal, the exact radius must lie within 1.2 cells
/// of where the density is half way up to its peak; 1.8 in 3D, where the true shell is thinner.
void expect_shock_at(double radius, const Tank& tank, std::int64_t cells, int dimensions) {
  const Values density = tank.read(Quantity::density);
  std::vector<std::int64_t> strides{1, cells, cells * cells};
  strides.resize(dimensions);
  strides.push_back(std::accumulate(strides.begin(), strides.end(), std::int64_t{0}));
  for (const std::int64_t stride : strides) {
    Values line(cells);
    for (std::int64_t n = 0; n < cells; ++n) line[n] = density[n * stride];
    const double level = (1 + std::ranges::max(line)) / 2;
    std::int64_t n = cells - 2;
    while (n > 0 && line[n] < level) --n;
    const double spacing = (stride == strides.back() ? std::sqrt(dimensions) : 1.0) / cells;
    const double found = spacing * (n + 0.5 + (line[n] - level) / (line[n] - line[n + 1]));
    std::printf("Sedov on %ld cells: radius %.4f, exact %.4f\n", cells, found, radius);
    EXPECT_NEAR(found, radius, 0.6 * dimensions / cells) << "stride " << stride;
  }
}

Flow blast(double energy_density, double reach, int dimensions) {
  return [=](const Vector& at) {
    const bool hot = *std::max_element(at.begin(), at.begin() + dimensions) < reach;
    return Point{.pressure = 0.4 * (hot ? energy_density : 1e-6)};
  };
}

TEST(Hydro, CylindricalSedovBlast) {
  const auto figures = [](std::int64_t n) {
    Tank tank({.mesh = {edges(n), edges(n)}}, blast(0.25 * n * n / 4, 2.0 / n, 2));
    const double energy = energy_of(tank.totals());
    for (const double time : {0.1, 0.25, 0.5}) {
      tank.advance(time - tank.time());
      expect_shock_at(1.004022 * std::sqrt(time), tank, n, 2);
    }
    EXPECT_NEAR(energy_of(tank.totals()), energy, 1e-14 * energy);
    return std::array{tank.totals().kinetic_energy / energy,
                      tank.read(Quantity::pressure)[0] / (0.70995 * 0.70995 / 1.2)};
  };
  // The kinetic share of the energy, and the central pressure over the shock's. A shock leaves errors of first order,
  // which 2 fine - coarse takes out.
  const std::array exact{0.2088, 0.37292};
  const auto coarse = figures(64);
  const auto fine = figures(128);
  for (std::size_t n = 0; n < exact.size(); ++n) {
    std::printf("Sedov: %.4f, extrapolated %.4f, exact %.4f\n", fine[n], 2 * fine[n] - coarse[n], exact[n]);
    EXPECT_NEAR(fine[n] / exact[n], 1, 0.03);
    EXPECT_NEAR((2 * fine[n] - coarse[n]) / exact[n], 1, 0.005);
  }
}

// For gamma = 1.4, R = (E t^2 / (0.851072 rho))^(1/5).
TEST(Hydro, SphericalSedovBlast) {
  constexpr std::int64_t n = 40;
  Tank tank({.mesh = {edges(n), edges(n), edges(n)}}, blast(0.851072 / 8 * n * n * n / 8, 2.0 / n, 3));
  tank.advance(0.5);
  expect_shock_at(std::pow(0.5, 0.4), tank, n, 3);
}

TEST(Hydro, MovingVortexConvergesAtSecondOrder) {
  // An isentropic vortex, in which the pressure's gradient holds the fluid on its circles.
  const auto vortex = [](const Vector& at, double time) {
    const double x = (at[0] - 0.45 - time) * 14;
    const double y = (at[1] - 0.48 - 0.5 * time) * 14;
    const double spin = 0.8 * std::exp((1 - x * x - y * y) / 2);
    const double temperature = 1 - spin * spin / 7;
    return Point{std::pow(temperature, 2.5), {1 - spin * y, 0.5 + spin * x, 0}, std::pow(temperature, 3.5)};
  };
  for (const double swing : {0.0, 0.4}) {
    expect_second_order(swing > 0 ? "vortex, uneven" : "vortex", 32, [&](std::int64_t n) {
      Tank tank(open({.mesh = {edges(n, swing), edges(n, -swing)}}), [&](const Vector& at) { return vortex(at, 0); });
      tank.advance(0.1);
      return tank.error(tank.read(Quantity::density), [&](const Vector& at) { return vortex(at, 0.1).density; });
    });
  }
}

TEST(Hydro, StandingWaveInALiquidConvergesAtSecondOrderIn3D) {
  const double sound = std::sqrt(4.4 * (1e5 + 6e8) / 1000);
  const auto mode = [](const Vector& at) {
    return std::cos(M_PI * at[0]) * std::cos(M_PI * at[1]) * std::cos(M_PI * at[2]);
  };
  expect_second_order("standing wave", 10, [&](std::int64_t n) {
    Tank tank({.mesh = {edges(n), edges(n, 0.3), edges(n)}, .materials = {water}}, [&](const Vector& at) {
      return Point{1000 + 100 * mode(at) / (sound * sound), {}, 1e5 + 100 * mode(at)};
    });
    tank.advance(2.0 / (std::sqrt(3.0) * M_PI * sound));
    return tank.error(tank.read(Quantity::pressure),
                      [&](const Vector& at) { return 1e5 + 100 * std::cos(2.0) * mode(at); });
  });
}

// With u = (x - 1/2) / (1 + t), materials of one gamma thin evenly while their fractions stretch. Only the middle is
// compared: what the ends send in has not reached it.
TEST(Hydro, StretchedFractionsConvergeAtSecondOrder) {
  const auto fractions = [](double x) {
    const double first = 0.3 + 0.2 * std::tanh(12 * x);
    const double second = 0.25 - 0.2 * std::tanh(8 * x - 0.5);
    return Values{first, second, 1 - first - second};
  };
  expect_second_order("fractions", 50, [&](std::int64_t n) {
    Problem problem = open(tube(0, edges(n)));
    problem.materials = {air, air, air};
    Tank tank(problem, [&](const Vector& at) { return Point{1, {at[0] - 0.5, 0, 0}, 0.01, fractions(at[0] - 0.5)}; });
    tank.advance(0.5);
    const Values found = tank.read(MaterialQuantity::fraction, 2);
    double error = 0.0;
    for (std::int64_t cell = n / 5; cell < n - n / 5; ++cell) {
      error += std::abs(found[cell] - fractions(((cell + 0.5) / n - 0.5) / 1.5)[2]) / n;
    }
    return error;
  });
}

// Heating by q cos(kx) from rest gives, in linear acoustics, p' = (gamma - 1) q cos(kx) sin(ckt) / (ck).
TEST(Hydro, SourceDrivesSoundAtSecondOrder) {
  const double omega = std::sqrt(1.4) * M_PI;
  expect_second_order("source", 32, [&](std::int64_t n) {
    const Problem problem = tube(1, edges(n));
    Tank tank(problem, [](const Vector&) { return Point{}; });
    const Values power = by_cell(problem.mesh, [](const Vector& at, double) { return 1e-6 * std::cos(M_PI * at[1]); });
    tank.set_energy_source(tank.cells(power));
    tank.advance(0.6);
    return tank.error(tank.read(Quantity::pressure), [&](const Vector& at) {
      return 1 + 0.4e-6 * std::cos(M_PI * at[1]) * std::sin(omega * 0.6) / omega;
    });
  });
}

TEST(Hydro, HardRiemannProblemsStayPositiveAndConverge) {
  struct Case {
    const char* name;
    Side left;
    Side right;
    double place;
    double time;
    double error = 5e-3;  ///< of the density, over the mass, on 800 cells
    double gain = 2.5;    ///< from 200 cells to 800: a smeared contact converges at order 2/3
  };
  // The first sends the error of its first steps down two wide fans. The second has a thin, dense shell.
  for (const Case& test : {Case{"near vacuum", {1, -2, 0.4}, {1, 2, 0.4}, 0.5, 0.15, 5e-3, 1.5},
                           Case{"pressure ratio 1e5", {1, 0, 1000}, {1, 0, 0.01}, 0.5, 0.012, 2e-2},
                           Case{"cold collision", {1, 1, 1e-6}, {1, -1, 1e-6}, 0.5, 1.0},
                           Case{"pressure ratio 1e9", {1, 0, 0.2 / 3, helium}, {1e-3, 0, 2e-10 / 3, helium}, 0.3, 0.6},
                           Case{"liquid in tension", {1000, -100, 1e5, water}, {1000, 100, 1e5, water}, 0.5, 2e-4},
                           Case{"air and helium", {1, 0, 1, air}, {0.125, 0, 0.1, helium}, 0.5, 0.2},
                           Case{"water and air", {1000, 0, 1e9, water}, {50, 0, 1e5, air}, 0.7, 2.2e-4}}) {
    SCOPED_TRACE(test.name);
    const Riemann exact(test.left, test.right);
    Values errors;
    for (const std::int64_t cells : {200, 800}) {
      Problem problem = open(tube(0, edges(cells)));
      problem.materials = {test.left.material};
      if (test.left.material.gamma != test.right.material.gamma) problem.materials.push_back(test.right.material);
      Tank tank(problem, broken(0, test.left, test.right, test.place));
      const Report report = tank.advance(test.time);
      EXPECT_GT(std::ranges::min(tank.read(Quantity::density)), 0.0);
      EXPECT_GT(std::ranges::min(tank.read(Quantity::sound_speed)), 0.0);
      errors.push_back(density_error(tank, 0, exact, test.place) / tank.totals().mass);
      std::printf("%s: error %.3g in %ld cycles, %ld repeated\n", test.name, errors.back(), report.cycles,
                  report.repeated_cycles);
    }
    EXPECT_LT(errors[1], errors[0] / test.gain);
    EXPECT_LT(errors[1], test.error);
  }
}

TEST(Hydro, OpensAVacuumWithoutFailing) {
  Tank tank(open(tube(0, edges(200))), broken(0, {1, -30, 0.4}, {1, 30, 0.4}));
  const Report report = tank.advance(0.01);
  const Values density = tank.read(Quantity::density);
  EXPECT_GT(std::ranges::min(density), 0.0);
  EXPECT_LT(density[100], 2e-3);
  EXPECT_GT(std::ranges::min(tank.read(Quantity::pressure)), 0.0);
  EXPECT_NEAR(report.mass_out, 2 * 30 * 0.01, 1e-9);
}

TEST(Hydro, DropsCrossTheMeshWithoutDisturbingThePressure) {
  const Problem problem = open({.mesh = {edges(48, 0.3), edges(40)}, .materials = {air, water, helium}});
  Tank tank(problem, [](const Vector& at) {
    Point point{1.2, {300, 200, 0}, 1e5, {1, 0, 0}};
    if (std::hypot(at[0] - 0.3, at[1] - 0.3) < 0.15) point = {1000, point.velocity, 1e5, {0, 1, 0}};
    if (std::hypot(at[0] - 0.4, at[1] - 0.4) < 0.1) point = {0.17, point.velocity, 1e5, {0, 0, 1}};
    return point;
  });
  const auto centre_of_water = [&] {
    const Values mass = tank.read(MaterialQuantity::partial_density, 1);
    double moment = 0.0;
    std::size_t cell = 0;
    by_cell(problem.mesh, [&](const Vector& at, double volume) { return moment += at[0] * volume * mass[cell++]; });
    return moment / tank.totals().material_mass[1];
  };
  const double start = centre_of_water();
  tank.advance(5e-4);
  std::printf("drops: pressure off by %.1e\n", spread(tank.read(Quantity::pressure), 1e5) / 1e5);
  EXPECT_NEAR(centre_of_water() - start, 0.15, 2e-3);
  EXPECT_LT(spread(tank.read(Quantity::pressure), 1e5), 1e-4);  // 1e-13 of the water's energy density
  EXPECT_LT(spread(tank.read(Quantity::velocity_x), 300), 1e-7);
  const Values fraction = tank.read(MaterialQuantity::fraction, 1);
  const Values own = tank.read(MaterialQuantity::own_density, 1);
  for (std::size_t cell = 0; cell < own.size(); ++cell) {
    ASSERT_NEAR(fraction[cell] * own[cell], fraction[cell] * 1000, 1e-7) << cell;
  }
}

// Or a mixed cell in tension can leave the physical states. Between equal densities and pressures, the contact moves at
// the mean of the velocities.
TEST(Hydro, FractionsMoveWithTheContactInSupersonicFlow) {
  Problem problem = open(tube(0, edges(2)));
  problem.materials = {air, water};
  Tank tank(problem, [](const Vector& at) {
    return at[0] < 0.5 ? Point{1000, {3000, 0, 0}, 1e5, {1, 0}} : Point{1000, {2000, 0, 0}, 1e5, {0, 1}};
  });
  tank.advance(1e-5);
  EXPECT_NEAR(tank.read(MaterialQuantity::fraction, 0)[1], 2500 * 1e-5 / 0.5, 1e-15);
}

// The pulse raises the pressure by (gamma - 1) q. Each half of it runs off, and comes back from a free face as tension.
TEST(Hydro, PulseInALiquidSlabGivesTheJumpOfItsEquationOfState) {
  Problem problem = tube(0, edges(400));
  problem.materials = {water, air};
  Tank tank(problem, [](const Vector& at) {
    return at[0] < 0.8 ? Point{1000, {}, 1e5, {1, 0}} : Point{1.2, {}, 1e5, {0, 1}};
  });
  const Values heat = by_cell(problem.mesh, [](const Vector& at, double) { return at[0] < 0.2 ? 1.0 : 0.0; });
  tank.add_energy(tank.cells(heat), 1e6);
  EXPECT_NEAR(tank.read(Quantity::pressure)[0], 1e5 + 3.4e6, 1e-5);
  const double sound = std::sqrt(4.4 * (1e5 + 6e8) / 1000);
  tank.advance(0.5 / sound);
  EXPECT_NEAR(tank.read(Quantity::pressure)[200] - 1e5, 1.7e6, 0.003 * 1.7e6);
  tank.advance(0.6 / sound);
  EXPECT_NEAR(tank.read(Quantity::pressure)[200] - 1e5, -1.7e6, 0.02 * 1.7e6);
}

}  // namespace
}  // namespace neutral::hydro::test
