#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "mesh/cells.h"
#include "neutral/options.h"
#include "xs/evaluated/nuclides.h"
#include "xs/lookups.h"
#include "xs/makeup.h"
#include "xs/nuclei_view.h"
#include "xs/tables.h"

namespace neutral::core {

/// An estimate of the memory that Materials takes.
double materials_bytes(const Problem& problem, const Options& settled);

/// The materials in use, numbered, each with one table of its summed cross sections. A flight is then one lookup,
/// however many components there are.
class Materials {
 public:
  Materials(const Problem& problem, const Options& options);

  [[nodiscard]] std::int32_t count() const { return tables_.count(); }
  /// Void's differs from every material's number, also where void has no table.
  [[nodiscard]] const Numbering& numbering() const { return numbering_; }
  [[nodiscard]] const Tables& tables() const { return tables_; }
  [[nodiscard]] const Lookup& lookup() const { return *lookup_; }
  [[nodiscard]] bool has_evaluated() const { return nuclides_ != nullptr; }
  template <class Place = InPlace>
  [[nodiscard]] NucleiView nuclei(Place&& place = {}) const {
    return {.recoil = place(recoil_),
            .first = place(first_nucleus_),
            .mixtures = std::ssize(recoil_) > count(),
            .alike = std::count(recoil_.begin(), recoil_.end(), recoil_.front()) == std::ssize(recoil_),
            .tables = nucleus_tables_.view(place),
            .hash = nucleus_lookup_->view(place),
            .blend_hash = blend_lookup_ ? blend_lookup_->view(place) : HashView{},
            .nuclide = place(nuclide_),
            .per_barn = place(per_barn_),
            .floors = place(floors_),
            .first_floor = place(first_floor_),
            .next_unresolved = place(next_unresolved_),
            .data = nuclides_ ? nuclides_->view(place) : evaluated::View{},
            .unresolved_ev = unresolved_ev_,
            .fissile = fissile_,
            .has_tables = has_tables_};
  }

 private:
  /// `excess` is what a total cross section may have beyond the nuclei's.
  void add(const std::vector<Nucleus>& nuclei, const std::vector<const Nuclide*>& nuclides, double excess);

  Numbering numbering_;
  Tables tables_;
  std::unique_ptr<Lookup> lookup_;
  std::vector<double> recoil_;
  std::vector<std::int32_t> first_nucleus_{0};
  Tables nucleus_tables_;
  std::unique_ptr<HashLookup> nucleus_lookup_;
  std::unique_ptr<HashLookup> blend_lookup_;
  std::vector<std::int32_t> nuclide_;
  std::vector<double> per_barn_;
  std::vector<double> floors_;
  std::vector<std::int64_t> first_floor_;
  std::vector<std::int32_t> next_unresolved_;
  std::unique_ptr<evaluated::Nuclides> nuclides_;
  std::array<double, 2> unresolved_ev_{infinity, 0.0};
  bool fissile_ = false;
  bool has_tables_ = false;
};

}  // namespace neutral::core
