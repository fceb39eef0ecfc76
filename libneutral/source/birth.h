#pragma once

#include <cstdint>

#include "bank/census.h"
#include "physics/flight.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
NEUTRAL_INLINE Real choose(const Emission& emission, const Choice& choice, Real u) {
  return last_not_above(emission.numbers + choice.first, Real(0.0), choice.last, choice.search_stride, u);
}

/// One energy from a continuous spectrum, before it is cut.
template <class Real>
NEUTRAL_INLINE Real sample_spectrum(const Model& model, const Emitter& source, Stream<Real>& stream) {
  const Draw<Real> first = draw(model.rng, stream);
  if (source.energies == Emitter::Energies::histogram) {
    const double* edges = model.emission.numbers + source.bins.first + static_cast<std::int64_t>(source.bins.last) + 1;
    const Real bin = choose(model.emission, source.bins, first.a);
    const Real lower = gather(edges, bin);
    return mul_add(gather(edges + 1, bin) - lower, first.b, lower);
  }
  // Box and Muller: the product of these two is normal, with variance 1/2.
  const Real normal = sqrt(minus_log(first.a)) * turn(first.b).cosine;
  if (source.energies == Emitter::Energies::gaussian) return mul_add(normal, source.b * std::numbers::sqrt2, source.a);
  // Watt's temperature is a, and its frame moves with energy a^2 b / 4 per neutron.
  return source.a * moving_maxwellian(normal, 0.5 * sqrt(source.a * source.b), draw(model.rng, stream).a);
}

template <class Real>
NEUTRAL_INLINE Real sample_energy(const Model& model, const Emitter& source, MaskOf<Real> mask, Stream<Real>& stream) {
  Real energy_ev = source.a;
  if (source.energies == Emitter::Energies::line) return energy_ev;
  while (any(mask)) {
    Stream<Real> trial = stream;
    energy_ev = select(mask, sample_spectrum(model, source, trial), energy_ev);
    stream.position = select(mask, trial.position, stream.position);
    mask = mask && (energy_ev < model.emission.lowest_ev || energy_ev > model.emission.highest_ev);
  }
  return energy_ev;
}

template <class Real>
NEUTRAL_INLINE Triple<Real> sample_direction(const Model& model, const Emitter& source, const Draw<Real>& numbers) {
  if (model.physics == Physics::miniapp) {
    const Turn<Real> around = turn(numbers.a);
    return {around.cosine, around.sine, Real(0.0)};
  }
  const Triple<Real> axis{source.axis[0], source.axis[1], source.axis[2]};
  if (source.directions == Emitter::Directions::beam) return axis;
  const Triple<Real> any_way = isotropic(numbers.a, numbers.b);
  // The bisector of an axis and an isotropic vector has density 2 mu, as has a neutron after a hit on its own mass.
  return source.directions == Emitter::Directions::cosine ? scatter_elastic(axis, any_way, Real(0.5)).direction
                                                          : any_way;
}

/// Draws the particles of `mask` from one source: in its box, or in the cells that they have.
template <class View>
NEUTRAL_INLINE void emit(const Model& model, const Emitter& source, View p, typename View::Mask mask,
                         Stream<RealOf<View>> stream, bool in_cells) {
  using Real = RealOf<View>;
  const auto [place, heading] = draw_several<2>(model.rng, stream);
  const bool needs_more = model.grid.dimensions == 3 || source.duration > 0.0;
  const Draw<Real> rest = needs_more ? draw(model.rng, stream) : Draw<Real>{0.0, 0.0};
  const Triple<Real> direction = sample_direction(model, source, heading);
  const Triple<Real> share{place.a, place.b, rest.a};
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    Real position = 0.0;
    Real cell = 0.0;
    if (axis < model.grid.dimensions && in_cells) {
      cell = p[field::cell + axis];
      const Real lower = edge(model.grid.axes[axis], cell);
      const Real upper = edge(model.grid.axes[axis], cell + 1.0);
      position = min(mul_add(share[axis], upper - lower, lower), upper);
    } else if (axis < model.grid.dimensions) {
      const double extent = source.upper[axis] - source.lower[axis];
      position = min(mul_add(share[axis], extent, source.lower[axis]), Real(source.upper[axis]));
      cell = starting_cell(model.grid.axes[axis], position, direction[axis]);
    }
    p.set(field::origin + axis, mask, position);
    p.set(field::direction + axis, mask, direction[axis]);
    p.set(field::cell + axis, mask, cell);
  }
  p.set(field::time_left, mask, mul_add(rest.b, -source.duration, source.time_left));
  p.set(field::energy, mask, sample_energy<Real>(model, source, mask, stream));
  p.set(field::stream_position, mask, from_bits(stream.position));
}

/// Puts the particles that have these numbers among the births by cell into their cells, and gives them their
/// identities. Returns their emitters.
template <class View>
NEUTRAL_INLINE RealOf<View> place_in_cells(const Model& model, View p, RealOf<View> number, std::int32_t batch) {
  using Real = RealOf<View>;
  const Emission& emission = model.emission;
  const Real entry = last_not_above(emission.first_numbers, Real(0.0), emission.by_number.last,
                                    emission.by_number.search_stride, number);
  const Real key = gather(emission.keys, entry);
  const auto order = to_word(number - gather(emission.first_numbers, entry));
  set_stream(p, open_stream<Real>(model.rng, cell_source_identity(model.seed, model.step, to_word(key), batch, order)));
  Real rest = key;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const AxisView& along = model.grid.axes[axis];
    const Real above = floor(rest / along.whole_cells);
    p.set(field::cell + axis, rest - above * along.whole_cells - along.first);
    rest = above;
  }
  return rest + emission.first_shaped;
}

/// Makes the first of some births, one in each lane. Each then needs begin_step().
template <class View>
NEUTRAL_INLINE void give_birth(const Model& model, View p, const Births& births) {
  using Real = RealOf<View>;
  const Emission& emission = model.emission;
  const Real number = Lanes<Real>::iota() + static_cast<double>(births.number);
  Real chosen = 0.0;
  if (births.in_cells) {
    chosen = place_in_cells(model, p, number, births.batch);
  } else if (model.physics == Physics::miniapp) {
    set_stream(p, miniapp::stream<Real>(model.rng, model.seed, 0, to_word(number)));
  } else {
    set_stream(p, open_stream<Real>(model.rng, source_identity(model.seed, model.step, to_word(number))));
  }
  Stream<Real> stream = stream_of(p);
  p.set(field::weight, births.weight);
  p.set(field::reference_weight, births.weight);
  p.set(field::wait, 0.0);
  p.set(field::band_key, band_key_of(stream.identity[0]));
  if (!births.in_cells && emission.by_strength.last > 0.0) {
    chosen = choose(emission, emission.by_strength, draw(model.rng, stream).a);
  }
  for (MaskOf<Real> left(true); any(left);) {
    const double emitter = lanes_of(chosen)[first_lane(left)];
    const auto same = left && chosen == emitter;
    emit(model, emission.emitters[static_cast<std::int64_t>(emitter)], p, same, stream, births.in_cells);
    left = left && !same;
  }
}

NEUTRAL_TARGET_END
