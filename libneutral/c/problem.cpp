// Building a problem from C.

#include <initializer_list>

#include "c/arguments.h"
#include "c/handles.h"

using namespace neutral;
using namespace neutral::c;

namespace {

void require_at_most_one(const std::string& key, std::initializer_list<bool> given, std::string_view choices) {
  if (std::ranges::count(given, true) > 1) throw InputError(key, fmt::format("may have only one of {}.", choices));
}

std::vector<double> numbers(const std::string& key, const double* first, std::int64_t count) {
  const auto values = items(key, first, count);
  return {values.begin(), values.end()};
}

/// The edges of `bins` bins.
std::vector<double> edges_of(const std::string& key, const double* first, std::int64_t bins) {
  core::require_count(key + " (the count of its bins)", bins, 1, limits::cells_per_axis);
  return numbers(key, first, bins + 1);
}

std::vector<double> edges_of(const std::string& key, const neutral_axis& axis) {
  core::require_count(key + ".cells", axis.cells, 1, limits::cells_per_axis);
  return axis.edges != nullptr ? numbers(key, axis.edges, axis.cells + 1) : even_edges(axis.from, axis.to, axis.cells);
}

bool has_points(const neutral_table& table) {
  return table.points != 0 || table.energy_ev != nullptr || table.values != nullptr;
}

template <class Function>
Function function_of(const std::string& key, const neutral_table& table) {
  return {numbers(key + ".energy_ev", table.energy_ev, table.points),
          numbers(key + ".values", table.values, table.points)};
}

CrossSection cross_section(const std::string& key, double constant, const neutral_table& table) {
  require_at_most_one(key, {constant != 0.0, has_points(table)}, "a constant and a table");
  return has_points(table) ? CrossSection(function_of<Table>(key, table)) : constant;
}

decltype(Material::makeup) makeup_of(const std::string& key, const neutral_material& material) {
  const auto& [scatter, absorb] = material.one_speed;
  if (material.components == nullptr && material.component_count == 0) return OneSpeed{scatter, absorb};
  require_at_most_one(key, {true, scatter != 0.0 || absorb != 0.0}, "components and one_speed");
  Mixture mixture;
  for (const neutral_component& part : items(key + ".components", material.components, material.component_count)) {
    const std::string place = fmt::format("{}.components.{}", key, mixture.size());
    mixture.push_back({.atoms = part.atoms == 0.0 && material.component_count == 1 ? 1.0 : part.atoms,
                       .mass_ratio = part.mass_ratio,
                       .scatter = cross_section(place + ".scatter", part.scatter, part.scatter_table),
                       .capture = cross_section(place + ".capture", part.capture, part.capture_table)});
  }
  return mixture;
}

template <class Shape>
std::optional<Box> box_of(const Shape& shape) {
  if (!is_set(shape.lower) && !is_set(shape.upper)) return std::nullopt;
  return Box{vector_of(shape.lower), vector_of(shape.upper)};
}

decltype(Region::shape) shape_of(const std::string& key, const neutral_region& region) {
  const auto box = box_of(region);
  const auto& sphere = region.sphere;
  const auto& cylinder = region.cylinder;
  const auto is_begun = [](const auto& shape) { return shape.radius != 0.0 || is_set(shape.centre); };
  require_at_most_one(key, {box.has_value(), is_begun(sphere), is_begun(cylinder)}, "a box, sphere and cylinder");
  if (box) return *box;
  if (sphere.radius != 0.0) return Sphere{vector_of(sphere.centre), sphere.radius};
  if (cylinder.radius == 0.0) throw InputError(key, "has no shape. It needs lower and upper, or a radius.");
  Cylinder shape{vector_of(cylinder.centre), cylinder.radius};
  if (is_set(cylinder.axis)) shape.axis = vector_of(cylinder.axis);
  if (cylinder.length != 0.0) shape.length = cylinder.length;
  return shape;
}

Spectrum spectrum_of(const std::string& key, const neutral_source& source) {
  const auto& [bins, edges, probabilities] = source.histogram;
  const bool watt = source.watt.a != 0.0 || source.watt.b != 0.0;
  const bool gaussian = source.gaussian.mean != 0.0 || source.gaussian.sigma != 0.0;
  const bool histogram = bins != 0 || edges != nullptr;
  require_at_most_one(key, {source.energy != 0.0, watt, gaussian, histogram}, "energy, watt, gaussian and histogram");
  if (watt) return Watt{source.watt.a, source.watt.b};
  if (gaussian) return Gaussian{source.gaussian.mean, source.gaussian.sigma};
  if (!histogram) return source.energy;
  return Histogram{edges_of(key + ".histogram.edges", edges, bins),
                   numbers(key + ".histogram.probabilities", probabilities, bins)};
}

Direction direction_of(const std::string& key, const neutral_source& source) {
  require_at_most_one(key, {is_set(source.beam), is_set(source.cosine)}, "beam and cosine");
  if (is_set(source.beam)) return Beam{vector_of(source.beam)};
  if (is_set(source.cosine)) return Cosine{vector_of(source.cosine)};
  return Isotropic{};
}

decltype(Source::emission) emission_of(const std::string& key, const neutral_source& source) {
  const bool pulse = source.neutrons != 0.0 || source.time != 0.0;
  require_at_most_one(key, {pulse, source.rate != 0.0 || source.start != 0.0 || source.stop != 0.0},
                      "a pulse (neutrons, time) and a rate (rate, start, stop)");
  if (source.neutrons == 0.0 && source.rate == 0.0 && !source.by_cell) {
    throw InputError(key, "emits nothing. It needs neutrons or a rate.");
  }
  if (pulse) return Pulse{source.neutrons, source.time};
  return Rate{source.rate, source.start, source.stop != 0.0 ? source.stop : infinity};
}

std::vector<Score> scores_of(const std::string& key, const char* list) {
  std::vector<Score> scores;
  for (const std::string_view word : words_of(given(key, list))) scores.push_back(score_named(key, word));
  return scores;
}

std::vector<Face> faces_of(const std::string& key, const char* list) {
  std::vector<Face> faces;
  for (const std::string_view word : words_of(list)) faces.push_back(named<Face>(key, word));
  return faces;
}

}  // namespace

