#include "tally/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "neutral/error.h"
#include "neutral/names.h"
#include "tally/statistics.h"

namespace neutral::core {
namespace {

constexpr int zones_per_word = 64;

std::int64_t groups_of(const Zone& zone) { return std::max<std::int64_t>(std::ssize(zone.group_edges) - 1, 1); }

template <class T>
std::int32_t size_of(const std::vector<T>& values) {
  return static_cast<std::int32_t>(values.size());
}

std::vector<double> volumes_by_material(const Axes& axes, const CellsView& cells, const Tile& box) {
  std::vector<double> by_material(cells.mixed_material());
  for_each_row(box, [&](Index3 cell) {
    const double area = axes.width(1, cell[1]) * axes.width(2, cell[2]);
    for (; cell[0] < box.first[0] + box.size[0]; ++cell[0]) {
      const std::int64_t index = cells.index_of(cell);
      const double volume = axes.width(0, cell[0]) * area;
      if (cells.material[index] != cells.mixed_material()) {
        by_material[cells.material[index]] += volume;
        continue;
      }
      for (int part = 0; part < cells.parts; ++part) {
        by_material[cells.mixing[part]] += volume * cells.shares[index * cells.parts + part].volume;
      }
    }
  });
  return by_material;
}

}  // namespace

std::vector<Score> cell_scores(const Tallies& tallies) {
  std::vector<Score> scores = tallies.scores;
  scores.push_back(Score::energy_deposition);
  std::sort(scores.begin(), scores.end());
  scores.erase(std::unique(scores.begin(), scores.end()), scores.end());
  return scores;
}

double zones_bytes(const Problem& problem, const Options& settled) {
  double nuclei = 1.0;
  for (const Material* material : materials_in_use(problem)) {
    const auto* mixture = std::get_if<Mixture>(&material->makeup);
    nuclei += mixture != nullptr ? static_cast<double>(mixture->size()) : 1.0;
  }
  nuclei += static_cast<double>(nuclides_in_use(problem).size());
  double bins = 0.0;
  double response_points = 0.0;
  for (const Zone& zone : problem.tallies.zones) {
    bins += static_cast<double>(std::ssize(zone.scores) * groups_of(zone)) * (zone.by_nuclide ? nuclei : 1.0);
    if (zone.response) response_points += static_cast<double>(zone.response->factor.size());
  }
  // Each batch has the last step's and the run's sums, before, after and for undo; each parcel in flight has its own.
  const double copies = 7.0 * static_cast<double>(settled.batches) + 256.0;
  // A bit for each zone, at each place on each axis and for each material.
  const auto [nx, ny, nz] = problem.mesh.shape();
  const auto bits =
      static_cast<double>((nx + ny + nz + std::ssize(problem.materials)) * std::ssize(problem.tallies.zones));
  constexpr double bytes_per_point = 112.0;  // in copies of the zone, and as a line with its buckets
  return 8.0 * copies * std::min(bins, static_cast<double>(limits::zone_bins)) + bits / 8.0 +
         bytes_per_point * response_points;
}

Scoring::Scoring(const Problem& problem, Physics physics)
    : scores_(cell_scores(problem.tallies)),
      zones_(problem.tallies.zones),
      words_((size_of(zones_) + zones_per_word - 1) / zones_per_word) {
  const bool plain = zones_.empty() && scores_.back() <= Score::fluence;
  const std::vector<Makeup> makeups = plain ? std::vector<Makeup>() : makeups_of(problem, physics);
  for (std::size_t n = 0; n < scores_.size(); ++n) {
    if (scores_[n] > Score::fluence) cell_responses_[n] = responses_.add(makeups, scores_[n], false);
    if (scores_[n] == Score::neutron_heating) neutron_heating_ = static_cast<int>(n);
  }
  std::map<std::string_view, std::int32_t> places;
  for (std::int32_t material = 0; material < size_of(makeups); ++material) {
    for (const Nucleus& nucleus : makeups[material].nuclei) {
      const auto [entry, is_new] = places.try_emplace(nucleus.label, size_of(labels_));
      if (is_new) labels_.push_back(nucleus.label);
      nucleus_labels_.push_back(entry->second);
      nucleus_materials_.push_back(material);
    }
  }
  for (int axis = 0; axis < 3; ++axis) sets_[axis].resize(problem.mesh.shape()[axis] * words_);
  sets_[3].resize(makeups.size() * words_);
  for (const Zone& zone : zones_) add_zone(zone, problem.mesh, makeups);
  responses_.index();
}

void Scoring::add_zone(const Zone& zone, const Mesh& mesh, const std::vector<Makeup>& makeups) {
  Extent extent{zone.box ? cells_in(mesh, *zone.box) : Tile{{}, mesh.shape()}};
  if (zone.material) {
    extent.material =
        static_cast<std::int32_t>(std::ranges::find(makeups, *zone.material, &Makeup::name) - makeups.begin());
  }
  const auto holds = [&](std::int32_t material) { return extent.material < 0 || extent.material == material; };
  const auto join = [&](std::vector<std::uint64_t>& sets, std::int64_t member) {
    sets[member * words_ + size_of(records_) / zones_per_word] |= std::uint64_t{1}
                                                                  << (records_.size() % zones_per_word);
  };
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t n = 0; n < extent.box.size[axis]; ++n) join(sets_[axis], extent.box.first[axis] + n);
  }
  for (std::int32_t material = 0; material < size_of(makeups); ++material) {
    if (holds(material)) join(sets_[3], material);
  }
  for (std::size_t nucleus = 0; nucleus < nucleus_labels_.size() && zone.by_nuclide; ++nucleus) {
    const std::int32_t label = nucleus_labels_[nucleus];
    const bool listed = labels_[label].empty() || std::ranges::count(extent.labels, label) > 0;
    if (holds(nucleus_materials_[nucleus]) && !listed) extent.labels.push_back(label);
  }
  std::ranges::sort(extent.labels, {}, [&](std::int32_t label) { return labels_[label]; });
  zone_numbers_.emplace(zone.name, size_of(extents_));
  extents_.push_back(std::move(extent));

  ZoneRecord record{{size_of(score_records_), size_of(zone.scores)}, {size_of(edges_), size_of(zone.group_edges)}};
  if (zone.response) record.weighting = responses_.add(*zone.response);
  for (const Face face : zone.faces) record.faces |= 1U << static_cast<int>(face);
  record.by_nuclide = zone.by_nuclide;
  edges_.insert(edges_.end(), zone.group_edges.begin(), zone.group_edges.end());
  add_scores(zone, makeups);
  records_.push_back(record);
}

