#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "xs/evaluated/arrays.h"
#include "xs/lookups.h"

namespace neutral::core::evaluated {

/// The nuclides in use, numbered, in the form that kernels read. It keeps no reference to them.
class Nuclides {
 public:
  /// They must have passed validate(). Each is numbered by its place in the list.
  explicit Nuclides(const std::vector<const Nuclide*>& nuclides);

  template <class Place = InPlace>
  [[nodiscard]] View view(Place&& place = {}) const {
    return {place(arrays_.targets),   place(arrays_.nuclides), place(arrays_.partials),
            place(arrays_.reactions), place(arrays_.products), place(arrays_.laws),
            place(arrays_.spectra),   place(arrays_.angles),   place(arrays_.bins),
            place(arrays_.slices),    place(arrays_.offsets),  place(arrays_.numbers),
            place(arrays_.energies),  hash_->view(place),      highest_ev_};
  }

 private:
  Arrays arrays_;
  std::unique_ptr<HashLookup> hash_;
  double highest_ev_ = infinity;
};

/// An estimate of the memory that a nuclide takes: as it is given, and again in Nuclides.
double nuclide_bytes(const Nuclide& nuclide);

}  // namespace neutral::core::evaluated
