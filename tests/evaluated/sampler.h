#pragma once

// Runs the reaction laws by themselves.

#include <functional>
#include <vector>

#include "io/scratch.h"
#include "neutral/io/nuclear_library.h"
#include "neutral/problem.h"
#include "support/nuclides.h"
#include "support/statistics.h"
#include "xs/evaluated/nuclides.h"

namespace neutral::test {

/// A Kolmogorov-Smirnov test of this many notices a shift of 0.6% in probability.
inline constexpr int samples = 200'000;

struct Exit {
  double energy_ev;
  double cosine;  ///< to the incident direction, in the laboratory
  double weight;
  double delay_s;
  Vector direction;
};
using Exits = std::vector<Exit>;

/// Each call follows the same stream from its start.
class Sampler {
 public:
  /// Validates the nuclide. Fission spectra are cut where its grid ends.
  explicit Sampler(const Nuclide& nuclide);

  [[nodiscard]] Exits elastic(double energy_ev, int count = samples,
                              const Vector& direction = {0.36, -0.48, 0.8}) const;
  /// All neutrons from `count` reactions.
  [[nodiscard]] Exits inelastic(double energy_ev, int count = samples) const;
  [[nodiscard]] Exits fission(double energy_ev, double fissions = 1.0, int count = samples) const;
  [[nodiscard]] core::evaluated::Partials partials(double energy_ev, double band_key = 0.0) const;
  /// Within the range of the probability tables, for a `number` on (0, 1).
  [[nodiscard]] core::evaluated::Partials in_band(double energy_ev, double number) const;
  [[nodiscard]] std::int32_t inelastic_mt(double energy_ev, double u) const;

 private:
  core::evaluated::Nuclides packed_;
};

/// Of a density, which need not be normalised.
Cdf integral_of(const std::function<double(double)>& density, double from, double to);
std::vector<double> energies(const Exits& exits);
std::vector<double> cosines(const Exits& exits);
/// Two estimates of one mean are within the allowed standard errors.
testing::AssertionResult alike(const Estimate& found, const Estimate& expected);

class ThroughFiles : public InScratchFolder {
 protected:
  /// Writes the nuclide as a library, and reads it back.
  static Nuclide reread(const Nuclide& nuclide);
  /// For a nuclide whose one other reaction gives these neutrons.
  static Sampler sampler_of(const nuclear::Product& neutrons, bool centre_of_mass = false, double mass_ratio = 9.0);
};

}  // namespace neutral::test
