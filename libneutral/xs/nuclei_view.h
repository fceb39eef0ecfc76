#pragma once

#include <array>
#include <cstdint>

#include "xs/evaluated/view.h"
#include "xs/table_view.h"

namespace neutral::core {

/// A coarse grid that needs no search: 32 slices to each power of two from 2^-17 to 2^25 eV. The first and the last
/// also take all energies beyond them.
struct EnergySlices {
  static constexpr int shift = 47;
  static constexpr std::int64_t lowest = std::int64_t{1023 - 17} * 32;
  static constexpr std::int64_t count = std::int64_t{17 + 25} * 32;

  NEUTRAL_INLINE static std::int64_t of(double energy_ev) {
    const std::int64_t slice = static_cast<std::int64_t>(HashView::bits_of(energy_ev) >> shift) - lowest;
    return slice < 0 ? 0 : (slice < count ? slice : count - 1);
  }
};

/// What particles collide with. A material has one nucleus or more; a one-speed material has one, that never recoils.
struct NucleiView {
  const double* recoil = nullptr;       ///< 1 / (mass ratio + 1); 0 at one speed, and with evaluated data
  const std::int32_t* first = nullptr;  ///< each material's first nucleus; one more entry ends the last
  bool mixtures = false;                ///< if not, nuclei are numbered as their materials are
  bool alike = true;                    ///< all have the first one's recoil
  TablesView tables;                    ///< for mixtures of tables: each nucleus's part of its material's cross section
  HashView hash;
  HashView blend_hash;  ///< of the materials' own tables, if any mix: a mixed cell needs it whatever the lookup is

  const std::int32_t* nuclide = nullptr;  ///< each nucleus's number in `data`, or -1
  const double* per_barn = nullptr;       ///< the m^2/kg that a barn of it gives its material
  /// For each slice of energy, of a material of N nuclides: 2 N + 1 running sums of the least that each one's elastic
  /// and inelastic scattering are in the slice, in m^2/kg; then the N nuclides, by how far they rise above that.
  const double* floors = nullptr;
  const std::int64_t* first_floor = nullptr;      ///< of each material
  const std::int32_t* next_unresolved = nullptr;  ///< the first nucleus from each on that has probability tables
  evaluated::View data;
  std::array<double, 2> unresolved_ev{};  ///< all probability tables lie between these
  bool fissile = false;
  bool has_tables = true;  ///< some material that scatters has no evaluated data
};

}  // namespace neutral::core
