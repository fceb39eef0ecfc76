// Properties that hold on any mesh, tried on random ones.

#include "support/property.h"

#include "support/support.h"

namespace neutral::test {
namespace {

/// Never a round number, so that no two distances tie by accident.
double pick_real(double from, double to) {
  return std::lerp(from, to, std::fmod((pick(0, 100'000) + std::abs(from + to) + 1) * std::numbers::phi, 1.0));
}

Mesh pick_mesh() {
  const double corner = pick_real(-10, 10);
  const Box box{{corner, -corner, 0}, {corner + pick_real(0.5, 2), -corner + pick_real(0.6, 3), pick_real(0.7, 2)}};
  const Shape shape =
      pick(0, 1) == 0 ? Shape{pick(1, 400), pick(1, 400), 0} : Shape{pick(1, 60), pick(1, 60), pick(1, 60)};
  Mesh mesh = make_mesh(box, shape, Boundary::vacuum, static_cast<Spacing>(pick(0, 1)));
  for (int face = 0; face < 2 * mesh.dimensions(); ++face) {
    if (pick(0, 3) > 0) mesh.boundary[face] = Boundary::reflective;
  }
  return mesh;
}

Vector pick_point(const Box& box) {
  Vector point{};
  for (int axis = 0; axis < 3; ++axis) point[axis] = pick_real(box.lower[axis], box.upper[axis]);
  return point;
}

Options pick_options(std::int64_t particles) {
  const std::vector<std::string> trackers = offer().trackers;
  Options options = test_options(particles, 1);
  // The default has the most paths through its code, so it gets half of the cases.
  if (pick(0, 1) == 1) options.tracker = trackers[pick(0, static_cast<int>(trackers.size()) - 1)];
  const std::vector<Simd> sets = offer().simd;
  if (testing_cpu()) options.simd = sets[pick(0, static_cast<int>(sets.size()) - 1)];
  return options;
}

void require(const testing::AssertionResult& result, const Mesh& mesh, const Options& options) {
  if (!result) RC_FAIL(describe(mesh) + ", " + describe(options) + ": " + result.message());
}

TEST(AnyMesh, ScoresAFlightInTheCellsThatItCrosses) {
  check_property([] {
    const Mesh mesh = pick_mesh();
    const Ray ray{pick_point(extent(mesh)), pick_point({{-1, -1.1, -1.2}, {1, 1.3, 1.1}}), pick_real(0.01, 8)};
    const Options options = pick_options(1);
    require(flies_true(mesh, ray, options), mesh, options);
  });
}

/// Adds some random regions first.
void require_plain_histories(Problem problem) {
  const Mesh& mesh = problem.mesh;
  for (int regions = pick(0, 4); regions > 0; --regions) {
    const double density = std::pow(10.0, pick(0, 4) > 0 ? pick_real(-3, 1.5) : pick_real(-30, 30));
    add_region(problem, Sphere{pick_point(extent(mesh)), pick_real(0.1, 2)},
               OneSpeed{pick_real(0, 1), pick_real(0.02, 0.3)}, density);
    Region& region = problem.regions.back();
    if (pick(0, 1) == 1) region.density = by_cell(scrambled(mesh.cell_count(), density / 9, density));
    if (pick(0, 1) == 1) region.shape = layer(mesh, pick_point(extent(mesh))[0], mesh.x.back());
    if (pick(0, 1) == 1) region.material = problem.materials.front().name;
  }
  const Options options = pick_options(pick(1, 60));
  const double dt = time_to_fly(pick_real(0.01, 3));
  const Outcome plain = run(problem, reference_options(options), dt, 2);
  require(same_histories(run(problem, options, dt, 2), plain, promised_tolerance), mesh, options);
}

TEST(AnyMesh, GivesTheHistoriesOfThePlainTracker) {
  check_property([] {
    const Mesh mesh = pick_mesh();
    require_plain_histories(empty(mesh, pulse(extent(mesh))));
  });
}

// Rounding decides on which side of each corner such a beam passes, and every tracker must decide alike.
TEST(AnyMesh, GivesThemAlsoForABeamFromCornerToCorner) {
  check_property([] {
    const Mesh mesh = pick_mesh();
    Vector corner{};
    Vector along{0, 0, 1};
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
      const std::vector<double>& edges = mesh.edges(axis);
      const int last = static_cast<int>(edges.size()) - 1;
      const int start = pick(0, last);
      corner[axis] = edges[start];
      along[axis] = edges[std::clamp(start + pick(-3, 3), 0, last)] - corner[axis];
    }
    RC_PRE(along != Vector{});
    // In void, all of the deposit could come from a sliver of one region, whose length is itself only rounding.
    require_plain_histories(filled(mesh, point_pulse(corner, Beam{along}), OneSpeed{0.01, 0.01}));
  });
}

}  // namespace
}  // namespace neutral::test
