#include "algorithms/tiled/binner.h"
#include "simd/compaction.h"
#include "tally/segment_cut.h"

NEUTRAL_TARGET_BEGIN
namespace {

constexpr int lanes = Lanes<Pack>::count;

/// Cuts the first piece off each segment, and leaves the rest of those that go on in the list.
template <int Dims>
void cut_once(const GridView& grid, const TileGrid& tiles, const SegmentLayout& layout, Columns& segments,
              Pieces& pieces) {
  const std::int64_t size = segments.size;
  const int width = layout.width();
  const auto room = static_cast<std::size_t>(pieces.size + size + lanes);
  if (pieces.tiles.size() < room) {
    pieces.records.resize((room + room / 4) * width);
    pieces.tiles.resize(room + room / 4);  // last, so that a failure leaves no promise of room
  }
  for (int column = 0; column < 2 * Dims; ++column) rows_at(segments, size).set(column, 0.0);

  std::int64_t kept = 0;
  for (std::int64_t row = 0; row < size; row += lanes) {
    const PackRows segment = rows_at(segments, row);
    const PackRows rest = rows_at(segments, kept);
    double* records = &pieces.records[(pieces.size + row) * width];
    std::array<Pack, Dims> from;
    std::array<Pack, Dims> to;
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      from[axis] = segment[SegmentLayout::from(axis)];
      to[axis] = segment[SegmentLayout::to(axis)];
    }
    const auto cut = cut_at_tile<Dims>(grid, tiles, from, to);
    NEUTRAL_UNROLL
    for (int axis = 0; axis < Dims; ++axis) {
      store_pairs(from[axis], cut.end[axis], records + SegmentLayout::from(axis), width);
      rest.put(SegmentLayout::from(axis), cut.goes_on, cut.start[axis]);
      rest.put(SegmentLayout::to(axis), cut.goes_on, to[axis]);
    }
    for (int score = 0; score < layout.scores; ++score) {
      const Pack whole = segment[layout.spread(score)];
      const Pack part = whole * cut.share;
      store_pairs(part, segment[layout.lump(score)], records + layout.spread(score), width);
      rest.put(layout.spread(score), cut.goes_on, whole - part);
      rest.put(layout.lump(score), cut.goes_on, 0.0);
    }
    store_whole(cut.tile, &pieces.tiles[pieces.size + row]);
    kept += count_lanes(cut.goes_on);
  }
  pieces.size += size;
  segments.size = kept;
}

}  // namespace
NEUTRAL_TARGET_END

template <>
void neutral::core::cut_into_tiles<neutral::Simd::NEUTRAL_SIMD>(const GridView& grid, const Tiling& tiling,
                                                                const SegmentLayout& layout, Columns& segments,
                                                                Pieces& pieces) {
  const TileGrid tiles = TileGrid::of(tiling);
  while (segments.size > 0) (grid.dimensions == 2 ? cut_once<2> : cut_once<3>)(grid, tiles, layout, segments, pieces);
}
