#pragma once

// A leg: the part of a flight that lies in one box of the terrain, taken at a stroke however many cells it crosses.
// It ends in the cell, with the counts and with the bits that taking every facet would give.

#include <array>

#include "mesh/terrain_view.h"
#include "physics/facet.h"

NEUTRAL_TARGET_BEGIN

template <class Real, int Dims>
struct Leg {
  std::array<Ray<Real>, Dims> rays;
  std::array<Real, Dims> last_cell;  ///< of the box, ahead
  std::array<Real, Dims> to_face;    ///< distance to the box's face ahead
};

/// The first and the last cell, along each axis, of the particles' boxes.
template <int Dims, class View>
NEUTRAL_INLINE std::array<std::array<RealOf<View>, 2>, Dims> box_of(const GridView& grid, const TerrainView& terrain,
                                                                    View p) {
  using Real = RealOf<View>;
  std::array<std::array<Real, 2>, Dims> box;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    box[axis] = {0.0, grid.axes[axis].cells - 1.0};
    if (terrain.box_ends[axis] != nullptr) box[axis] = gather_pair(terrain.box_ends[axis], p[field::cell + axis], 2);
  }
  if (terrain.cube_sides == nullptr) return box;

  Real brick = 0.0;
  Real thinnest = infinity;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    brick = mul_add(floor(p[field::cell + axis] * 0.5), terrain.brick_stride[axis], brick);
    if (terrain.box_ends[axis] != nullptr) thinnest = min(box[axis][1] - box[axis][0] + 1.0, thinnest);
  }
  const Real side = gather(terrain.cube_sides, brick);
  const Real per_side = from_bits(WordOf<Real>(2 * to_bits(1.0)) - to_bits(side));  // of a power of two
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const Real first = floor(p[field::cell + axis] * per_side) * side;
    box[axis] = {select(side > thinnest, first, box[axis][0]),
                 select(side > thinnest, min(first + side, Real(grid.axes[axis].cells)) - 1.0, box[axis][1])};
  }
  return box;
}

template <int Dims, class View>
NEUTRAL_INLINE Leg<RealOf<View>, Dims> leg_of(const GridView& grid, const TerrainView& terrain, View p) {
  Leg<RealOf<View>, Dims> leg;
  const auto box = box_of<Dims>(grid, terrain, p);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    leg.rays[axis] = ray_of(p, axis);
    leg.last_cell[axis] = select(leg.rays[axis].direction > 0.0, box[axis][1], box[axis][0]);
    leg.to_face[axis] = leg.rays[axis].exit(grid.axes[axis], leg.last_cell[axis]);
  }
  return leg;
}

/// The particles that reach census or leak before they could collide, even in the most opaque cell of the mesh.
template <int Dims, class View>
NEUTRAL_INLINE typename View::Mask cannot_collide(const GridView& grid, const TerrainView& terrain, View p,
                                                  const Leg<RealOf<View>, Dims>& leg) {
  using Real = RealOf<View>;
  Real farthest = census_distance(p);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const AxisView& along = grid.axes[axis];
    const Ray<Real>& ray = leg.rays[axis];
    if (!along.reflects[0]) {
      farthest = select(ray.direction < 0.0, min((along.whole_from - ray.origin) * ray.inverse, farthest), farthest);
    }
    if (!along.reflects[1]) {
      farthest = select(ray.direction > 0.0, min((along.whole_to - ray.origin) * ray.inverse, farthest), farthest);
    }
  }
  const auto budget = budget_of(p);
  const Real attenuation = max(budget.total * terrain.greatest_density, Real(terrain.greatest_attenuation));
  return budget.depth == infinity || budget.depth > 1.001 * attenuation * (farthest - budget.settled);
}

/// Sums the optical depth cell by cell, through a box in which density varies.
template <class Real, int Dims>
struct DepthWalk {
  std::array<Ray<Real>, Dims> rays;
  std::array<Real, Dims> cell;
  Real limit;  ///< the distance to census or to the box's face
  Budget<Real> budget;

  struct Crossing {
    Real distance;
    Real cell_index;
  };

