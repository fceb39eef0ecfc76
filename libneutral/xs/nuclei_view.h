#pragma once

#include <array>
#include <cstdint>

#include "xs/evaluated/view.h"
#include "xs/table_view.h"

namespace neutral::core {

/// What particles collide with. A material has one nucleus or more; a one-speed material has one, that never recoils.
struct NucleiView {
  const double* recoil = nullptr;       ///< 1 / (mass ratio + 1); 0 at one speed, and with evaluated data
  const std::int32_t* first = nullptr;  ///< each material's first nucleus; one more entry ends the last
  bool mixtures = false;                ///< if not, nuclei are numbered as their materials are
  bool alike = true;                    ///< all have the first one's recoil
  TablesView tables;                    ///< for mixtures of tables: each nucleus's part of its material's cross section
  HashView hash;

  const std::int32_t* nuclide = nullptr;  ///< each nucleus's number in `data`, or -1
  const double* per_barn = nullptr;       ///< the m^2/kg that a barn of it gives its material
  evaluated::View data;
  std::array<double, 2> unresolved_ev{};  ///< all probability tables lie between these
  bool fissile = false;
  bool has_tables = true;  ///< some material that scatters has no evaluated data
};

}  // namespace neutral::core
