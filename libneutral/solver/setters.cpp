// What a host gives a Solver between steps.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "solver/host_arrays.h"
#include "solver/state.h"
#include "source/added.h"

namespace neutral {
namespace {

using namespace core;

/// `make` returns the refill.
template <class Make>
void refill(SolverState& state, const Make& make) {
  const DefaultFloatEnvironment environment;
  Backend::Change change;
  double signature = 0.0;
  state.ranks.together(
      [&] { change = state.backend->prepare(make(), state.setup->shares.ranks > 1 ? &signature : nullptr); });
  state.require_same_cells(decltype(make())::call, signature);
  state.ranks.together(change);
  ++state.settings;
}

template <class Densities>
void refill_density(SolverState& state, Densities density) {
  refill(state, [&] { return NewDensity{checked(NewDensity::call, density, *state.setup)}; });
}

template <class Make>
void refill_materials(SolverState& state, const Make& make) {
  refill(state, make);
  if (state.setup->scoring.volumes_follow_materials()) state.zones_measured = false;
}

template <class Numbers, class Densities>
void refill_materials(SolverState& state, Numbers material, Densities density, std::int32_t first) {
  refill_materials(state, [&] {
    return NewMaterials{checked("set_materials: material", material, *state.setup),
                        {checked("set_materials: density", density, *state.setup)},
                        first};
  });
}

NewMixture mixture_of(const SolverState& state, std::span<const Part> parts) {
  if (parts.empty()) throw InputError(NewMixture::call, "there are no parts. It needs at least one.");
  NewMixture mixture{};
  for (const Part& part : parts) {
    const std::string key = fmt::format("{}: parts.{}", NewMixture::call, mixture.count);
    const int place = state.part_of(key + ".material", part.material);
    if (std::ranges::count(parts.first(mixture.count), part.material, &Part::material) > 0) {
      throw InputError(key + ".material", fmt::format("is '{}' again. Give each material once.", part.material));
    }
    mixture.given[mixture.count++] = {place, checked(key + ".fraction", part.fraction, *state.setup),
                                      checked(key + ".density", part.density, *state.setup)};
  }
  return mixture;
}

template <class Strengths>
void reshape_source(SolverState& state, std::int64_t source, Strengths given, Per per) {
  const DefaultFloatEnvironment environment;
  const Setup& setup = *state.setup;
  const std::string key = "set_source";
  SourceShape shape;
  state.ranks.together([&] {
    if (!state.shapes.contains(source)) {
      throw InputError(key, fmt::format("sources.{} is not a source that has a shape. Give it one in the problem; it "
                                        "may be a null one.",
                                        source));
    }
    CellArray<const double> strength = checked(key, given, setup);
    Buffer<double> fetched;
    if (strength.memory == Memory::device) {
      fetched = state.backend->fetch(key, strength);
      strength = cell_array(fetched.data(), setup.axes.mesh());
    }
    const auto make = [&](const double* density) {
      shape = make_shape(key, strength, per, setup.axes, density, setup.team);
    };
    per == Per::mass ? state.backend->read_cells([&](const CellsView& cells) { make(cells.density); }) : make(nullptr);
  });
  if (!state.ranks.same(static_cast<double>(source))) throw InputError(key, "all ranks must set the same source.");
  state.add_up(key, shape);
  Source changed{.emission = state.sources[source].emission};
  strength_of(changed) = shape.sum;
  if (shape.sum > 0.0 && !emits(changed, state.now.time, infinity)) {
    throw InputError(key,
                     fmt::format("sources.{} is a pulse at {} s, and the clock is at {} s, so it would emit nothing. "
                                 "For a source that goes on, give it a rate in the problem.",
                                 source, std::get<Pulse>(changed.emission).time, state.now.time));
  }
  ++state.settings;
  strength_of(state.sources[source]) = shape.sum;
  state.shapes.at(source) = std::move(shape);
}

}  // namespace

void Solver::set_density(CellArray<const double> density) { refill_density(*state_, density); }
void Solver::set_density(std::span<const double> density) { refill_density(*state_, density); }

void Solver::set_materials(CellArray<const std::int32_t> material, CellArray<const double> density,
                           std::int32_t first) {
  refill_materials(*state_, material, density, first);
}
void Solver::set_materials(std::span<const std::int32_t> material, std::span<const double> density,
                           std::int32_t first) {
  refill_materials(*state_, material, density, first);
}

void Solver::set_mixture(std::span<const Part> parts) {
  refill_materials(*state_, [&] { return mixture_of(*state_, parts); });
}

void Solver::set_source(std::int64_t source, CellArray<const double> strength, Per per) {
  reshape_source(*state_, source, strength, per);
}
void Solver::set_source(std::int64_t source, std::span<const double> strength, Per per) {
  reshape_source(*state_, source, strength, per);
}

void Solver::add_particles(std::span<const Birth> births) {
  std::vector<Birth>& added = state_->added;
  state_->change([&] {
    if (options().physics == Physics::miniapp) {
      throw InputError("add_particles", "the mini-app model takes only its one source. Standard physics takes these.");
    }
    require_births(births, state_->setup->whole.mesh(), state_->source_range);
    if (added.capacity() < added.size() + births.size()) added.reserve(2 * added.size() + births.size());
    return [&] {
      if (std::exchange(state_->added_tried, false)) added.clear();
      added.insert(added.end(), births.begin(), births.end());
      ++state_->settings;
    };
  });
}

}  // namespace neutral
