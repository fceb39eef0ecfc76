#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "support/placement.h"
#include "tally/scoring_view.h"
#include "xs/lookups.h"
#include "xs/makeup.h"
#include "xs/tables.h"

namespace neutral::core {

/// Functions of energy, each on its own grid.
class Responses {
 public:
  /// The number of the first of a score's responses: one for each material, or for each nucleus.
  std::int32_t add(const std::vector<Makeup>& makeups, Score score, bool by_nucleus);
  std::int32_t add(const Response& response);
  /// Call it after the last add().
  void index();

  template <class Place = InPlace>
  [[nodiscard]] ResponsesView view(Place&& place = {}) const {
    return {place(records_), place(energies_), place(lines_), hash_->view(place)};
  }

 private:
  void add(const Curve& curve, ResponseRecord record);

  std::map<std::pair<Score, bool>, std::int32_t> known_;
  std::vector<ResponseRecord> records_;
  std::vector<double> energies_;
  std::vector<Row::Line> lines_;
  std::unique_ptr<HashLookup> hash_;
};

}  // namespace neutral::core
