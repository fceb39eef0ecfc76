#pragma once

// Elastic scattering on evaluated data, for one particle or a pack. Speeds are in units of the incoming neutron's.
//
// Every case is one formula: with n along the line of centres, and w the speed at which the two close along it, the
// neutron's velocity changes by -2 A / (A + 1) w n. A cosine mu in the centre of mass is a cosine sqrt((1 - mu) / 2)
// between n and the relative velocity.

#include "physics/evaluated/cosines.h"
#include "physics/evaluated/free_gas.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
NEUTRAL_INLINE Real dot(const Triple<Real>& a, const Triple<Real>& b) {
  return mul_add(a[0], b[0], mul_add(a[1], b[1], a[2] * b[2]));
}

/// Where this is false, a neutron that the nuclide does not absorb scatters elastically.
template <class Real>
NEUTRAL_INLINE MaskOf<Real> may_be_inelastic(const evaluated::View& data, Real nuclide, Real energy_ev) {
  return energy_ev > pair_of<Real, offsetof(evaluated::Target, moves_below_ev)>(data.targets, indices_of(nuclide))[1];
}

/// The neutron's velocity relative to a target whose speed along the line of centres is `speed`. Across that line the
/// target's velocity has no bearing on the rate of collisions, and is normal.
template <class Real>
NEUTRAL_INLINE Triple<Real> relative_velocity(const Triple<Real>& direction, Real speed, Real warmth,
                                              const Draw<Real>& line, const Draw<Real>& across) {
  const Real cosine = clamp(speed + sample_closing_speed(speed, line.a), Real(-1.0), Real(1.0));
  const Triple<Real> centres = deflect(direction, cosine, line.b);
  const Triple<Real> sideways = deflect(centres, Real(0.0), across.b);
  const Real drift = sqrt(minus_log(across.a) * warmth);
  Triple<Real> relative;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    relative[axis] = direction[axis] - mul_add(speed, centres[axis], drift * sideways[axis]);
  }
  return relative;
}

/// The rows of elastic cosines for the lanes of `mask`, and row 0 for the others.
template <class Real>
NEUTRAL_INLINE Real find_elastic_rows(const evaluated::View& data, const LaneIndices<Real>& nuclides, Real energy_ev,
                                      MaskOf<Real> mask) {
  const auto energies = lanes_of(energy_ev);
  LaneArray<Real> rows{};
  std::uint32_t left = mask_bits(mask);
  do {
    int lane = 0;
    if constexpr (Lanes<Real>::count > 1) lane = std::countr_zero(left);
    const evaluated::Grid& grid = data.targets[nuclides[lane]].angles;
    rows[lane] = grid.first_row + data.find(grid, energies[lane]);
    left &= left - 1;
  } while (left != 0);
  return Lanes<Real>::load(rows.data());
}

/// Scatters the lanes of `mask`; what it returns for the others means nothing. A lane's result does not depend on the
/// other lanes. more(mask) must return a further Draw, and move on the streams of those lanes alone; about 1 in 100
/// collisions with a moving target calls for one.
template <class Real, class More>
NEUTRAL_INLINE ElasticExit<Real> scatter_off_nuclide(const evaluated::View& data, Real nuclide, MaskOf<Real> mask,
                                                     Real energy_ev, const Triple<Real>& direction,
                                                     const std::array<Draw<Real>, 2>& draws, const More& more) {
  using evaluated::Target;
  const auto nuclides = indices_of(or_zero(mask, nuclide));
  energy_ev = select(mask, energy_ev, Real(1.0));
  const auto mass = pair_of<Real, offsetof(Target, transfer)>(data.targets, nuclides);
  const auto rest = pair_of<Real, offsetof(Target, rest_at_zero)>(data.targets, nuclides);
  const auto moving = mask && energy_ev < pair_of<Real, offsetof(Target, moves_below_ev)>(data.targets, nuclides)[0];

  Real warmth = 0.0;
  Real speed = 0.0;
  if (any(moving)) {
    warmth = mass[1] / energy_ev;
    speed = sample_target_speed(warmth, moving, draws[0], more);
  }
  Real closing = sample_closing_speed(speed, draws[1].a);
  Real cosine = clamp(speed + closing, Real(-1.0), Real(1.0));
  Triple<Real> about = direction;

  // Slow neutrons nearly always scatter isotropically, which this bound shows without a search.
  const auto doubtful = mask && draws[1].b < mul_add(rest[1], energy_ev, rest[0]);
  if (any(doubtful)) {
    const Real rows = find_elastic_rows(data, nuclides, energy_ev, doubtful);
    const CosineSample<Real> sample = sample_anisotropy(data, rows, energy_ev, draws[1].b, draws[1].a);
    const auto anisotropic = doubtful && sample.anisotropic;
    cosine = select(anisotropic, sqrt(mul_add(sample.cosine, -0.5, 0.5)), cosine);
    closing = select(anisotropic, cosine, closing);
    const auto both = anisotropic && moving;
    if (any(both)) {
      std::array<Draw<Real>, 2> further;
      for (Draw<Real>& numbers : further) numbers = more(both);
      const Triple<Real> relative = relative_velocity(direction, speed, warmth, further[0], further[1]);
      const Real size = sqrt(dot(relative, relative) + smallest_normal);
      closing = select(both, closing * size, closing);
      NEUTRAL_UNROLL
      for (int axis = 0; axis < 3; ++axis) about[axis] = select(both, relative[axis] / size, direction[axis]);
    }
  }

  const Triple<Real> centres = deflect(about, cosine, lower_half(draws[1].b));
  const Real change = -mass[0] * closing;
  Triple<Real> velocity;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < 3; ++axis) velocity[axis] = mul_add(change, centres[axis], direction[axis]);
  const Real square = dot(velocity, velocity) + smallest_normal;
  const Real scale = 1.0 / sqrt(square);
  return {{velocity[0] * scale, velocity[1] * scale, velocity[2] * scale}, square};
}

/// The same, with all its numbers from `stream`.
template <class Real>
NEUTRAL_INLINE ElasticExit<Real> scatter_off_nuclide(const evaluated::View& data, Real nuclide, MaskOf<Real> mask,
                                                     Real energy_ev, const Triple<Real>& direction, Rng rng,
                                                     Stream<Real>& stream) {
  const auto more = [&](MaskOf<Real> lanes) {
    Stream<Real> moved = stream;
    const Draw<Real> numbers = draw(rng, moved);
    stream.position = select(lanes, moved.position, stream.position);
    return numbers;
  };
  const std::array<Draw<Real>, 2> draws{more(mask), more(mask)};
  return scatter_off_nuclide(data, nuclide, mask, energy_ev, direction, draws, more);
}

NEUTRAL_TARGET_END
