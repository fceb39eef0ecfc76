#pragma once

// Sampling from tables without a search, for one particle or a pack.

#include <array>
#include <cstddef>
#include <cstdint>

#include "physics/kinematics.h"
#include "xs/evaluated/view.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
using LaneIndices = std::array<std::int32_t, Lanes<Real>::count>;

template <class Real>
NEUTRAL_INLINE LaneIndices<Real> indices_of(Real whole) {
  LaneIndices<Real> indices;
  store_whole(whole, indices.data());
  return indices;
}

/// The two numbers that start `Offset` bytes into each lane's record.
template <class Real, std::size_t Offset, class Record>
NEUTRAL_INLINE std::array<Real, 2> pair_of(const Record* records, const LaneIndices<Real>& indices) {
  return Lanes<Real>::load_pair(reinterpret_cast<const double*>(records) + Offset / sizeof(double), indices.data(),
                                sizeof(Record) / sizeof(double));
}

template <class Real>
struct BinSample {
  Real value;
  Real bin;          ///< counted from the distribution's first
  Real share;        ///< of the bin's width that is below the value
  Real probability;  ///< the same, of the bin's probability
};

/// What is left of `u` after it has chosen a column and a bin is again even, and gives the place in the bin.
template <class Real>
NEUTRAL_INLINE BinSample<Real> sample_bins(const evaluated::Bin* bins, Real first, Real count, Real u) {
  using evaluated::Bin;
  const Real column = min(floor(u * count), count - 1.0);
  const Real height = mul_add(u, count, -column);
  const Real choice = pair_of<Real, offsetof(Bin, shape)>(bins, indices_of(first + column))[1];
  const Real other = floor(choice);
  const Real chance = choice - other;
  const auto own = height < chance;
  const Real bin = select(own, column, other);
  const Real left = max(select(own, height, height - chance) / select(own, chance, 1.0 - chance), Real(0.0));

  const auto chosen = indices_of(first + bin);
  const Real shape = pair_of<Real, offsetof(Bin, shape)>(bins, chosen)[0];
  const auto extent = pair_of<Real, offsetof(Bin, lower)>(bins, chosen);
  // The root of shape t + (1 - shape) t^2 = left, in the form that loses nothing where the density is nearly even.
  const Real root = sqrt(max(mul_add(4.0 * left, 1.0 - shape, shape * shape), Real(smallest_normal)));
  const Real share = min(2.0 * left / (shape + root), Real(1.0));
  return {mul_add(share, extent[1], extent[0]), bin, share, left};
}

template <class Real>
struct CosineSample {
  MaskOf<Real> anisotropic;  ///< where this is false, the cosine is to be even on [-1, 1]
  Real cosine;
};

/// `rows` are those of the energies. The lower or the upper table is taken by the linear fraction, and then its
/// isotropic part or its rest: `which` decides both, and gives a rest only if it is below AngleRow::rest at the energy.
template <class Real>
NEUTRAL_INLINE CosineSample<Real> sample_anisotropy(const evaluated::View& data, Real rows, Real energy_ev, Real which,
                                                    Real u) {
  using evaluated::AngleRow;
  const auto lower = indices_of(rows);
  const auto interval = pair_of<Real, offsetof(AngleRow, energy_ev)>(data.angles, lower);
  const auto rests = pair_of<Real, offsetof(AngleRow, rest)>(data.angles, lower);
  const Real share = (energy_ev - interval[0]) * interval[1];
  const Real of_upper = share * rests[1];
  const auto table = pair_of<Real, offsetof(AngleRow, first_bin)>(
      data.angles, indices_of(rows + or_zero(which < of_upper, Real(1.0))));
  return {which < mul_add(1.0 - share, rests[0], of_upper),
          clamp(sample_bins(data.bins, table[0], table[1], u).value, Real(-1.0), Real(1.0))};
}

/// The unit vector at a given cosine to the unit vector `axis`, a fraction `azimuth` of the way around it.
/// The frame is that of the shortest rotation from the nearer pole, so no axis is special.
template <class Real>
NEUTRAL_INLINE Triple<Real> deflect(const Triple<Real>& axis, Real cosine, Real azimuth) {
  const Turn<Real> around = turn(azimuth);
  const Real sine = sqrt(max(mul_add(-cosine, cosine, 1.0), Real(0.0)));
  const Real across = mul_add(axis[0], around.cosine, axis[1] * around.sine);
  const Real along = mul_add(across / (1.0 + abs(axis[2])), -sine, cosine);
  return {mul_add(axis[0], along, sine * around.cosine), mul_add(axis[1], along, sine * around.sine),
          mul_add(select(axis[2] < 0.0, across, -across), sine, axis[2] * cosine)};
}

NEUTRAL_TARGET_END