  /// Moves to the next cell short of the limit, whether or not the flight gets that far. So the way ahead is known, and
  /// its densities can be fetched, before any is summed.
  NEUTRAL_INLINE Crossing next_cell(const GridView& grid) {
    NextEvent<Real> face{event::census, limit};
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) face.consider(axis, rays[axis].exit(grid.axes[axis], cell[axis]));
    Real index = 0.0;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      cell[axis] = select(face.code == static_cast<double>(axis), cell[axis] + rays[axis].step(), cell[axis]);
      index = axis == 0 ? cell[0] : mul_add(cell[axis], grid.axes[axis].stride, index);
    }
    return {face.distance, index};
  }

  /// Takes those of `going` whose leg gets that far across a face, and returns them.
  NEUTRAL_INLINE MaskOf<Real> enter(MaskOf<Real> going, Real distance, Real density) {
    going = going && distance < min(budget.collision_distance(), limit);
    budget.settle(going && density != budget.density, distance);
    budget.density = select(going, density, budget.density);
    return going;
  }
};

template <int Dims, class View>
NEUTRAL_INLINE DepthWalk<RealOf<View>, Dims> depth_walk_of(View p, const Leg<RealOf<View>, Dims>& leg) {
  DepthWalk<RealOf<View>, Dims> walk{leg.rays, {}, census_distance(p), budget_of(p)};
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    walk.cell[axis] = p[field::cell + axis];
    walk.limit = min(leg.to_face[axis], walk.limit);
  }
  return walk;
}

/// The mean density on the way to `distance` from the origin, which is within the box.
template <int Dims, class View>
NEUTRAL_LARGE RealOf<View> mean_density(const GridView& grid, View p, typename View::Mask mask, RealOf<View> distance) {
  using Real = RealOf<View>;
  const Real start = p[field::flown];
  DepthWalk<Real, Dims> walk{};
  walk.limit = or_zero(mask, distance);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    walk.rays[axis] = ray_of(p, axis);
    walk.cell[axis] = p[field::cell + axis];
  }
  const Real first = gather(grid.density, cell_index<Dims>(grid, p));
  Real density = first;
  Real mass = 0.0;
  for (Real reached = start; any(reached < walk.limit);) {
    const auto crossing = walk.next_cell(grid);
    mass = mul_add(density, max(crossing.distance - reached, Real(0.0)), mass);
    reached = max(crossing.distance, reached);
    density = gather(grid.density, crossing.cell_index);
  }
  return select(start < walk.limit, mass / (walk.limit - start), first);
}

/// The cell along one axis in which a leg ends.
template <class Real, int Dims>
NEUTRAL_INLINE Real end_cell(const AxisView& along, int axis, const Leg<Real, Dims>& leg, Real start,
                             const NextEvent<Real>& end) {
  const Ray<Real>& ray = leg.rays[axis];
  const Real last = leg.last_cell[axis];
  const Real near = clamp(cell_near(along, ray.at(end.distance)), min(start, last), max(start, last));
  // The position is only a guide: the distances decide. In a corner, x is crossed before y, and y before z.
  const auto wins_ties = end.code > static_cast<double>(axis) && end.code < event::collision;
  const Real step = ray.step();
  const Real entry = ray.exit(along, select(near == start, near, near - step));
  const Real exit = ray.exit(along, near);
  const auto not_entered = near != start && !(entry < end.distance || (wins_ties && entry == end.distance));
  const auto left = near != last && (exit < end.distance || (wins_ties && exit == end.distance));
  const Real cell = near + or_zero(left, step) - or_zero(not_entered, step);
  return select(end.code == static_cast<double>(axis), last, cell);
}

/// A leg that has been flown, for scoring.
template <class Real, int Dims>
struct Track {
  std::array<Real, Dims> from;  ///< in cell units
  std::array<Real, Dims> to;
  Real length;  ///< times weight
  Real faces;   ///< crossed on the way
};

