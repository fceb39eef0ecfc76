#pragma once

// Elastic scattering on evaluated data, for one particle or a pack. Speeds are in units of the incoming neutron's.
//
// Every case is one formula: with n along the line of centres, and w the speed at which the two close along it, the
// neutron's velocity changes by -2 A / (A + 1) w n. A cosine mu in the centre of mass is a cosine sqrt((1 - mu) / 2)
// between n and the relative velocity.

#include "bank/views.h"
#include "physics/evaluated/cosines.h"
#include "physics/evaluated/free_gas.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
NEUTRAL_INLINE Real dot(const Triple<Real>& a, const Triple<Real>& b) {
  return mul_add(a[0], b[0], mul_add(a[1], b[1], a[2] * b[2]));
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

/// A scatter, in stages that are called in this order. Each is a long chain of dependent operations, so a CPU does best
/// to take many packs through one stage before the next. A lane's result does not depend on the other lanes.
///
/// more(mask) must return a further Draw, and move on the streams of those lanes alone; about 1 in 100 collisions with
/// a moving target calls for one.
template <class Real>
class ElasticScatter {
 public:
  /// Lanes outside `mask` may hold anything, and their results mean nothing.
  template <class More>
  NEUTRAL_INLINE void meet_target(const evaluated::View& data, Real nuclide, MaskOf<Real> mask, Real energy_ev,
                                  const std::array<Draw<Real>, 2>& draws, const More& more) {
    using evaluated::Target;
    nuclides_ = indices_of(or_zero(mask, nuclide));
    energy_ev_ = select(mask, energy_ev, Real(1.0));
    angles_ = draws[1];
    const auto mass = pair_of<Real, offsetof(Target, transfer)>(data.targets, nuclides_);
    const auto rest = pair_of<Real, offsetof(Target, rest_at_zero)>(data.targets, nuclides_);
    transfer_ = mass[0];
    moving_ = mask && energy_ev_ < pair_of<Real, offsetof(Target, moves_below_ev)>(data.targets, nuclides_)[0];
    // Slow neutrons nearly always scatter isotropically, which this bound shows without a search.
    doubtful_ = mask && angles_.b < mul_add(rest[1], energy_ev_, rest[0]);
    warmth_ = 0.0;
    speed_ = 0.0;
    if (!any(moving_)) return;
    warmth_ = mass[1] / energy_ev_;
    speed_ = sample_target_speed(warmth_, moving_, draws[0], more);
  }

  NEUTRAL_INLINE void find_tables(const evaluated::View& data) {
    closing_ = sample_closing_speed(speed_, angles_.a);
    const auto energies = lanes_of(energy_ev_);
    rows_ = {};
    for_each_lane(doubtful_, [&](int lane) {
      const evaluated::Grid& grid = data.targets[nuclides_[lane]].angles;
      rows_[lane] = grid.first_row + data.find(grid, energies[lane]);
    });
  }

  template <class More>
  NEUTRAL_INLINE void aim(const evaluated::View& data, const Triple<Real>& direction, const More& more) {
    cosine_ = clamp(speed_ + closing_, Real(-1.0), Real(1.0));
    about_ = direction;
    if (!any(doubtful_)) return;
    const CosineSample<Real> sample =
        sample_anisotropy(data, Lanes<Real>::load(rows_.data()), energy_ev_, angles_.b, angles_.a);
    const auto anisotropic = doubtful_ && sample.anisotropic;
    cosine_ = select(anisotropic, sqrt(mul_add(sample.cosine, -0.5, 0.5)), cosine_);
    closing_ = select(anisotropic, cosine_, closing_);
    const auto both = anisotropic && moving_;
    if (!any(both)) return;
    std::array<Draw<Real>, 2> further;
    for (Draw<Real>& numbers : further) numbers = more(both);
    const Triple<Real> relative = relative_velocity(direction, speed_, warmth_, further[0], further[1]);
    const Real size = sqrt(dot(relative, relative) + smallest_normal);
    closing_ = select(both, closing_ * size, closing_);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < 3; ++axis) about_[axis] = select(both, relative[axis] / size, direction[axis]);
  }

  [[nodiscard]] NEUTRAL_INLINE ElasticExit<Real> leave(const Triple<Real>& direction) const {
    const Triple<Real> centres = deflect(about_, cosine_, lower_half(angles_.b));
    const Real change = -transfer_ * closing_;
    Triple<Real> velocity;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < 3; ++axis) velocity[axis] = mul_add(change, centres[axis], direction[axis]);
    const Real square = dot(velocity, velocity) + smallest_normal;
    const Real scale = 1.0 / sqrt(square);
    return {{velocity[0] * scale, velocity[1] * scale, velocity[2] * scale}, square};
  }

 private:
  Real energy_ev_;
  Draw<Real> angles_;
  Real transfer_;
  Real warmth_;
  Real speed_;  ///< the target's, along the line of centres
  Real closing_;
  Real cosine_;  ///< between that line and `about_`
  Triple<Real> about_;
  MaskOf<Real> moving_;
  MaskOf<Real> doubtful_;  ///< may be anisotropic
  LaneArray<Real> rows_;
  LaneIndices<Real> nuclides_;
};

NEUTRAL_TARGET_END
