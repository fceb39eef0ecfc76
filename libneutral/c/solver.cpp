// Stepping a solver from C, and reading its results.

#include <cstring>
#include <limits>

#include "c/arguments.h"
#include "c/handles.h"
#include "c/layout.h"

using namespace neutral;
using namespace neutral::c;

namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

Per per_of(const std::string& key, neutral_per per) {
  core::require_count(key + ": per", per, NEUTRAL_PER_CELL, NEUTRAL_PER_MASS);
  return std::array{Per::cell, Per::volume, Per::mass}.at(per);
}

Period period_of(neutral_period period) {
  core::require_count("period", period, NEUTRAL_LAST_STEP, NEUTRAL_RUN);
  return period == NEUTRAL_RUN ? Period::run : Period::last_step;
}

neutral_estimate describe(const Estimate& estimate) { return {estimate.mean, estimate.std_err.value_or(unknown)}; }

neutral_totals describe(const Totals& totals) {
  neutral_totals result{describe(totals.energy_deposition),
                        describe(totals.track_length),
                        describe(totals.absorption),
                        describe(totals.leakage),
                        {}};
  for (std::size_t face = 0; face < face_count; ++face)
    result.leakage_by_face[face] = describe(totals.leakage_by_face[face]);
  return result;
}

neutral_ledger describe(const Ledger& ledger) {
  return {ledger.start, ledger.born, ledger.collisions, ledger.leaked, ledger.cutoff, ledger.games, ledger.end};
}

/// The struct, then its bins, the pointers to its names, and their letters.
neutral_zone_tally* allocate_zone(const ZoneTally& tally) {
  std::size_t bytes = sizeof(neutral_zone_tally) + tally.bins.size() * sizeof(neutral_estimate);
  for (const std::string& name : tally.nuclides) bytes += sizeof(char*) + name.size() + 1;
  auto* result = static_cast<neutral_zone_tally*>(allocate(bytes));
  auto* bins = reinterpret_cast<neutral_estimate*>(result + 1);
  auto* names = reinterpret_cast<char**>(bins + tally.bins.size());
  auto* letters = reinterpret_cast<char*>(names + tally.nuclides.size());
  *result = {describe(tally.total), std::ssize(tally.bins) / tally.groups, tally.groups, bins,
             tally.nuclides.empty() ? nullptr : names};
  for (const Estimate& bin : tally.bins) *bins++ = describe(bin);
  for (const std::string& name : tally.nuclides) {
    *names++ = letters;
    letters = std::copy_n(name.c_str(), name.size() + 1, letters);
  }
  return result;
}

CellArray<double> host_cells(const std::string& key, double* data, const neutral_layout* layout, const Mesh& mesh) {
  const CellArray<double> array = cells_of(key, data, layout, mesh);
  if (array.memory == Memory::device) throw InputError(key, "the array is on the device. It must be in host memory.");
  return array;
}

/// Values that are missing are unknown.
void copy_cells(const std::vector<double>& values, const CellArray<double>& array, const Mesh& mesh) {
  const auto shape = mesh.shape();
  auto value = values.begin();
  for (std::int64_t k = 0; k < shape[2]; ++k) {
    for (std::int64_t j = 0; j < shape[1]; ++j) {
      for (std::int64_t i = 0; i < shape[0]; ++i) array(i, j, k) = values.empty() ? unknown : *value++;
    }
  }
}

/// `check` looks at the argument that says which tally, and `read` fetches it.
template <class Check, class Read>
neutral_status get_cell_tally(neutral_solver* solver, neutral_period period, const neutral_cell_tally* tally,
                              const Check& check, const Read& read) {
  return guarded(solver, [&] {
    CellArray<double> mean;
    CellArray<double> std_err;
    Period when{};
    const Solver& ready = solver->checked([&](const Mesh& mesh) {
      check();
      when = period_of(period);
      given("tally", tally);
      mean = host_cells("tally: mean", tally->mean, tally->mean_layout, mesh);
      if (tally->std_err == nullptr && tally->std_err_layout == nullptr) return;
      std_err = host_cells("tally: std_err", tally->std_err, tally->std_err_layout, mesh);
    });
    const CellTally values = read(ready, when);
    copy_cells(values.mean, mean, ready.mesh());
    if (std_err.data != nullptr) copy_cells(values.std_err, std_err, ready.mesh());
  });
}

}  // namespace

