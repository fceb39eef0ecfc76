// One-speed problems with known answers. They are stated in centimetres; the same numbers serve here as metres.

#include "support/support.h"

namespace neutral::test {
namespace {

struct PulseRow {
  int step = 0;
  int cell = 0;
  std::array<double, 2> mean_flux{};
  std::array<double, 2> end_flux{};
};

const std::vector<PulseRow> azurv1{
#include "reference/azurv1.inc"
};
const std::vector<std::array<Truth, 2>> kobayashi3{
#include "reference/kobayashi3.inc"
};
const std::vector<double> reed{
#include "reference/reed.inc"
};

/// The census's neutrons per metre of x.
CellTally census_density(const Solver& solver) {
  const std::vector<double>& x = solver.mesh().x;
  std::vector by_batch(x.size() - 1, std::vector<double>(solver.options().batches));
  for (const Particle& particle : solver.census()) {
    const std::int64_t cell = particle.cell[0];
    by_batch[cell][particle.batch] += particle.weight / (x[cell + 1] - x[cell]);
  }
  return {each(by_batch, [](const auto& sums) { return mean_of(sums).mean; }),
          each(by_batch, [](const auto& sums) { return *mean_of(sums).std_err; })};
}

void expect_azurv1(double scattering_ratio, int column) {
  const Mesh mesh = slab(even_edges(-10.25, 10.25, 41));
  const Problem problem = filled(mesh, pulse(layer(mesh, 0, 0)), OneSpeed{scattering_ratio, 1.0 - scattering_ratio});
  for_each_capture(test_options(400'000), [&](const Options& options) {
    Solver solver(problem, options);
    for (int step = 0; step < 10; ++step) {
      SCOPED_TRACE(step);
      std::vector<Truth> mean_flux(41);
      std::vector<Truth> end_flux(41);
      for (const PulseRow& row : azurv1) {
        if (row.step != step) continue;
        mean_flux[20 - row.cell] = mean_flux[20 + row.cell] = {row.mean_flux[column], 1e-6};
        end_flux[20 - row.cell] = end_flux[20 + row.cell] = {row.end_flux[column], 1e-6};
      }
      checked_advance(solver, time_to_fly(1.0));
      EXPECT_TRUE(cells_agree(solver.tally(Score::fluence, Period::last_step), mean_flux, 0.5));
      EXPECT_TRUE(cells_agree(census_density(solver), end_flux, 0.5));
    }
    const double loss = 1.0 - scattering_ratio;
    EXPECT_TRUE(agrees(solver.totals(Period::run).track_length, loss > 0 ? -std::expm1(-10 * loss) / loss : 10.0));
  });
}

TEST(Azurv1, PureScatterer) { expect_azurv1(1.0, 0); }
TEST(Azurv1, HalfAbsorbing) { expect_azurv1(0.5, 1); }

void expect_kobayashi(double scattering_ratio, int column, const Truth& leakage) {
  Mesh mesh = make_mesh({{0, 0, 0}, {60, 100, 60}}, {6, 10, 6}, Boundary::vacuum);
  for (const Face face : {Face::x_min, Face::y_min, Face::z_min}) set_boundary(mesh, face, Boundary::reflective);
  const OneSpeed material{scattering_ratio, 1.0 - scattering_ratio};
  Problem problem = filled(mesh, {{{0, 0, 0}, {10, 10, 10}}, mev, Isotropic{}, Rate{1000.0}}, material, 0.1);
  for (const Box& leg : {Box{{0, 10, 0}, {10, 60, 10}}, Box{{10, 50, 0}, {40, 60, 10}}, Box{{30, 50, 10}, {40, 60, 40}},
                         Box{{30, 60, 30}, {40, 100, 40}}}) {
    add_region(problem, leg, material, 1e-4);
  }
  std::vector<Truth> flux(kobayashi3.size());
  for (std::size_t cell = 0; cell < flux.size(); ++cell) flux[cell] = kobayashi3[cell][column];

  for_each_capture(test_options(4'000'000), [&](const Options& options) {
    const Outcome outcome = run(problem, options);
    EXPECT_TRUE(cells_agree(outcome.fluence, flux, 0.2));
    EXPECT_TRUE(agrees(outcome.totals.leakage, leakage));
  });
}

TEST(Kobayashi3, PureAbsorber) { expect_kobayashi(0.0, 0, {1.089, 5e-4}); }
TEST(Kobayashi3, HalfScattering) { expect_kobayashi(0.5, 1, {5.328, 0.007 / 5.328}); }

TEST(Reed, FluxAndLeakage) {
  Mesh mesh = slab(even_edges(0, 8, 80));
  set_boundary(mesh, Face::x_min, Boundary::reflective);
  Problem problem = empty(mesh, {layer(mesh, 0, 2), mev, Isotropic{}, Rate{100.0}});
  problem.sources.push_back({layer(mesh, 5, 6), mev, Isotropic{}, Rate{1.0}});
  add_region(problem, layer(mesh, 0, 2), OneSpeed{0.0, 50.0});
  add_region(problem, layer(mesh, 2, 3), OneSpeed{0.0, 5.0});
  add_region(problem, layer(mesh, 5, 8), OneSpeed{0.9, 0.1});
  std::vector<Truth> flux(reed.size());
  for (std::size_t cell = 0; cell < flux.size(); ++cell) flux[cell] = {reed[cell], 1e-4};

  for_each_capture(test_options(5'000'000), [&](const Options& options) {
    const Outcome outcome = run(problem, options);
    EXPECT_TRUE(cells_agree(outcome.fluence, flux, 0.9));
    EXPECT_TRUE(agrees(outcome.totals.leakage, {0.13214, 1e-4}));
    EXPECT_TRUE(agrees(outcome.totals.absorption, 101.0 - 0.13214));
  });
}

/// The exponential integral E_n(x), by its recurrence.
double exponential_integral(int n, double x) {
  if (x == 0.0) return 1.0 / (n - 1);
  double value = -std::expint(-x);
  for (int order = 1; order < n; ++order) value = (std::exp(-x) - x * value) / order;
  return value;
}

/// `passing` is the share of the source that gets past a depth.
void expect_absorber_slab(const Direction& direction, const std::function<double(double)>& passing) {
  const Mesh mesh = slab({0, 0.5, 1, 1.5, 2, 3, 4, 5});
  std::vector<Truth> fluence;
  std::vector<Truth> deposit;
  for (const Box& cell : cell_boxes(mesh)) {
    const double absorbed = passing(cell.lower[0]) - passing(cell.upper[0]);
    fluence.push_back({absorbed / volume(cell)});
    deposit.push_back({absorbed * mev});
  }
  for_each_capture(test_options(2'000'000), [&](const Options& options) {
    const Outcome outcome = run(filled(mesh, pulse(layer(mesh, 0, 0), direction), OneSpeed{0.0, 1.0}), options);
    EXPECT_TRUE(cells_agree(outcome.fluence, fluence));
    EXPECT_TRUE(cells_agree(outcome.deposition, deposit));
    EXPECT_TRUE(agrees(leakage_through(outcome.totals, Face::x_max), passing(5.0)));
    EXPECT_TRUE(agrees(leakage_through(outcome.totals, Face::x_min), 1.0 - passing(0.0)));
    EXPECT_TRUE(agrees(outcome.totals.absorption, passing(0.0) - passing(5.0)));
  });
}

TEST(AbsorberSlab, Beam) {
  expect_absorber_slab(Beam{{1, 0, 0}}, [](double x) { return std::exp(-x); });
}

TEST(AbsorberSlab, CosineSource) {
  expect_absorber_slab(Cosine{{1, 0, 0}}, [](double x) { return 2.0 * exponential_integral(3, x); });
}

TEST(AbsorberSlab, IsotropicSourceOnItsFace) {
  expect_absorber_slab(Isotropic{}, [](double x) { return 0.5 * exponential_integral(2, x); });
}

TEST(AbsorberSlab, EscapeFromAUniformSource) {
  for_each_capture(test_options(1'000'000), [](const Options& options) {
    for (const auto& [thickness, escape] : {std::pair{1.0, 0.3903080}, {5.0, 0.0998244}}) {
      const Mesh mesh = slab(even_edges(0, thickness, 3));
      EXPECT_TRUE(agrees(run(filled(mesh, pulse(extent(mesh)), OneSpeed{0.0, 1.0}), options).totals.leakage, escape));
    }
  });
}

}  // namespace
}  // namespace neutral::test