/// Flies the particles of `mask` to the end of their leg, which is at `to` in cell units, and sets field::event to what
/// waits there. In rough terrain their budget must have been walked to that end.
template <int Dims, class View>
NEUTRAL_INLINE Track<RealOf<View>, Dims> fly_leg_to(const Model& model, const TerrainView& terrain, View p,
                                                    typename View::Mask mask, const std::array<RealOf<View>, Dims>& to,
                                                    const NextEvent<RealOf<View>>& end,
                                                    RunningSums<RealOf<View>>& sums) {
  using Real = RealOf<View>;
  Real density = p[field::density];
  if (model.zones && terrain.weighs_tracks) {
    density = mean_density<Dims>(model.grid, p, mask && end.distance < infinity, end.distance);
  }
  Track<Real, Dims> track;
  track.to = to;
  track.faces = 0.0;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const Real start = p[field::cell + axis];
    const Real cell = select(mask, floor(to[axis]), start);
    track.from[axis] = in_cell_units(model.grid.axes[axis], position_at(p, axis, p[field::flown]), start);
    track.faces = track.faces + abs(cell - start);
    p.set(field::cell + axis, cell);
  }
  sums.values[sum::facets] = sums.values[sum::facets] + track.faces;
  p.set(field::events, p[field::events] + track.faces);
  p.set(field::event, mask, end.code);
  track.length = fly_to(model, p, mask, end.distance, density, sums);
  return track;
}

/// Where a leg ends, in cell units.
template <int Dims, class View>
NEUTRAL_INLINE std::array<RealOf<View>, Dims> end_point(const GridView& grid, View p,
                                                        const Leg<RealOf<View>, Dims>& leg,
                                                        const NextEvent<RealOf<View>>& end) {
  std::array<RealOf<View>, Dims> to;
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    const AxisView& along = grid.axes[axis];
    to[axis] =
        in_cell_units(along, leg.rays[axis].at(end.distance), end_cell(along, axis, leg, p[field::cell + axis], end));
  }
  return to;
}

template <int Dims, class View>
NEUTRAL_INLINE Track<RealOf<View>, Dims> fly_leg(const Model& model, const TerrainView& terrain, View p,
                                                 typename View::Mask mask, const Leg<RealOf<View>, Dims>& leg,
                                                 const NextEvent<RealOf<View>>& end, RunningSums<RealOf<View>>& sums) {
  return fly_leg_to<Dims>(model, terrain, p, mask, end_point(model.grid, p, leg, end), end, sums);
}

/// Where a flight ends if it meets no face of its box. Most end well inside a cell, and then their position is proof
/// enough, which spares the distances to faces and the divisions that those take.
template <class Real, int Dims>
struct Landing {
  std::array<Real, Dims> at;  ///< in cell units
  MaskOf<Real> stays;         ///< it is sure to end in the cell where it is

  /// Those that are sure to end at `at`.
  template <class View>
  [[nodiscard]] NEUTRAL_INLINE MaskOf<Real> in_box(const GridView& grid, const TerrainView& terrain, View p,
                                                   Real distance) {
    MaskOf<Real> sure(true);
    const auto box = box_of<Dims>(grid, terrain, p);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      const AxisView& along = grid.axes[axis];
      if (!along.even) {
        const Real position = position_at(p, axis, distance);
        at[axis] = from_cell(along, position, cell_near(along, position));
      }
      const Real cell = floor(at[axis]);
      sure = sure && well_inside(along, at[axis], cell) && cell >= box[axis][0] && cell <= box[axis][1];
    }
    return sure;
  }
};

template <int Dims, class View>
NEUTRAL_INLINE Landing<RealOf<View>, Dims> landing_of(const GridView& grid, View p, RealOf<View> distance) {
  Landing<RealOf<View>, Dims> landing;
  landing.stays = typename View::Mask(true);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) {
    landing.at[axis] = from_cell(grid.axes[axis], position_at(p, axis, distance), p[field::cell + axis]);
    landing.stays = landing.stays && well_inside(grid.axes[axis], landing.at[axis], p[field::cell + axis]);
  }
  return landing;
}

template <int Dims, class View>
NEUTRAL_INLINE NextEvent<RealOf<View>> end_of_leg(View p, const Leg<RealOf<View>, Dims>& leg) {
  auto end = end_of_flight(p);
  NEUTRAL_UNROLL
  for (int axis = 0; axis < Dims; ++axis) end.consider(axis, leg.to_face[axis]);
  return end;
}

NEUTRAL_TARGET_END