neutral_solver* neutral_solver_create() { return new (std::nothrow) neutral_solver; }
void neutral_solver_destroy(neutral_solver* solver) { delete solver; }
const char* neutral_solver_message(const neutral_solver* solver) { return message_of(solver); }

neutral_status neutral_solver_init(neutral_solver* solver, const neutral_problem* problem) {
  return guarded(solver, [&] {
    const neutral_problem& from = *given("problem", problem);
    solver->solver = from.make_solver != nullptr ? from.make_solver(from) : Solver(from.problem, from.options);
  });
}

neutral_status neutral_set_density(neutral_solver* solver, const double* density, const neutral_layout* layout) {
  return guarded(solver, [&] {
    CellArray<const double> array;
    solver->checked([&](const Mesh& mesh) { array = cells_of("set_density", density, layout, mesh); })
        .set_density(array);
  });
}

neutral_status neutral_set_materials(neutral_solver* solver, const neutral_cell_materials* cells) {
  return guarded(solver, [&] {
    CellArray<const std::int32_t> material;
    CellArray<const double> density;
    Solver& ready = solver->checked([&](const Mesh& mesh) {
      given("set_materials: cells", cells);
      material = cells_of("set_materials: material", cells->material, cells->material_layout, mesh);
      density = cells_of("set_materials: density", cells->density, cells->density_layout, mesh);
    });
    ready.set_materials(material, density, cells->first);
  });
}

neutral_status neutral_set_mixture(neutral_solver* solver, const neutral_part* parts, int64_t count) {
  return guarded(solver, [&] {
    std::vector<Part> mixture;
    Solver& ready = solver->checked([&](const Mesh& mesh) {
      for (const neutral_part& part : items("set_mixture: parts", parts, count)) {
        const std::string material = given("set_mixture: a material", part.material);
        mixture.push_back({material,
                           cells_of("set_mixture: fraction of " + material, part.fraction, part.fraction_layout, mesh),
                           cells_of("set_mixture: density of " + material, part.density, part.density_layout, mesh)});
      }
    });
    ready.set_mixture(mixture);
  });
}

neutral_status neutral_set_source(neutral_solver* solver, int64_t source, const double* strength,
                                  const neutral_layout* layout, neutral_per per) {
  return guarded(solver, [&] {
    CellArray<const double> array;
    Per unit{};
    Solver& ready = solver->checked([&](const Mesh& mesh) {
      array = cells_of("set_source", strength, layout, mesh);
      unit = per_of("set_source", per);
    });
    ready.set_source(source, array, unit);
  });
}

neutral_status neutral_add_particles(neutral_solver* solver, const neutral_birth* births, int64_t count) {
  return guarded(solver, [&] {
    std::vector<Birth> particles;
    Solver& ready = solver->checked([&](const Mesh& /*mesh*/) {
      for (const neutral_birth& birth : items("add_particles: births", births, count)) {
        particles.push_back(
            {vector_of(birth.position), vector_of(birth.direction), birth.energy_ev, birth.weight, birth.wait});
      }
    });
    ready.add_particles(particles);
  });
}

neutral_status neutral_advance(neutral_solver* solver, double dt, neutral_report* report) {
  return guarded(solver, [&] {
    const StepReport step = solver->started().advance(dt, solver->monitor);
    if (report == nullptr) return;
    *report = {step.facets,           step.collisions,       step.alive,           step.seconds,
               describe(step.weight), describe(step.energy), describe(step.totals)};
  });
}

neutral_status neutral_undo_step(neutral_solver* solver) {
  return guarded(solver, [&] { solver->started().undo_step(); });
}

neutral_status neutral_set_monitor(neutral_solver* solver, neutral_monitor monitor, void* context) {
  return guarded(solver, [&] {
    solver->monitor = monitor != nullptr ? Monitor([=](double done) { return monitor(done, context); }) : nullptr;
  });
}

neutral_status neutral_add_energy_deposition(neutral_solver* solver, double* heat, const neutral_layout* layout,
                                             double scale, neutral_per per) {
  return neutral_add_material_deposition(solver, nullptr, heat, layout, scale, per);
}

neutral_status neutral_add_material_deposition(neutral_solver* solver, const char* material, double* heat,
                                               const neutral_layout* layout, double scale, neutral_per per) {
  return guarded(solver, [&] {
    CellArray<double> array;
    Per unit{};
    const Solver& ready = solver->checked([&](const Mesh& mesh) {
      array = cells_of("add_energy_deposition", heat, layout, mesh);
      unit = per_of("add_energy_deposition", per);
    });
    if (material != nullptr) return ready.add_energy_deposition(material, array, scale, unit);
    ready.add_energy_deposition(array, scale, unit);
  });
}

