#pragma once

// What MT numbers mean, and a nuclide's cross sections by them.

#include <cstdint>

#include "neutral/nuclide.h"
#include "xs/tables.h"

namespace neutral::core::evaluated {

namespace mt {
inline constexpr std::int32_t total = 1;
inline constexpr std::int32_t elastic = 2;
inline constexpr std::int32_t anything = 5;
inline constexpr std::int32_t fission = 18;
inline constexpr std::int32_t absorption = 27;  ///< fission and disappearance; (n,2n) and the like are not in it
inline constexpr std::int32_t disappearance = 101;
inline constexpr std::int32_t tritons = 205;
inline constexpr std::int32_t helium_3 = 206;
inline constexpr std::int32_t helium_4 = 207;
inline constexpr std::int32_t heating = 301;
inline constexpr std::int32_t damage = 444;
inline constexpr std::int32_t local_heating = 901;
inline constexpr std::int32_t highest = 999;
inline constexpr std::int32_t scattering = -1;  ///< not ENDF's: the total less absorption
inline constexpr std::int32_t inelastic = -2;   ///< not ENDF's: scattering less elastic scattering
}  // namespace mt

/// Whether a number is that of a cross section, or of gas production, heating or damage. Others, such as the yield of
/// fission neutrons, cannot be scored.
bool can_be_scored(std::int32_t number);

/// Every reaction that counts in the total is in one of these.
enum class Channel { elastic, inelastic, fission, capture };
Channel channel_of(std::int32_t number);

/// Adds a reaction's values to `sum`, which has one for 0 eV and then one for each point of the nuclide's grid.
/// Neutrons do slow below the grid, so its first interval is extended to 0 eV, where only heating may be negative.
void accumulate(const Nuclide& nuclide, const nuclear::Reaction& reaction, std::vector<double>& sum);

/// A stored reaction or response, or the sum of its parts, from 0 eV. It is zero if the nuclide has no such reaction.
/// Throws InputError for a table of heating, damage or gas production that the nuclide should have and lacks.
Table cross_section(const Nuclide& nuclide, std::int32_t number);

/// As make_curve() of a table.
inline Curve make_curve(const Nuclide& nuclide, std::int32_t number, double scatter, double absorb, double heating) {
  return core::make_curve(cross_section(nuclide, number), scatter, absorb, heating);
}

}  // namespace neutral::core::evaluated
