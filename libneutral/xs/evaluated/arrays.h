#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

#include "neutral/nuclide.h"
#include "xs/evaluated/view.h"

namespace neutral::core::evaluated {

/// What a View points to. Each add() appends valid data, and returns the record by which kernels reach it.
struct Arrays {
  std::vector<Target> targets;
  std::vector<NuclideRecord> nuclides;
  std::vector<Partials> partials;
  std::vector<ReactionRecord> reactions;
  std::vector<ProductRecord> products;
  std::vector<LawRecord> laws;
  std::vector<SpectrumRow> spectra;
  std::vector<AngleRow> angles;
  std::vector<Bin> bins;
  std::vector<Slice> slices;
  std::vector<std::int32_t> offsets;
  std::vector<double> numbers;
  std::vector<double> energies;
  std::vector<Slice> grids;  ///< in `energies`

  Slice add(const std::vector<double>& values);
  /// Adds 0 before the energies.
  Grid add_grid(const std::vector<double>& energy_ev, std::int32_t first_row);
  FunctionRecord add(const nuclear::Function& function);
  Grid add(const nuclear::Angles& table);
  LawRecord add(const nuclear::Law& law);
  ReactionRecord add(const nuclear::Reaction& reaction);
};

/// The index that the next element will have. Throws InputError if kernels could not address it.
std::int32_t checked_index(std::size_t size);

template <class T>
std::int32_t next_index(const std::vector<T>& array) {
  return checked_index(array.size());
}

}  // namespace neutral::core::evaluated
