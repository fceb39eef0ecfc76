#pragma once

// Nuclides that are simple enough to work out by hand.

#include <utility>
#include <vector>

#include "neutral/nuclide.h"

namespace neutral::test {

inline constexpr double room_kt_ev = 293.6 * 8.617333262e-5;

/// Linear between its points, or even within each interval, and normalised.
nuclear::Distribution distribution(std::vector<double> x, std::vector<double> pdf, bool histogram = false);
/// (1 + `slope` mu) / 2
nuclear::Distribution tilted(double slope);
nuclear::Product product(decltype(nuclear::Law::form) law, nuclear::Function yield = nuclear::Polynomial{{1.0}});
nuclear::Function constant(double value);

/// Scatters elastically with 4 barns, on the grid 1e-5 eV, 1 eV, 1 keV, 1 MeV, 10 MeV, 20 MeV.
Nuclide plain_nuclide(std::string name, double mass_ratio);
/// Adds a reaction with the same value at every energy.
nuclear::Reaction& add_reaction(Nuclide& nuclide, std::int32_t mt, double value,
                                std::vector<nuclear::Product> neutrons = {});

/// Has every law, fission with delayed neutrons, probability tables and all responses, and is subcritical.
Nuclide nuclide_with_everything(std::string name, double mass_ratio);

}  // namespace neutral::test
