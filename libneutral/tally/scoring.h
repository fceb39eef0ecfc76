#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "mesh/axes.h"
#include "mesh/cells.h"
#include "neutral/report.h"
#include "tally/responses.h"

namespace neutral::core {

/// The scores by cell in the order that numbers them: deposition, then fluence if it is asked for, then the others.
std::vector<Score> cell_scores(const Tallies& tallies);

/// An estimate of the memory that zones take.
double zones_bytes(const Problem& problem, const Options& settled);

/// All that is scored besides the totals.
class Scoring {
 public:
  Scoring(const Problem& problem, Physics physics);

  /// What each zone has of these cells.
  [[nodiscard]] std::vector<double> zone_volumes(const Axes& axes, const CellsView& cells) const;
  /// Throws InputError for a zone that holds no cell. A material's zone may wait for its cells if `host_fills`.
  void require_zones_filled(std::span<const double> volumes, bool host_fills) const;
  /// Whether a result depends on a volume that new materials can change.
  [[nodiscard]] bool volumes_follow_materials() const;
  /// Turns a step's track lengths, in bins() numbers for each batch, into fluences.
  void divide_by_volumes(std::span<double> batches, std::span<const double> volumes) const;

  [[nodiscard]] const std::vector<Score>& scores() const { return scores_; }
  [[nodiscard]] bool has_fluence() const { return scores_.size() > 1 && scores_[1] == Score::fluence; }
  /// The numbers that zones take for each batch.
  [[nodiscard]] std::int64_t bins() const { return bins_; }
  /// Whether a zone begins or ends at the plane below a cell.
  [[nodiscard]] bool zones_change(int axis, std::int64_t cell) const;
  /// Whether a zone's score depends on the density along a track.
  [[nodiscard]] bool zones_need_density() const;

  /// `batches` has bins() numbers for each batch.
  [[nodiscard]] ZoneTally read(std::string_view zone, Score score, std::span<const double> batches) const;

  template <class Place = InPlace>
  [[nodiscard]] ScoringView view(Place&& place = {}) const {
    return {cell_responses_,
            neutron_heating_,
            responses_.view(place),
            {words_,
             {place(sets_[0]), place(sets_[1]), place(sets_[2]), place(sets_[3])},
             place(records_),
             place(score_records_),
             place(edges_),
             place(nucleus_labels_)}};
  }

 private:
  struct Extent {
    Tile box;
    std::int32_t material = -1;          ///< or any
    std::vector<std::int32_t> labels{};  ///< of the nuclides in it
  };

  void add_zone(const Zone& zone, const Mesh& mesh, const std::vector<Makeup>& makeups);
  void add_scores(const Zone& zone, const std::vector<Makeup>& makeups);

  std::vector<Score> scores_;
  std::array<std::int32_t, max_scores> cell_responses_{};
  int neutron_heating_ = 0;
  Responses responses_;
  std::vector<Zone> zones_;
  std::map<std::string, std::int32_t, std::less<>> zone_numbers_;
  std::vector<Extent> extents_;
  std::vector<std::string> labels_;
  std::vector<std::int32_t> nucleus_labels_;
  std::vector<std::int32_t> nucleus_materials_;
  std::int32_t words_;
  std::array<std::vector<std::uint64_t>, 4> sets_;
  std::vector<ZoneRecord> records_;
  std::vector<ZoneScoreRecord> score_records_;
  std::vector<double> edges_;
  std::int64_t bins_ = 0;
};

}  // namespace neutral::core