neutral_status neutral_get_tally(neutral_solver* solver, const char* score, neutral_period period,
                                 const neutral_cell_tally* tally) {
  Score which{};
  return get_cell_tally(
      solver, period, tally, [&] { which = score_named("tally: score", given("tally: score", score)); },
      [&](const Solver& ready, Period when) { return ready.tally(which, when); });
}

neutral_status neutral_get_material_tally(neutral_solver* solver, const char* material, neutral_period period,
                                          const neutral_cell_tally* tally) {
  return get_cell_tally(
      solver, period, tally, [&] { given("tally: material", material); },
      [&](const Solver& ready, Period when) { return ready.material_tally(material, when); });
}

neutral_status neutral_get_zone_tally(neutral_solver* solver, const char* zone, const char* score,
                                      neutral_period period, neutral_zone_tally** tally) {
  return guarded(solver, [&] {
    neutral_zone_tally*& result = *given("zone_tally: tally", tally);
    const Score which = score_named("zone_tally: score", given("zone_tally: score", score));
    result = allocate_zone(solver->started().zone_tally(given("zone_tally: zone", zone), which, period_of(period)));
  });
}

neutral_status neutral_get_totals(neutral_solver* solver, neutral_period period, neutral_totals* totals) {
  return guarded(solver, [&] { *given("totals", totals) = describe(solver->started().totals(period_of(period))); });
}

neutral_status neutral_get_census(neutral_solver* solver, neutral_particle** particles, int64_t* count) {
  return guarded(solver, [&] {
    given("census: particles", particles);
    given("census: count", count);
    const std::vector<Particle> census = solver->started().census();
    *particles = static_cast<neutral_particle*>(allocate(census.size() * sizeof(neutral_particle)));
    *count = std::ssize(census);
    std::ranges::transform(census, *particles, [](const Particle& particle) { return c::describe(particle); });
  });
}

neutral_status neutral_get_state(const neutral_solver* solver, neutral_state* state) {
  if (solver == nullptr || !solver->solver || state == nullptr) return NEUTRAL_BAD_INPUT;
  const Solver& ready = *solver->solver;
  *state = {ready.time(), ready.steps_taken(), c::describe(ready.mesh()), {}};
  std::ranges::copy(ready.block().lower, state->block.lower);
  std::ranges::copy(ready.block().upper, state->block.upper);
  return NEUTRAL_OK;
}

neutral_status neutral_checkpoint(neutral_solver* solver, void** bytes, size_t* size) {
  return guarded(solver, [&] {
    const Solver& ready = solver->checked([&](const Mesh& /*mesh*/) {
      given("checkpoint: bytes", bytes);
      given("checkpoint: size", size);
    });
    const std::vector<std::byte> piece = ready.checkpoint();
    *bytes = std::memcpy(allocate(piece.size()), piece.data(), piece.size());
    *size = piece.size();
  });
}

neutral_status neutral_restart(neutral_solver* solver, const void* bytes, size_t size) {
  return guarded(solver, [&] {
    std::span<const std::byte> pieces;
    Solver& ready = solver->checked([&](const Mesh& /*mesh*/) {
      pieces = items("restart: bytes", static_cast<const std::byte*>(bytes), static_cast<std::int64_t>(size));
    });
    ready.restart(pieces);
  });
}

neutral_status neutral_write_checkpoint(neutral_solver* solver, const char* file) {
  return guarded(solver, [&] {
    solver->checked([&](const Mesh& /*mesh*/) { given("write_checkpoint: file", file); }).write_checkpoint(file);
  });
}

neutral_status neutral_read_checkpoint(neutral_solver* solver, const char* file) {
  return guarded(solver, [&] {
    solver->checked([&](const Mesh& /*mesh*/) { given("read_checkpoint: file", file); }).read_checkpoint(file);
  });
}

/// For the Fortran module: fails in place of a collective call whose arguments only Fortran can see to be wrong.
extern "C" neutral_status neutral_refuse(neutral_solver* solver, const char* key, const char* reason) {
  return guarded(solver, [&] { solver->checked([&](const Mesh& /*mesh*/) { throw InputError(key, reason); }); });
}
