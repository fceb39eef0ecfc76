#include "source/added.h"

#include <fmt/core.h>

#include <cstdlib>

#include "bank/migration.h"
#include "mesh/shapes.h"
#include "solver/require.h"

namespace neutral::core {
namespace {

/// Keys are short, so that making them for each particle takes no memory.
void require_birth(const Birth& birth, const Mesh& mesh, const SourceRange& range) {
  require_in_mesh("position", birth.position, mesh);
  require_direction("direction", birth.direction);
  if (!(birth.energy_ev >= range.lowest_ev && birth.energy_ev <= range.highest_ev)) {
    throw InputError("energy_ev",
                     fmt::format("is {}. It must be from {} (the energy floor) to {} (the end of the data).",
                                 birth.energy_ev, range.lowest_ev, range.highest_ev));
  }
  require_positive("weight", birth.weight);
  require_not_negative("wait", birth.wait);
}

}  // namespace

void require_births(std::span<const Birth> births, const Mesh& mesh, const SourceRange& range) {
  for (std::size_t n = 0; n < births.size(); ++n) {
    try {
      require_birth(births[n], mesh, range);
    } catch (const InputError& error) {
      throw InputError(fmt::format("add_particles: {}.{}", n, error.key()), error.reason() + " No particle was added.");
    }
  }
}

void add_births(const Model& model, std::span<const Birth> births, std::int64_t first, std::int64_t batches,
                std::vector<Migrant>& migrants) {
  // Each round of as many particles as there are batches gives every batch one, from a random start. Dealt plainly in
  // turn, any pattern in a host's list would look like noise.
  std::vector<std::vector<std::int64_t>> dealt(batches);
  std::uint64_t start = 0;
  for (std::int64_t n = 0; n < std::ssize(births); ++n) {
    const auto [round, place] = std::div(first + n, batches);
    if (n == 0 || place == 0) start = added_identity(model.seed, 0, static_cast<std::uint64_t>(round))[0] >> 1;
    dealt[(start + place) % batches].push_back(n);
  }
  migrants.reserve(migrants.size() + births.size());
  std::array<double, field::count> fields{};
  const Adjacent<double> p{fields.data(), 1};
  for (std::int32_t batch = 0; batch < batches; ++batch) {
    for (const std::int64_t n : dealt[batch]) {
      const Birth& birth = births[n];
      const Vector direction = unit(birth.direction);
      for (int axis = 0; axis < 3; ++axis) p.set(field::direction + axis, direction[axis]);
      for (int axis = 0; axis < model.grid.dimensions; ++axis) {
        p.set(field::origin + axis, birth.position[axis]);
        p.set(field::cell + axis, starting_cell(model.grid.axes[axis], birth.position[axis], direction[axis]));
      }
      p.set(field::energy, birth.energy_ev);
      p.set(field::weight, birth.weight * static_cast<double>(batches));  // each batch stands for all
      p.set(field::reference_weight, p[field::weight]);
      set_wait(p, birth.wait, model.dt);
      const auto identity = added_identity(model.seed, model.step, static_cast<std::uint64_t>(first + n));
      set_stream(p, open_stream<double>(model.rng, identity));
      p.set(field::band_key, band_key_of(identity[0]));
      migrants.push_back(to_unborn(p, batch));
    }
  }
}

}  // namespace neutral::core