void Scoring::add_scores(const Zone& zone, const std::vector<Makeup>& makeups) {
  for (const Score score : zone.scores) {
    const bool plain = score == Score::fluence || score == Score::leakage;
    score_records_.push_back({plain ? no_response : responses_.add(makeups, score, zone.by_nuclide),
                              static_cast<std::int32_t>(bins_),
                              score == Score::energy_deposition || score == Score::neutron_heating});
    bins_ += groups_of(zone) * (zone.by_nuclide ? std::ssize(labels_) : 1);
    if (bins_ > limits::zone_bins) {
      throw InputError(fmt::format("tallies.zones.{}", records_.size()),
                       fmt::format("brings the zones to {} bins (scores times groups times nuclides). The limit is {}.",
                                   bins_, limits::zone_bins));
    }
  }
}

std::vector<double> Scoring::zone_volumes(const Axes& axes, const CellsView& cells) const {
  // Zones of one box share a pass over its cells.
  std::map<std::pair<Index3, Index3>, std::vector<std::size_t>> by_box;
  for (std::size_t n = 0; n < extents_.size(); ++n) by_box[{extents_[n].box.first, extents_[n].box.size}].push_back(n);
  std::vector<double> volumes(extents_.size());
  for (const auto& [box, zones] : by_box) {
    const std::vector<double> by_material = volumes_by_material(axes, cells, {box.first, box.second});
    for (const std::size_t n : zones) {
      const std::int32_t material = extents_[n].material;
      if (material < 0) volumes[n] = std::reduce(by_material.begin(), by_material.end());
      if (material >= 0 && material < size_of(by_material)) volumes[n] = by_material[material];
    }
  }
  return volumes;
}

void Scoring::require_zones_filled(std::span<const double> volumes, bool host_fills) const {
  for (std::size_t n = 0; n < zones_.size(); ++n) {
    if (volumes[n] > 0.0 || (host_fills && zones_[n].material)) continue;
    throw InputError(
        fmt::format("tallies.zones.{}", n),
        fmt::format("the zone '{}' holds no cell. A cell belongs to a box by its centre, and must be of the "
                    "zone's material if it names one.",
                    zones_[n].name));
  }
}

bool Scoring::volumes_follow_materials() const {
  return std::ranges::any_of(
      zones_, [](const Zone& zone) { return zone.material && std::ranges::count(zone.scores, Score::fluence) > 0; });
}

void Scoring::divide_by_volumes(std::span<double> batches, std::span<const double> volumes) const {
  for (std::size_t n = 0; n < zones_.size(); ++n) {
    const std::vector<Score>& scores = zones_[n].scores;
    const auto place = std::ranges::find(scores, Score::fluence) - scores.begin();
    if (place == std::ssize(scores) || volumes[n] == 0.0) continue;
    for (std::int64_t at = score_records_[records_[n].scores.first + place].first_bin; at < std::ssize(batches);
         at += bins_) {
      for (double& bin : batches.subspan(at, groups_of(zones_[n]))) bin /= volumes[n];
    }
  }
}

bool Scoring::zones_change(int axis, std::int64_t cell) const {
  const std::uint64_t* here = sets_[axis].data() + cell * words_;
  return !std::equal(here, here + words_, here - words_);
}

bool Scoring::zones_need_density() const {
  return std::ranges::any_of(score_records_,
                             [](const ZoneScoreRecord& score) { return score.responses != no_response; });
}

ZoneTally Scoring::read(std::string_view zone_name, Score score, std::span<const double> batches) const {
  const auto named = zone_numbers_.find(zone_name);
  const auto zone = named == zone_numbers_.end() ? zones_.end() : zones_.begin() + named->second;
  if (zone == zones_.end() || std::ranges::count(zone->scores, score) == 0) {
    throw InputError("zone_tally", fmt::format("there is no zone '{}' that scores '{}'.", zone_name, name(score)));
  }
  const Extent& extent = extents_[zone - zones_.begin()];
  const auto place = std::ranges::find(zone->scores, score) - zone->scores.begin();
  const std::int64_t first_bin = score_records_[records_[zone - zones_.begin()].scores.first + place].first_bin;

  ZoneTally result;
  result.groups = groups_of(*zone);
  std::vector<double> values(batches.size() / bins_);
  std::vector<double> totals(values.size());
  for (const std::int32_t label : zone->by_nuclide ? extent.labels : std::vector{0}) {
    if (zone->by_nuclide) result.nuclides.push_back(labels_[label]);
    for (std::int64_t group = 0; group < result.groups; ++group) {
      for (std::size_t batch = 0; batch < values.size(); ++batch) {
        values[batch] = batches[batch * bins_ + first_bin + label * result.groups + group];
        totals[batch] += values[batch];
      }
      result.bins.push_back(estimate(values));
    }
  }
  result.total = estimate(totals);
  return result;
}

}  // namespace neutral::core
