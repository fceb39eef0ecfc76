#pragma once

// Scores other than deposition and fluence, and zones, as kernels read them.

#include <array>
#include <cstdint>

#include "bank/fields.h"
#include "xs/evaluated/view.h"
#include "xs/table_view.h"

namespace neutral::core {

/// A function of energy: what a metre of track scores in a material at unit density, or a zone's weighting.
struct ResponseRecord {
  std::int32_t first = 0;     ///< its first energy and line
  bool times_energy = false;  ///< the lines give a share of the neutron's energy
  evaluated::Partials
      follows;  ///< 1 for each channel that it counts, and whose probability tables it therefore follows
  std::int32_t first_nucleus = 0;
  std::int32_t end_nucleus = 0;
};

struct ResponsesView {
  const ResponseRecord* records = nullptr;
  const double* energies = nullptr;
  const Row::Line* lines = nullptr;
  HashView hash;
};

inline constexpr std::int32_t no_response = -1;

struct ZoneScoreRecord {
  std::int32_t responses = no_response;  ///< plus the material, or the nucleus; none for fluence and leakage
  std::int32_t first_bin = 0;
  bool deposition = false;
};

struct ZoneRecord {
  evaluated::Slice scores;
  evaluated::Slice edges;  ///< of its groups; none if it has one
  std::int32_t weighting = no_response;
  std::uint32_t faces = 0;  ///< a bit for each; none in a zone of cells
  bool by_nuclide = false;
};

/// The zones of a cell are the bits that its three indices and its material all have.
struct ZonesView {
  std::int32_t words = 0;                      ///< in a set of zones; 0 if there are none
  std::array<const std::uint64_t*, 4> sets{};  ///< [i, j, k or material][word]
  const ZoneRecord* zones = nullptr;
  const ZoneScoreRecord* scores = nullptr;
  const double* edges = nullptr;
  const std::int32_t* labels = nullptr;  ///< each nucleus's place in a split by nuclide
};

struct ScoringView {
  std::array<std::int32_t, max_scores> responses{};  ///< for each score by cell, plus the material
  int neutron_heating = 0;                           ///< its number among those, if it is one
  ResponsesView functions;
  ZonesView zones;
};

}  // namespace neutral::core
