#include "soak_case.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "support/nuclides.h"
#include "support/options.h"
#include "support/problems.h"

namespace neutral::test {
namespace {

/// The standard's distributions differ from library to library, so these are worked out here.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double real(double from, double to) { return std::lerp(from, to, static_cast<double>(bits_() >> 11) * 0x1p-53); }
  /// Even in the logarithm.
  double spread(double from, double to) { return from * std::pow(to / from, real(0, 1)); }
  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(bits_() % count); }
  bool one_in(std::int64_t count) { return below(count) == 0; }
  template <class T>
  T of(const std::vector<T>& choices) {
    return choices[below(std::ssize(choices))];
  }
  /// About one in `zeros` is 0, but never the first.
  std::vector<double> field(std::int64_t count, double from, double to, std::int64_t zeros) {
    std::vector<double> values(count);
    for (std::int64_t n = 0; n < count; ++n) values[n] = n > 0 && one_in(zeros) ? 0.0 : spread(from, to);
    return values;
  }

 private:
  std::mt19937_64 bits_;
};

/// Widths are even, or differ by up to 1e6. The origin is up to 1e11 of the least away.
std::vector<double> pick_edges(Dice& dice, double length, std::int64_t cells) {
  const auto contrast = dice.of<double>({1.0, 1.0, 5.0, 1e6, 1e6});
  std::vector<double> edges{0.0};
  const bool graded = dice.one_in(2);
  for (std::int64_t n = 0; n < cells; ++n) {
    const double place = static_cast<double>(n) / static_cast<double>(std::max<std::int64_t>(cells - 1, 1));
    edges.push_back(edges.back() + std::pow(contrast, graded ? place : dice.real(0, 1)));
  }
  const double least = length / edges.back();
  const auto side = dice.of<double>({-1, 1});
  const double from = dice.one_in(3) ? -length * dice.of<double>({0, 0.5}) : side * least * dice.spread(1, 1e11);
  if (contrast == 1.0) return even_edges(from, from + length, cells);
  for (double& edge : edges) edge = from + edge * least;
  return edges;
}

Mesh pick_mesh(Dice& dice, double length, bool steady) {
  const int dimensions = dice.one_in(2) ? 2 : 3;
  const double most = dice.one_in(4) ? (dimensions == 2 ? 500 : 70) : 24;
  const double usual = dice.spread(most / 6, most);
  Mesh mesh;
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto cells = static_cast<std::int64_t>(dice.one_in(12) ? 1.0 : usual * dice.real(0.5, 1.5));
    (axis == 0 ? mesh.x : (axis == 1 ? mesh.y : mesh.z)) = pick_edges(dice, length * dice.spread(0.33, 3), cells);
    for (int end = 0; end < 2; ++end)
      mesh.boundary[2 * axis + end] = dice.one_in(2) ? Boundary::reflective : Boundary::vacuum;
  }
  if (steady) mesh.boundary[2 + dice.below(2)] = Boundary::vacuum;
  return mesh;
}

/// Often on a face of a cell, or of the mesh.
Vector pick_point(Dice& dice, const Mesh& mesh) {
  Vector point{};
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    const std::vector<double>& edges = mesh.edges(axis);
    const std::int64_t cell = dice.below(std::ssize(edges) - 1);
    point[axis] = dice.of<double>({dice.real(edges.front(), edges.back()), dice.real(edges[cell], edges[cell + 1]),
                                   edges[cell], edges[cell + 1]});
  }
  return point;
}

Box pick_box(Dice& dice, const Mesh& mesh) {
  Box box{pick_point(dice, mesh), pick_point(dice, mesh)};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.upper[axis] < box.lower[axis]) std::swap(box.lower[axis], box.upper[axis]);
  }
  return box;
}

/// Often along an axis or a diagonal. In a steady step it leads to the open face, across y.
Vector pick_direction(Dice& dice, bool steady) {
  Vector along{};
  while (along == Vector{} || (steady && std::abs(along[1]) < 0.1)) {
    for (double& part : along) part = dice.of<double>({-1, 0, 1, dice.real(-1, 1), dice.real(-1, 1)});
  }
  return along;
}

CrossSection pick_barns(Dice& dice, double about) {
  if (dice.one_in(3)) return about;
  Table table;
  const std::int64_t points = 2 + dice.below(300);
  for (const double exponent : even_edges(-5, 7.5, points - 1)) table.energy_ev.push_back(std::pow(10.0, exponent));
  table.barns = dice.field(points, about / 3, about * 3, 50);
  return table;
}

