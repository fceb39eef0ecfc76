#pragma once

// The built-in lookups. Each works through a block in passes, so that the loads of many searches overlap.
// Their grids must be those of Tables::grids(), which an infinite energy follows.

#include <memory>
#include <string>
#include <vector>

#include "neutral/options.h"
#include "support/placement.h"
#include "xs/table_view.h"

namespace neutral::core {

class BinaryLookup final : public Lookup {
 public:
  explicit BinaryLookup(Grids grids) : grids_(std::move(grids)) {}
  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override;

 private:
  Grids grids_;
};

class UnionisedLookup final : public Lookup {
 public:
  explicit UnionisedLookup(const Grids& grids);
  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override;
  template <class Place = InPlace>
  [[nodiscard]] UnionView view(Place&& place = {}) const {
    return {place(energies_), place(intervals_), static_cast<std::int32_t>(energies_.size()), tables_};
  }

 private:
  std::vector<double> energies_;
  std::vector<std::int32_t> intervals_;
  std::int32_t tables_;
};

class HashLookup final : public Lookup {
 public:
  explicit HashLookup(Grids grids);
  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override;
  template <class Place = InPlace>
  [[nodiscard]] HashView view(Place&& place = {}) const {
    return {place(ranges_), place(octaves_), place(buckets_)};
  }

 private:
  Grids grids_;
  std::vector<HashView::Range> ranges_;
  std::vector<HashView::Octave> octaves_;
  std::vector<std::int32_t> buckets_;
};

std::vector<std::string> lookup_names();

/// The lookup that settled options name, built in or a plug-in's.
std::unique_ptr<Lookup> make_lookup(const Options& options, const Grids& grids);

}  // namespace neutral::core
