#pragma once

#include <vector>

#include "neutral/nuclide.h"
#include "xs/evaluated/view.h"

namespace neutral::core::evaluated {

/// Turns distributions into bins. It keeps its scratch space, since a library has some 100,000 of them.
class BinMaker {
 public:
  BinMaker& load(const nuclear::Distribution& distribution);
  /// Takes the greatest even density on [-1, 1] out of a distribution of cosines. Returns the probability that is left.
  double remove_isotropic_part();
  Slice append_to(std::vector<Bin>& all);

 private:
  std::vector<Bin> bins_;
  std::vector<double> chances_;
  std::vector<std::size_t> short_;
  std::vector<std::size_t> tall_;
};

}  // namespace neutral::core::evaluated
