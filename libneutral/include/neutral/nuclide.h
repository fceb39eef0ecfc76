#pragma once

// Evaluated neutron data as plain values. neutral::io reads them from a library; a host may also fill them itself.
// Energies are in eV and cross sections in barns. MT numbers and laws are those of the ENDF-6 format.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace neutral {
namespace nuclear {

/// ENDF's codes. In `linear_log`, y is linear in ln x; in `log_linear`, ln y is linear in x.
enum class Interpolation : std::int32_t { histogram = 1, linear, linear_log, log_linear, log_log };

/// Constant beyond its ends. An x that stands twice is a step.
struct Tabulated {
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<Interpolation> between{};  ///< one for each interval; empty if all are linear
};
/// By rising power.
struct Polynomial {
  std::vector<double> coefficients{};
};
/// Of the incident energy.
using Function = std::variant<Polynomial, Tabulated>;

/// A distribution of energies or cosines. `cdf` gives each interval's probability, and `pdf` the shape within it.
struct Distribution {
  std::vector<double> x{};
  std::vector<double> pdf{};
  std::vector<double> cdf{};
  bool histogram = false;  ///< otherwise linear between the points
  std::int32_t lines = 0;  ///< this many points at the start are discrete values, each counted in its own `cdf`
};

/// A distribution of cosines for each incident energy. With none, emission is isotropic.
struct Angles {
  std::vector<double> energy_ev{};
  std::vector<Distribution> cosines{};
};

/// A distribution of outgoing energies for each incident energy.
struct Spectra {
  std::vector<double> energy_ev{};
  std::vector<Distribution> outgoing{};
  std::vector<Interpolation> between{};  ///< as in Tabulated; all but `histogram` count as `linear`
};

/// The outgoing energy is `factor` (E - `threshold_ev`).
struct Level {
  double threshold_ev = 0.0;
  double factor = 1.0;
};
/// sqrt(E') exp(-E' / theta), up to E - `restriction_ev`.
struct Maxwell {
  Function theta{};
  double restriction_ev = 0.0;
};
/// E' exp(-E' / theta), up to E - `restriction_ev`.
struct Evaporation {
  Function theta{};
  double restriction_ev = 0.0;
};
/// exp(-E' / a) sinh(sqrt(b E')), up to E - `restriction_ev`.
struct Watt {
  Function a{};
  Function b{};
  double restriction_ev = 0.0;
};
/// Evaporation from a light and a heavy fission fragment, which move with the given energies per nucleon.
struct MadlandNix {
  double light_ev = 0.0;
  double heavy_ev = 0.0;
  Function highest_temperature{};
};

struct Uncorrelated {
  std::variant<Level, Spectra, Maxwell, Evaporation, Watt, MadlandNix> energy{};
  Angles angles{};
};
/// The cosine has density cosh(a mu) + r sinh(a mu).
struct KalbachMann {
  Spectra spectra{};
  std::vector<std::vector<double>> r{};  ///< [incident energy][outgoing point]
  std::vector<std::vector<double>> a{};
};
struct Correlated {
  Spectra spectra{};
  std::vector<std::vector<Distribution>> cosines{};  ///< [incident energy][outgoing point]
};
/// Even in the phase space of all the bodies. Masses are in neutron masses.
struct NBody {
  std::int32_t bodies = 3;
  double total_mass = 0.0;
  double target_mass = 0.0;
  double q_ev = 0.0;
};

struct Law {
  std::variant<Uncorrelated, KalbachMann, Correlated, NBody> form{};
  Function applicability = Polynomial{{1.0}};  ///< its probability, among its product's laws
};

/// Neutrons that a reaction emits.
struct Product {
  Function yield = Polynomial{{1.0}};
  double decay_rate = 0.0;  ///< of a delayed group's precursors, in 1/s; 0 for prompt neutrons
  std::vector<Law> laws{};
};

struct Reaction {
  std::int32_t mt = 0;
  bool redundant = false;  ///< a sum of others, or a response such as heating; no part of the total
  bool centre_of_mass = false;
  std::int64_t threshold = 0;       ///< the point of the nuclide's grid at which `values` start; zero below it
  std::vector<double> values{};     ///< barns, or eV barns for heating and damage
  std::vector<Product> neutrons{};  ///< none for elastic scattering and absorption; for fission, the prompt ones first
};

/// Cross sections in the unresolved resonance range, as bands of given probability.
struct ProbabilityTables {
  struct Band {
    double cumulative = 1.0;
    double elastic = 0.0;
    double fission = 0.0;
    double capture = 0.0;
  };
  std::vector<double> energy_ev{};
  std::vector<std::vector<Band>> bands{};  ///< for each energy
  bool factors = false;                    ///< bands multiply the smooth cross sections; otherwise they are barns
  bool log_log = false;
  std::int32_t inelastic_mt = 0;  ///< the reaction that competes with them, or 0
};

}  // namespace nuclear

/// One nuclide at one temperature.
struct Nuclide {
  std::string name{};
  double mass_ratio = 1.0;  ///< in neutron masses
  double kt_ev = 0.0;
  std::vector<double> energy_ev{};  ///< never falls; cross sections are linear between its points
  std::vector<nuclear::Reaction> reactions{};
  nuclear::Angles elastic_angles{};             ///< in the centre of mass
  std::optional<nuclear::Function> total_nu{};  ///< neutrons from a fission, if not the sum of its products' yields
  std::optional<nuclear::ProbabilityTables> unresolved{};
};

/// A material of evaluated data.
struct Evaluated {
  struct Part {
    std::shared_ptr<const Nuclide> nuclide{};
    double atoms = 1.0;  ///< in proportion to the other parts
  };
  std::vector<Part> parts{};
};

}  // namespace neutral