neutral_problem* neutral_problem_create() {
  try {
    return new neutral_problem;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void neutral_problem_destroy(neutral_problem* problem) { delete problem; }
const char* neutral_problem_message(const neutral_problem* problem) { return message_of(problem); }

neutral_status neutral_set_mesh(neutral_problem* problem, const neutral_mesh* mesh) {
  return guarded(problem, [&] {
    const auto& [x, y, z] = *given("mesh", mesh);
    const bool flat = z.cells == 0 && z.edges == nullptr && z.from == z.to;
    Mesh made{edges_of("mesh.x", x), edges_of("mesh.y", y), {}, problem->problem.mesh.boundary};
    if (!flat) made.z = edges_of("mesh.z", z);
    problem->problem.mesh = std::move(made);
  });
}

neutral_status neutral_set_boundary(neutral_problem* problem, const char* faces, const char* boundary) {
  return guarded(problem, [&] {
    const auto kind = named<Boundary>("boundary", given("boundary", boundary));
    for (const Face face : faces_of("boundary: a face", given("boundary: faces", faces))) {
      problem->problem.mesh.boundary.at(static_cast<std::size_t>(face)) = kind;
    }
  });
}

neutral_status neutral_add_material(neutral_problem* problem, const neutral_material* material) {
  return guarded(problem, [&] {
    const std::string name = given("material.name", given("material", material)->name);
    problem->problem.materials.push_back({name, makeup_of("materials." + name, *material), material->mixes});
  });
}

neutral_status neutral_add_region(neutral_problem* problem, const neutral_region* region) {
  return guarded(problem, [&] {
    const std::string key = fmt::format("regions.{}", problem->problem.regions.size());
    const std::string material = given(key + ".material", given(key, region)->material);
    problem->problem.regions.push_back({shape_of(key, *region), material, region->density});
  });
}

neutral_status neutral_add_source(neutral_problem* problem, const neutral_source* source) {
  return guarded(problem, [&] {
    const std::string key = fmt::format("sources.{}", problem->problem.sources.size());
    const auto box = box_of(*given(key, source));
    require_at_most_one(key, {box.has_value(), source->by_cell}, "a box and by_cell");
    Source made{box.value_or(Box{}), spectrum_of(key, *source), direction_of(key, *source), emission_of(key, *source)};
    if (source->by_cell) made.shape.emplace();
    problem->problem.sources.push_back(std::move(made));
  });
}

neutral_status neutral_set_tallies(neutral_problem* problem, const char* scores, bool cell_errors) {
  return guarded(problem, [&] {
    problem->problem.tallies.scores = scores_of("tallies.scores", scores);
    problem->problem.tallies.cell_errors = cell_errors;
  });
}

neutral_status neutral_add_zone(neutral_problem* problem, const neutral_zone* zone) {
  return guarded(problem, [&] {
    std::vector<Zone>& zones = problem->problem.tallies.zones;
    const std::string key = fmt::format("tallies.zones.{}", zones.size());
    Zone made{.name = given(key + ".name", given(key, zone)->name),
              .box = box_of(*zone),
              .faces = faces_of(key + ".faces", zone->faces),
              .scores = scores_of(key + ".scores", zone->scores),
              .by_nuclide = zone->by_nuclide};
    if (zone->material != nullptr) made.material = zone->material;
    if (zone->groups != 0 || zone->group_edges != nullptr) {
      made.group_edges = edges_of(key + ".group_edges", zone->group_edges, zone->groups);
    }
    if (has_points(zone->response)) made.response = function_of<Response>(key + ".response", zone->response);
    zones.push_back(std::move(made));
  });
}

neutral_status neutral_get_problem_mesh(neutral_problem* problem, neutral_mesh* mesh) {
  return guarded(problem, [&] { *given("mesh", mesh) = describe(problem->problem.mesh); });
}

neutral_status neutral_get_material_number(neutral_problem* problem, const char* name, int32_t* number) {
  return guarded(problem, [&] {
    const std::vector<Material>& materials = problem->problem.materials;
    const auto found = std::ranges::find(materials, std::string(given("name", name)), &Material::name);
    if (found == materials.end()) throw InputError("materials", fmt::format("none is named '{}'.", name));
    *given("number", number) = static_cast<std::int32_t>(found - materials.begin());
  });
}

neutral_status neutral_get_plan(neutral_problem* problem, bool steady, neutral_plan* plan) {
  return guarded(problem, [&] {
    const Plan made = neutral::plan(problem->problem, problem->options, steady ? Timing::steady : Timing::stepped);
    const DevicePlan device = made.device.value_or(DevicePlan{});
    *given("plan", plan) = {made.memory_bytes, device.memory_bytes, device.memory_limit_bytes};
  });
}
