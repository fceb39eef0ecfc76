#pragma once

// Scores other than deposition and fluence, and zones. They are found for one particle at a time, when a track is
// scored.

#include <cstdint>

#include "bank/views.h"
#include "physics/model.h"
#include "tally/running_sums.h"
#include "xs/nuclei.h"

NEUTRAL_TARGET_BEGIN

NEUTRAL_INLINE Encounter encounter_of(Adjacent<double> p) {
  return {static_cast<std::int32_t>(p[field::material]), p[field::energy], p[field::band_key]};
}

NEUTRAL_SHARED double evaluate_response(const ResponsesView& functions, const NucleiView& nuclei, std::int32_t number,
                                        Encounter at) {
  const ResponseRecord& record = functions.records[number];
  const double* energies = functions.energies + record.first;
  const std::int32_t point =
      HashView::search(energies, functions.hash.bucket(functions.hash.ranges[number], at.energy_ev), at.energy_ev);
  const Row::Line& line = functions.lines[record.first + point];
  double value = mul_add(line.slope, at.energy_ev - energies[point], line.value);
  if (record.follows.total() > 0.0 && may_be_unresolved(nuclei, at.energy_ev)) {
    const evaluated::Partials change =
        unresolved_change(nuclei, record.first_nucleus, record.end_nucleus, at.energy_ev, at.band_key).all;
    value += record.follows.elastic * change.elastic + record.follows.inelastic * change.inelastic +
             record.follows.fission * change.fission + record.follows.capture * change.capture;
  }
  return record.times_energy ? value * at.energy_ev : value;
}

/// Null unless the particle is in a mixed cell.
NEUTRAL_INLINE const Share* shares_at(const Model& model, Adjacent<double> p) {
  const MixingView& mixing = model.grid.mixing;
  if (!model.mixes() || p[field::material] != mixing.mixed) return nullptr;
  return mixing.shares + static_cast<std::int64_t>(cell_index<3>(model.grid, p)) * mixing.count;
}

/// `responses` is the first of those that each material has.
NEUTRAL_SHARED double blended_response(const Model& whole, std::int32_t responses, const Share* shares, Encounter at) {
  double sum = 0.0;
  for (int part = 0; part < whole.grid.mixing.count; ++part) {
    if (shares[part].mass == 0.0) continue;
    at.material = whole.grid.mixing.materials[part];
    sum += shares[part].mass * evaluate_response(whole.scoring.functions, whole.nuclei, responses + at.material, at);
  }
  return sum;
}

/// What a metre of track adds to a score by cell, for unit weight and unit density.
template <class View>
NEUTRAL_LARGE RealOf<View> further_response(const Model& model, View p, typename View::Mask mask, int score) {
  const Model& whole = model.in_memory();
  LaneArray<RealOf<View>> values{};
  for_each_lane(mask, [&](int lane) {
    const Encounter at = encounter_of(p.lane(lane));
    const std::int32_t responses = whole.scoring.responses[score];
    const Share* shares = shares_at(model, p.lane(lane));
    values[lane] = shares != nullptr
                       ? blended_response(whole, responses, shares, at)
                       : evaluate_response(whole.scoring.functions, whole.nuclei, responses + at.material, at);
  });
  return Lanes<RealOf<View>>::load(values.data());
}

/// Something for the zones of a cell to count.
struct ZoneEvent {
  enum class Kind { track, leak, stop };
  Kind kind;
  int face;       ///< of a leak
  double amount;  ///< weight times length, weight, or the energy that a particle deposits where it stops
  double density;
  std::array<std::int64_t, 3> cell;
  Encounter at;
};

/// The group of an energy, or -1.
NEUTRAL_INLINE std::int32_t group_of(const ZonesView& zones, const ZoneRecord& zone, double energy_ev) {
  if (zone.edges.count == 0) return 0;
  const double* edges = zones.edges + zone.edges.first;
  if (energy_ev < edges[0] || energy_ev > edges[zone.edges.count - 1]) return -1;
  return binary_search(edges, 0, zone.edges.count - 1, energy_ev);
}

