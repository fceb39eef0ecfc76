#include "support/nuclides.h"

namespace neutral::test {

using nuclear::Angles;
using nuclear::Spectra;
using nuclear::Uncorrelated;

nuclear::Distribution distribution(std::vector<double> x, std::vector<double> pdf, bool histogram) {
  std::vector<double> cdf{0.0};
  for (std::size_t n = 1; n < x.size(); ++n) {
    cdf.push_back(cdf.back() + (x[n] - x[n - 1]) * (histogram ? pdf[n - 1] : 0.5 * (pdf[n - 1] + pdf[n])));
  }
  const double sum = cdf.back();
  for (double& value : pdf) value /= sum;
  for (double& value : cdf) value /= sum;
  return {std::move(x), std::move(pdf), std::move(cdf), histogram};
}

nuclear::Distribution tilted(double slope) { return distribution({-1.0, 0.0, 1.0}, {1.0 - slope, 1.0, 1.0 + slope}); }

nuclear::Product product(decltype(nuclear::Law::form) law, nuclear::Function yield) {
  return {.yield = std::move(yield), .laws = {{.form = std::move(law)}}};
}

nuclear::Function constant(double value) { return nuclear::Tabulated{{1e-5, 2e7}, {value, value}}; }

Nuclide plain_nuclide(std::string name, double mass_ratio) {
  Nuclide nuclide{std::move(name), mass_ratio, room_kt_ev, {1e-5, 1.0, 1e3, 1e6, 1e7, 2e7}};
  add_reaction(nuclide, 2, 4.0).centre_of_mass = true;
  return nuclide;
}

nuclear::Reaction& add_reaction(Nuclide& nuclide, std::int32_t mt, double value,
                                std::vector<nuclear::Product> neutrons) {
  return nuclide.reactions.emplace_back(nuclear::Reaction{.mt = mt,
                                                          .redundant = (mt > 200 && mt < 600) || mt == 901,
                                                          .values = std::vector(nuclide.energy_ev.size(), value),
                                                          .neutrons = std::move(neutrons)});
}

Nuclide nuclide_with_everything(std::string name, double mass_ratio) {
  Nuclide nuclide = plain_nuclide(std::move(name), mass_ratio);
  const Angles forward{{1e-5, 1e3, 2e7}, {tilted(0.0), tilted(0.3), distribution({-1.0, 0.8, 1.0}, {0.1, 1.0, 9.0})}};
  const Spectra spectra{{1e6, 2e7}, {distribution({0.0, 5e5}, {1.0, 1.0}, true), distribution({0.0, 9e6}, {2.0, 0.0})}};
  const std::vector<std::vector<double>> halves(2, {0.5, 0.5});
  const std::vector cosines(2, std::vector{tilted(0.9), tilted(-0.4)});
  nuclide.elastic_angles = forward;

  const auto above_1_mev = [&](std::int32_t mt, bool centre_of_mass, nuclear::Product neutrons) {
    nuclide.reactions.push_back({mt, false, centre_of_mass, 3, {0.0, 0.3, 0.2}, {std::move(neutrons)}});
  };
  above_1_mev(5, true,
              product(nuclear::KalbachMann{spectra, halves, halves}, nuclear::Tabulated{{5e6, 2e7}, {0.0, 1.7}}));
  above_1_mev(16, false, product(nuclear::Correlated{spectra, cosines}, constant(2.0)));
  above_1_mev(17, true, product(nuclear::NBody{4, mass_ratio + 1.0, mass_ratio, -4e5}, constant(3.0)));
  above_1_mev(22, false, product(Uncorrelated{nuclear::Maxwell{constant(5e5), 1e6}}));
  above_1_mev(28, false, product(Uncorrelated{spectra, forward}));
  above_1_mev(51, true, product(Uncorrelated{nuclear::Level{1e6, 0.2}, forward}));
  above_1_mev(91, false, product(Uncorrelated{nuclear::Evaporation{constant(4e5), 1e6}}));

  nuclear::Product delayed = product(Uncorrelated{nuclear::MadlandNix{2e5, 1e5, constant(2e5)}}, constant(0.8));
  delayed.decay_rate = 1e6;
  add_reaction(
      nuclide, 18, 0.04,
      {product(Uncorrelated{nuclear::Watt{constant(0.988e6), constant(2.249e-6), -3e7}}, constant(1.6)), delayed});
  add_reaction(nuclide, 102, 0.4);
  add_reaction(nuclide, 105, 0.1);
  add_reaction(nuclide, 205, 0.1);
  add_reaction(nuclide, 207, 0.1);
  add_reaction(nuclide, 301, 0.0).values = {1e5, 1e5, -2e4, 1e6, 9e6, 2e7};
  add_reaction(nuclide, 444, 3e3);
  add_reaction(nuclide, 901, 0.0).values = {9e6, 9e6, 8e6, 1e7, 2e7, 3e7};
  nuclide.unresolved = {
      .energy_ev = {2e3, 5e5},
      .bands = {{{0.3, 0.3, 0.3, 0.3}, {1.0, 1.3, 1.3, 1.3}}, {{0.5, 0.8, 0.5, 0.5}, {1.0, 1.2, 1.5, 1.5}}},
      .factors = true};
  return nuclide;
}

}  // namespace neutral::test
