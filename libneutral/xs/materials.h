#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "neutral/options.h"
#include "xs/lookups.h"
#include "xs/tables.h"

namespace neutral::core {

/// The materials that regions use, in the problem's order.
std::vector<const Material*> materials_in_use(const Problem& problem);

/// Visits the tables of the materials in use.
void for_each_table(const Problem& problem, const std::function<void(const Table&)>& visit);

/// The energies at which all tables in use have data.
struct EnergyRange {
  double lowest = 0.0;
  double highest = infinity;
  bool slows = false;  ///< some material changes energies

  [[nodiscard]] double default_floor() const { return lowest > 0.0 ? lowest : 1e-5; }
};
EnergyRange data_range(const Problem& problem);

/// An estimate of the memory that Materials takes.
double materials_bytes(const Problem& problem, const Options& settled);

/// The materials in use, numbered, each with one table of its summed cross sections. A flight is then one lookup,
/// however many components there are. Where there are several materials, void is one more.
class Materials {
 public:
  Materials(const Problem& problem, const Options& options);

  [[nodiscard]] std::int32_t count() const { return tables_.count(); }
  [[nodiscard]] std::uint16_t number(const std::string& name) const { return numbers_.at(name); }
  /// Differs from every material's number, also where void has no table.
  [[nodiscard]] std::uint16_t void_number() const { return number("void"); }
  [[nodiscard]] const Tables& tables() const { return tables_; }
  [[nodiscard]] const Lookup& lookup() const { return *lookup_; }
  template <class Place = InPlace>
  [[nodiscard]] NucleiView nuclei(Place&& place = {}) const {
    return {.recoil = place(recoil_),
            .first = place(first_nucleus_),
            .mixtures = std::ssize(recoil_) > count(),
            .alike = std::count(recoil_.begin(), recoil_.end(), recoil_.front()) == std::ssize(recoil_),
            .tables = nucleus_tables_.view(place),
            .hash = nucleus_lookup_->view(place)};
  }

 private:
  void add(const Mixture& mixture, Physics physics);
  void add(const OneSpeed& material);

  std::map<std::string, std::uint16_t> numbers_;
  Tables tables_;
  std::unique_ptr<Lookup> lookup_;
  std::vector<double> recoil_;
  std::vector<std::int32_t> first_nucleus_{0};
  Tables nucleus_tables_;
  std::unique_ptr<HashLookup> nucleus_lookup_;
};

}  // namespace neutral::core