NEUTRAL_INLINE void score_zone(const ScoringView& scoring, const NucleiView& nuclei, const ZoneRecord& zone,
                               const ZoneEvent& event, const ZoneBins& bins) {
  const std::int32_t group = group_of(scoring.zones, zone, event.at.energy_ev);
  if (group < 0) return;
  double amount = event.amount;
  if (zone.weighting != no_response) amount *= evaluate_response(scoring.functions, nuclei, zone.weighting, event.at);
  const std::int32_t groups = zone.edges.count == 0 ? 1 : zone.edges.count - 1;
  const std::int32_t first = zone.by_nuclide ? nuclei.first[event.at.material] : event.at.material;
  const std::int32_t end = zone.by_nuclide ? nuclei.first[event.at.material + 1] : first + 1;
  for (std::int32_t n = 0; n < zone.scores.count; ++n) {
    const ZoneScoreRecord& score = scoring.zones.scores[zone.scores.first + n];
    if (event.kind == ZoneEvent::Kind::stop && !score.deposition) continue;
    for (std::int32_t part = first; part < end; ++part) {
      double value = amount;
      if (event.kind == ZoneEvent::Kind::stop) {
        value /= end - first;  // what is left at the energy floor is no one nucleus's
      } else if (score.responses != no_response) {
        value *= event.density * evaluate_response(scoring.functions, nuclei, score.responses + part, event.at);
      }
      bins.add(score.first_bin + (zone.by_nuclide ? scoring.zones.labels[part] * groups : 0) + group, value);
    }
  }
}

NEUTRAL_SHARED void score_zones_of_cell(const ScoringView& scoring, const NucleiView& nuclei, ZoneEvent event,
                                        ZoneBins bins) {
  const ZonesView& zones = scoring.zones;
  for (std::int64_t word = 0; word < zones.words; ++word) {
    std::uint64_t set = zones.sets[3][event.at.material * std::int64_t{zones.words} + word];
    for (int axis = 0; axis < 3; ++axis) set &= zones.sets[axis][event.cell[axis] * zones.words + word];
    for (; set != 0; set &= set - 1) {
      const ZoneRecord& zone = zones.zones[64 * word + lowest_bit(set)];
      const bool counts = event.kind == ZoneEvent::Kind::leak ? (zone.faces >> event.face & 1U) != 0 : zone.faces == 0;
      if (counts) score_zone(scoring, nuclei, zone, event, bins);
    }
  }
}

/// Each material of a mixed cell counts by its share of the volume, at its own density.
NEUTRAL_SHARED void score_zones_of_parts(const Model& whole, const Share* shares, ZoneEvent event, ZoneBins bins) {
  for (int part = 0; part < whole.grid.mixing.count; ++part) {
    const Share share = shares[part];
    if (share.mass == 0.0) continue;
    ZoneEvent own = event;
    own.at.material = whole.grid.mixing.materials[part];
    own.amount *= share.volume;
    own.density *= share.mass / share.volume;
    score_zones_of_cell(whole.scoring, whole.nuclei, own, bins);
  }
}

/// `face` is that of a leak.
template <class View>
NEUTRAL_LARGE void score_zones(const Model& model, View p, ZoneEvent::Kind kind, RealOf<View> amount,
                               RealOf<View> density, int face, const ZoneBins& bins) {
  const auto amounts = lanes_of(amount);
  const auto densities = lanes_of(density);
  for_each_lane(amount != 0.0, [&](int lane) {
    const Adjacent<double> one = p.lane(lane);
    const auto cell = [&](int axis) { return static_cast<std::int64_t>(one[field::cell + axis]); };
    const ZoneEvent event{kind, face, amounts[lane], densities[lane], {cell(0), cell(1), cell(2)}, encounter_of(one)};
    if (const Share* shares = shares_at(model, one)) {
      score_zones_of_parts(model.in_memory(), shares, event, bins);
    } else {
      score_zones_of_cell(model.in_memory().scoring, model.in_memory().nuclei, event, bins);
    }
  });
}

NEUTRAL_TARGET_END
