#pragma once

// What is to be scored.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "neutral/mesh.h"

namespace neutral {

/// All but fluence and leakage are sums over a cell or zone, and not per volume.
enum class Score : std::int32_t {
  energy_deposition,  ///< eV; with evaluated data, photon energy stays where it is made (MT 901)
  fluence,            ///< 1/m^2: track length over volume
  neutron_heating,    ///< eV, without the energy that photons carry (MT 301)
  absorption,         ///< neutrons captured, and fissions
  fissions,
  tritons,
  helium,         ///< atoms of helium 3 and 4
  damage_energy,  ///< eV (MT 444)
  leakage,        ///< neutrons; the one score of a zone of faces
};

/// The score of an ENDF reaction number: how many such reactions there are.
constexpr Score reaction_score(std::int32_t mt) { return static_cast<Score>(1000 + mt); }
/// The number that reaction_score() was given, or 0 for another score.
constexpr std::int32_t reaction_number(Score score) {
  return static_cast<std::int32_t>(score) > 1000 ? static_cast<std::int32_t>(score) - 1000 : 0;
}

/// A function of energy, linear between its points and zero beyond them.
struct Response {
  std::vector<double> energy_ev{};
  std::vector<double> factor{};
};

/// A sum over cells or faces, with its own error bars. Zones may overlap. One with no box and no material is the mesh.
struct Zone {
  std::string name{};
  std::optional<Box> box{};               ///< only the cells whose centres it holds
  std::optional<std::string> material{};  ///< only the cells of this material, or "void"
  std::vector<Face> faces{};              ///< if any: what leaks from those cells through these faces of the mesh
  std::vector<Score> scores{};
  std::vector<double> group_edges{};  ///< eV; a group is [lower, upper), the last is closed, and the rest is not scored
  bool by_nuclide = false;
  std::optional<Response> response{};  ///< multiplies every score
};

struct Tallies {
  std::vector<Score> scores{Score::energy_deposition};  ///< energy deposition can be read even if it is not listed
  bool cell_errors = true;  ///< false keeps one mesh for all batches; totals and zones keep their error bars
  std::vector<Zone> zones{};
};

}  // namespace neutral