/// Each has a cross section of about 1 m^2/kg, or less, and absorbs in a good share of its collisions.
Makeup pick_makeup(Dice& dice) {
  const std::int64_t kind = dice.below(3);
  if (kind == 0) return OneSpeed{dice.one_in(5) ? 0.0 : dice.real(0, 1), dice.real(0.1, 1)};
  Mixture mixture;
  Evaluated evaluated;
  for (std::int64_t parts = 1 + dice.below(3); parts > 0; --parts) {
    const double mass = dice.one_in(4) ? 1.0 : dice.spread(2, 240);
    const double barns = density_of_unit_barn(mass);
    mixture.push_back({dice.spread(0.01, 1), mass, pick_barns(dice, barns), pick_barns(dice, barns / 3)});
    const Nuclide nuclide = nuclide_with_everything(fmt::format("X{}", dice.below(1'000'000'000)), mass + 1.0);
    evaluated.parts.push_back({std::make_shared<const Nuclide>(nuclide), dice.spread(0.01, 1)});
  }
  return kind == 1 ? Makeup(mixture) : Makeup(evaluated);
}

/// Mostly, the mesh is then up to 30 free paths across.
double pick_density(Dice& dice, double length) {
  return dice.one_in(12) ? dice.spread(1e-30, 1e30) : dice.spread(0.03, 30) / length;
}

std::vector<double> pick_densities(Dice& dice, const SoakCase& soak) {
  const double most = pick_density(dice, soak.length);
  return dice.field(soak.problem.mesh.cell_count(), most / dice.of<double>({1, 2, 1e6}), most,
                    dice.of<std::int64_t>({3, 1'000'000}));
}

Region pick_region(Dice& dice, const SoakCase& soak, const std::string& material) {
  const Mesh& mesh = soak.problem.mesh;
  Box box = pick_box(dice, mesh);
  for (double& upper : box.upper) upper += 0.1 * soak.length;
  const Sphere sphere{pick_point(dice, mesh), soak.length * dice.real(0.1, 1)};
  Region region{dice.of<decltype(Region::shape)>(
                    {box, sphere, Cylinder{sphere.centre, sphere.radius, pick_direction(dice, false)}}),
                material, pick_density(dice, soak.length)};
  if (dice.one_in(3)) region.density = by_cell(pick_densities(dice, soak));
  return region;
}

Source pick_source(Dice& dice, const SoakCase& soak, bool rate) {
  const Mesh& mesh = soak.problem.mesh;
  const Vector point = pick_point(dice, mesh);
  Source source{
      dice.of<Box>({extent(mesh), pick_box(dice, mesh), pick_box(dice, mesh), {point, point}}),
      dice.of<Spectrum>({dice.spread(1e-3, 1.9e7), mev, Watt{0.988e6, 2.249e-6}, Gaussian{14 * mev, 0.2 * mev},
                         Histogram{{1.0, 1e3, 1e5, 1e7}, dice.field(3, 0.1, 1, 4)}}),
      dice.of<Direction>(
          {Isotropic{}, Isotropic{}, Beam{pick_direction(dice, soak.steady)}, Cosine{pick_direction(dice, false)}})};
  if (dice.one_in(4)) source.shape = by_cell(dice.field(mesh.cell_count(), 1e-6, 1, 2));
  const double neutrons = dice.spread(1e-2, 1e2);
  const double dt = time_to_fly(soak.length);
  const double start = soak.steady || dice.one_in(2) ? 0.0 : dt * dice.spread(1e-3, 1);
  const double stop = soak.steady || dice.one_in(2) ? infinity : start + dt * dice.spread(1e-3, 3);
  source.emission = Pulse{neutrons, start};
  if (rate) source.emission = Rate{neutrons / dt, start, stop};
  return source;
}

Options pick_options(Dice& dice, const std::string& device) {
  const Offer offered = offer();
  Options options{.particles = 16 + dice.below(300),
                  .batches = dice.of<std::int64_t>({1, 2, 5, 16}),
                  .seed = static_cast<std::uint64_t>(dice.below(1'000'000'000)),
                  .rng = dice.of<Rng>({Rng::philox, Rng::threefry, Rng::pcg}),
                  .capture = dice.of<Capture>({Capture::analog, Capture::implicit}),
                  .device = device,
                  .tracker = dice.of<std::string>({"tiled", dice.of(offered.trackers)}),
                  .lookup = dice.of(offered.lookups),
                  .layout = dice.of<std::optional<Layout>>({{}, {}, Layout::aos, Layout::soa, Layout::aosoa}),
                  .tally = dice.of<std::optional<TallyMode>>({{}, {}, TallyMode::atomic, TallyMode::private_scratch}),
                  .threads = dice.of<std::int64_t>({1, 1, 2, 3})};
  if (dice.one_in(4)) options.census_particles = 0;
  const Simd simd = dice.of<Simd>({offered.simd.front(), dice.of(offered.simd)});
  if (device == "cpu") options.simd = simd;
  return options;
}

}  // namespace

SoakCase::SoakCase(std::uint64_t case_number, const std::string& device) : number(case_number) {
  Dice dice(number);
  length = dice.spread(1e-3, 1e3);
  steady = dice.one_in(3);
  const Mesh& mesh = problem.mesh = pick_mesh(dice, length, steady);
  for (auto count = dice.of<std::int64_t>({0, 1, 1, 1, 2, 2, 3, 4}); count > 0; --count) {
    const std::string material = fmt::format("m{}", problem.materials.size());
    problem.materials.push_back({material, pick_makeup(dice), dice.one_in(3)});
    problem.regions.push_back(pick_region(dice, *this, material));
    if (problem.regions.size() == 1 && !dice.one_in(4)) problem.regions[0].shape = extent(mesh);
    // The made-up nuclides have a few barns, which is far less than 1 m^2/kg.
    auto* const density = std::get_if<double>(&problem.regions.back().density);
    if (density != nullptr && std::holds_alternative<Evaluated>(problem.materials.back().makeup)) *density *= 30;
    if (dice.one_in(6)) problem.regions.push_back(pick_region(dice, *this, "void"));
  }
  const bool rates = dice.one_in(2);
  for (std::int64_t count = 1 + dice.below(3); count > 0; --count) {
    problem.sources.push_back(pick_source(dice, *this, steady ? rates : dice.one_in(2)));
  }
  for (std::int64_t count = steady ? dice.below(2) : 1 + dice.below(3); count > 0; --count) {
    steps.push_back(time_to_fly(length * dice.spread(0.02, 3)));
  }
  if (steady) steps.push_back(infinity);

  options = pick_options(dice, device);
  problem.tallies = {{Score::energy_deposition, Score::fluence}, mesh.cell_count() * options.batches < 200'000};
  if (dice.one_in(5)) {
    problem.tallies.scores.push_back(Score::absorption);
    problem.tallies.zones = {{.name = "all", .scores = {Score::energy_deposition}, .group_edges = {0, 1e3, 1e9}}};
  }
  if (dice.one_in(4)) {
    sharing = {static_cast<int>(std::min(2 + dice.below(4), mesh.cell_count())),
               dice.one_in(4) ? Parallel::replicated : Parallel::decomposed};
    options.threads = 1;
  }
}

double SoakCase::feed(Solver& solver, std::uint64_t step, std::vector<Source>& sources) const {
  Dice dice((number << 16) + step);
  const Mesh& mesh = problem.mesh;
  const std::int64_t cells = mesh.cell_count();
  const auto own = [&](const auto& values) { return own_cells(values.data(), mesh, solver); };
  if (dice.one_in(4)) solver.set_density(own(pick_densities(dice, *this)));
  if (dice.one_in(8)) {
    std::vector<std::int32_t> material(cells);
    for (std::int32_t& one : material)
      one = static_cast<std::int32_t>(dice.below(std::ssize(problem.materials) + 1)) - 1;
    solver.set_materials(own(material), own(pick_densities(dice, *this)));
  }
  std::vector<std::vector<double>> arrays;
  std::vector<Part> parts;
  for (const Material& material : problem.materials) {
    if (!material.mixes) continue;
    parts.push_back({material.name, own(arrays.emplace_back(dice.field(cells, 1e-3, 0.25, 4))),
                     own(arrays.emplace_back(pick_densities(dice, *this)))});
  }
  if (!parts.empty() && !dice.one_in(3)) solver.set_mixture(parts);
  for (std::int64_t n = 0; n < std::ssize(sources); ++n) {
    if (!sources[n].shape || !dice.one_in(2)) continue;
    auto* const rate = std::get_if<Rate>(&sources[n].emission);
    const double most = (rate != nullptr ? 1 / time_to_fly(length) : 1.0) / static_cast<double>(cells);
    const std::vector<double> strength = dice.field(cells, most / 100, most, 3);
    if (rate == nullptr && std::get<Pulse>(sources[n].emission).time < solver.time()) continue;  // it would be refused
    solver.set_source(n, own(strength), Per::cell);
    (rate != nullptr ? rate->rate : std::get<Pulse>(sources[n].emission).neutrons) =
        std::accumulate(strength.begin(), strength.end(), 0.0);
  }

  // The first rank gives them all.
  std::vector<Birth> births(dice.one_in(4) ? dice.below(100) : 0);
  double neutrons = 0.0;
  for (Birth& birth : births) {
    birth = {pick_point(dice, mesh), pick_direction(dice, steady), dice.spread(1e-3, 1.9e7), dice.spread(1e-4, 0.1),
             dice.one_in(2) ? 0.0 : time_to_fly(length * dice.real(0, 2))};
    neutrons += birth.weight;
  }
  const auto& ranks = solver.options().communicator;
  solver.add_particles(std::span(births).first(ranks && ranks->rank() > 0 ? 0 : births.size()));
  return neutrons;
}

double SoakCase::remoteness() const {
  double most = 0.0;
  for (int axis = 0; axis < problem.mesh.dimensions(); ++axis) {
    const std::vector<double>& edges = problem.mesh.edges(axis);
    for (std::size_t n = 1; n < edges.size(); ++n)
      most = std::max(most, std::abs(edges[n]) / (edges[n] - edges[n - 1]));
  }
  return most;
}

std::string SoakCase::text() const {
  std::string kinds;
  for (const Material& material : problem.materials) {
    kinds += std::array{" table", " one-speed", " evaluated"}[material.makeup.index()];
    if (material.mixes) kinds += " (mixes)";
  }
  return fmt::format("case {}: {}, about {:.2g} m across, {:.1g} cells from the origin;{}; steps {:.2g}; {}; {}",
                     number, describe(problem.mesh), length, remoteness(), kinds.empty() ? " void" : kinds,
                     fmt::join(steps, " "), describe(options), describe(sharing));
}

}  // namespace neutral::test
