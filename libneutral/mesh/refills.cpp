#include "mesh/refills.h"

#include <fmt/core.h>

namespace neutral::core {
namespace {

constexpr const char* field_kept = " The previous field is still in use.";

}  // namespace

void refuse_density(const std::string& key, const BadCells& bad, double density, const std::string& outcome) {
  refuse_cells(
      key, bad, fmt::format("density {} kg/m^3", density),
      fmt::format("Density must be finite, >= 0 (use 0 for void) and at most {}.{}", limits::magnitude, outcome));
}

void refuse(const NewDensity& refill, const BadCells& bad) {
  refuse_density(NewDensity::call, bad, at(refill.density, bad.first), field_kept);
}

void refuse(const NewMaterials& refill, const BadCells& bad) {
  const double density = at(refill.density.density, bad.first);
  if (!allowed_density(density)) refuse_density(NewMaterials::call, bad, density, field_kept);
  refuse_cells(NewMaterials::call, bad, fmt::format("material {}", at(refill.material, bad.first)),
               fmt::format("It must be {} for void, or the index, from {}, of one of the problem's materials that a "
                           "region names or that mixes. A problem without regions takes all its materials.{}",
                           std::int64_t{refill.first} + no_material, refill.first, field_kept));
}

void refuse(const NewMixture& refill, const BadCells& bad) {
  const std::string rule = std::string("Fractions must be >= 0, and add up to at most 1.") + field_kept;
  double sum = 0.0;
  for (int n = 0; n < refill.count; ++n) {
    const double fraction = at(refill.given[n].fraction, bad.first);
    sum += fraction;
    if (refill.allows(n, bad.first)) continue;
    const std::string key = fmt::format("{}: parts.{}", NewMixture::call, n);
    const double density = at(refill.given[n].density, bad.first);
    if (fraction > 0.0 && !allowed_density(density)) refuse_density(key, bad, density, field_kept);
    refuse_cells(key, bad, fmt::format("the fraction {}", fraction), rule);
  }
  refuse_cells(NewMixture::call, bad, fmt::format("fractions that add up to {}", sum), rule);
}

}  // namespace neutral::core
