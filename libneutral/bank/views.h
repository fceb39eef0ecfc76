#pragma once

// Physics reads and writes particles through a view, and so knows nothing of the layout.

#include <array>
#include <cstdint>

#include "bank/bank.h"
#include "bank/fields.h"
#include "mesh/grid_view.h"
#include "random/stream.h"
#include "simd/lanes.h"

NEUTRAL_TARGET_BEGIN

/// One particle, or a pack of particles whose values for each field are adjacent.
/// A stride that is a constant spares the arithmetic on addresses, which is a third of the instructions in a collision.
template <class RealType, class Stride = std::int64_t>
struct Adjacent {
  using Real = RealType;
  using Mask = MaskOf<Real>;
  double* first;
  [[no_unique_address]] Stride stride;

  [[nodiscard]] NEUTRAL_INLINE Adjacent<double> lane(int index) const { return {first + index, stride}; }
  NEUTRAL_INLINE Real operator[](int name) const { return Lanes<Real>::load(first + name * stride); }
  NEUTRAL_INLINE void set(int name, Real value) const { store(value, first + name * stride); }
  NEUTRAL_INLINE void set(int name, Mask mask, Real value) const { set(name, select(mask, value, (*this)[name])); }
};

NEUTRAL_INLINE Adjacent<double> particle_at(const BankView& bank, std::int64_t index) {
  return {bank.data + bank.offset(index), bank.width};
}

#ifdef NEUTRAL_HIGHWAY
/// A pack of particles from anywhere in a bank.
struct Scattered {
  using Real = Pack;
  using Mask = PackMask;
  double* data;
  std::int64_t stride;
  const std::uint64_t* offsets;

  [[nodiscard]] NEUTRAL_INLINE Adjacent<double> lane(int index) const { return {data + offsets[index], stride}; }
  NEUTRAL_INLINE Real operator[](int name) const { return Lanes<Pack>::load_each(data + name * stride, offsets); }
  NEUTRAL_INLINE void set(int name, Real value) const { store_each(value, data + name * stride, offsets); }
  NEUTRAL_INLINE void set(int name, Mask mask, Real value) const { set(name, select(mask, value, (*this)[name])); }
};
#endif

template <class View>
using RealOf = typename View::Real;

/// Where the particles' cells are in an array of cells.
template <int Dims, class View>
NEUTRAL_INLINE RealOf<View> cell_index(const GridView& grid, View p) {
  RealOf<View> index = p[field::cell];
  NEUTRAL_UNROLL
  for (int axis = 1; axis < Dims; ++axis) index = index + p[field::cell + axis] * grid.axes[axis].stride;
  return index;
}

template <class View>
NEUTRAL_INLINE Stream<RealOf<View>> stream_of(View p) {
  return {{to_bits(p[field::identity]), to_bits(p[field::identity + 1])}, to_bits(p[field::stream_position])};
}

template <class View>
NEUTRAL_INLINE void set_stream(View p, const Stream<RealOf<View>>& stream) {
  p.set(field::identity, from_bits(stream.identity[0]));
  p.set(field::identity + 1, from_bits(stream.identity[1]));
  p.set(field::stream_position, from_bits(stream.position));
}

/// Draws `Count` times for the particles of `mask`.
template <int Count, class View>
NEUTRAL_INLINE std::array<Draw<RealOf<View>>, Count> draw_for(Rng rng, View p, typename View::Mask mask) {
  auto stream = stream_of(p);
  const auto draws = draw_several<Count>(rng, stream);
  p.set(field::stream_position, mask, from_bits(stream.position));
  return draws;
}

/// Calls visit(lane) for each lane of a mask.
template <class Mask, class Visit>
NEUTRAL_INLINE void for_each_lane(Mask mask, const Visit& visit) {
  if constexpr (std::is_same_v<Mask, bool>) {
    if (mask) visit(0);
  } else {
    for (std::uint32_t left = mask_bits(mask); left != 0; left &= left - 1) visit(std::countr_zero(left));
  }
}

/// Calls visit(score) for each score. A GPU needs the loop unrolled, to keep the particle in registers.
template <class Visit>
NEUTRAL_INLINE void for_each_score(int scores, const Visit& visit) {
  visit(0);
#ifdef __CUDA_ARCH__
  NEUTRAL_UNROLL
  for (int score = 1; score < max_scores; ++score) {
    if (score < scores) visit(score);
  }
#else
  for (int score = 1; score < scores; ++score) visit(score);
#endif
}

/// The particles whose event is `code`.
template <class View>
NEUTRAL_INLINE typename View::Mask waiting_for(View p, double code) {
  return p[field::event] == code;
}

template <class View>
NEUTRAL_INLINE typename View::Mask unfinished(View p) {
  return p[field::event] < event::banked;
}

NEUTRAL_TARGET_END
