#include "xs/evaluated/validate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "neutral/limits.h"
#include "solver/require.h"
#include "xs/evaluated/reactions.h"
#include "xs/evaluated/view.h"

namespace neutral::core::evaluated {
namespace {

using namespace nuclear;  // NOLINT(google-build-using-namespace)

constexpr double huge = 1e30;                   ///< products of a few numbers of this size stay finite
constexpr std::size_t most_points = 1'000'000;  ///< of one distribution; Bin::choice then keeps 32 bits of its chance

/// Checks one part of a nuclide, which messages call `place`.
class Checker {
 public:
  Checker(const std::string& key, const Nuclide& nuclide, std::string place)
      : key_(key), nuclide_(nuclide), place_(std::move(place)) {}

  [[noreturn]] void fail(std::string_view reason) const {
    throw InputError(key_, fmt::format("{}, {}: {}.", nuclide_.name, place_, reason));
  }

  void number(std::string_view what, double value, double least = -huge, double most = huge) const {
    if (!(value >= least && value <= most)) fail(fmt::format("{} is {}, outside [{}, {}]", what, value, least, most));
  }
  void numbers(std::string_view what, std::span<const double> values, double least = -huge, double most = huge) const {
    for (const double value : values) number(what, value, least, most);
  }
  void count(std::string_view what, std::size_t found, std::size_t wanted) const {
    if (found != wanted) fail(fmt::format("there are {} {} in place of {}", found, what, wanted));
  }
  void sorted(std::string_view what, std::span<const double> values) const {
    const auto falls = std::ranges::is_sorted_until(values);
    if (falls != values.end()) fail(fmt::format("{} falls from {} to {}", what, falls[-1], falls[0]));
  }
  void grid(std::string_view what, const std::vector<double>& energies, std::size_t least_count) const {
    if (energies.size() < least_count) fail(fmt::format("{} has {} points, too few", what, energies.size()));
    numbers(what, energies, 0.0);
    sorted(what, energies);
    if (std::ranges::any_of(energies, [](double energy_ev) { return std::signbit(energy_ev); })) {
      fail(fmt::format("{} is -0", what));
    }
  }

  void intervals(const std::vector<Interpolation>& between, std::size_t points) const {
    if (!between.empty()) count("interpolation codes", between.size(), points - 1);
    for (const Interpolation code : between) number("an interpolation code", static_cast<double>(code), 1.0, 5.0);
  }

  void function(std::string_view what, const Function& given, double least, double most) const {
    if (const auto* table = std::get_if<Tabulated>(&given)) {
      grid("an incident energy", table->x, 1);
      count("values of a function", table->y.size(), table->x.size());
      numbers(what, table->y, least, most);
      intervals(table->between, table->x.size());
      return;
    }
    // Kernels bound what a polynomial gives between these two energies.
    const auto& coefficients = std::get<Polynomial>(given).coefficients;
    if (coefficients.empty()) fail(fmt::format("{} is a polynomial with no terms", what));
    number(what, coefficients.front(), least, most);
    double at_top = 0.0;
    for (std::size_t n = coefficients.size(); n > 0; --n)
      at_top = at_top * nuclide_.energy_ev.back() + coefficients[n - 1];
    number(what, at_top, least, most);
  }

  void distribution(std::string_view what, const Distribution& given, double least, double most) const {
    const std::size_t points = given.x.size();
    if (points == 0 || points > most_points) fail(fmt::format("a distribution has {} points", points));
    count("densities", given.pdf.size(), points);
    count("cumulative probabilities", given.cdf.size(), points);
    number("the count of discrete lines", given.lines, 0.0, static_cast<double>(points));
    numbers(what, given.x, least, most);
    sorted(what, std::span(given.x).subspan(given.lines));
    numbers("a density", given.pdf);
    numbers("a cumulative probability", given.cdf);
  }
  void cosines(const std::vector<Distribution>& all, std::size_t wanted) const {
    constexpr double rounded_one = 1.0 + 1e-6;
    count("distributions of cosines", all.size(), wanted);
    for (const Distribution& one : all) distribution("a cosine", one, -rounded_one, rounded_one);
  }

  void operator()(const Angles& angles) const {
    grid("an incident energy", angles.energy_ev, 0);
    cosines(angles.cosines, angles.energy_ev.size());
  }
  void operator()(const Spectra& law) const {
    grid("an incident energy", law.energy_ev, 1);
    count("spectra", law.outgoing.size(), law.energy_ev.size());
    intervals(law.between, law.energy_ev.size());
    for (const Distribution& outgoing : law.outgoing) distribution("an outgoing energy", outgoing, 0.0, huge);
  }
  void operator()(const Level& law) const {
    number("a level's threshold", law.threshold_ev);
    number("a level's mass factor", law.factor, 0.0, 1.0);
  }
  void operator()(const Maxwell& law) const { formula(law.theta, law.restriction_ev); }
  void operator()(const Evaporation& law) const { formula(law.theta, law.restriction_ev); }
  void operator()(const nuclear::Watt& law) const {
    formula(law.a, law.restriction_ev);
    function("Watt's b", law.b, 0.0, huge);
  }
  void operator()(const MadlandNix& law) const {
    formula(law.highest_temperature, 0.0);
    numbers("a fragment's energy", std::array{law.light_ev, law.heavy_ev}, 0.0);
  }
  void operator()(const Uncorrelated& law) const {
    (*this)(law.angles);
    std::visit(*this, law.energy);
  }
  void operator()(const KalbachMann& law) const {
    (*this)(law.spectra);
    for (const auto* parameter : {&law.r, &law.a}) {
      count("rows of Kalbach's parameters", parameter->size(), law.spectra.outgoing.size());
      for (std::size_t n = 0; n < parameter->size(); ++n) {
        count("of Kalbach's parameters", (*parameter)[n].size(), law.spectra.outgoing[n].x.size());
        numbers("one of Kalbach's parameters", (*parameter)[n]);
      }
    }
  }
  void operator()(const Correlated& law) const {
    (*this)(law.spectra);
    count("rows of cosines", law.cosines.size(), law.spectra.outgoing.size());
    for (std::size_t n = 0; n < law.cosines.size(); ++n) cosines(law.cosines[n], law.spectra.outgoing[n].x.size());
  }
  void operator()(const NBody& law) const {
    number("the count of bodies", law.bodies, 3.0, 20.0);
    number("the bodies' mass", law.total_mass, 1.0);
    number("the target's mass", law.target_mass, 1.0 / huge);
    number("the Q value", law.q_ev);
  }

  void operator()(const Reaction& reaction) const {
    const auto points = static_cast<double>(nuclide_.energy_ev.size());
    number("the MT", reaction.mt, 1.0, mt::highest);
    number("the threshold's index", static_cast<double>(reaction.threshold), 0.0, points);
    number("the count of values", static_cast<double>(reaction.values.size()), 0.0,
           points - static_cast<double>(reaction.threshold));
    numbers("a cross section", reaction.values);
    if (reaction.redundant) return;
    const Channel channel = channel_of(reaction.mt);
    if (channel == Channel::elastic || channel == Channel::capture) return;
    if (reaction.neutrons.empty() && reaction.mt != mt::anything) fail("it emits neutrons, but has no law for them");
    if (channel == Channel::fission && reaction.neutrons.front().decay_rate > 0.0) fail("it has no prompt neutrons");
    for (const Product& product : reaction.neutrons) {
      function("a yield", product.yield, 0.0, greatest_yield);
      if (product.decay_rate != 0.0) number("a decay rate", product.decay_rate, 1.0 / huge);
      if (product.laws.empty()) fail("its neutrons have no law");
      for (const Law& law : product.laws) {
        function("a law's applicability", law.applicability, 0.0, huge);
        std::visit(*this, law.form);
      }
    }
  }

  void operator()(const ProbabilityTables& tables) const {
    grid("an energy", tables.energy_ev, 2);
    number("the first energy", tables.energy_ev.front(), 1.0 / huge);
    if (tables.energy_ev.front() == tables.energy_ev.back()) fail("they span no range of energies");
    count("tables", tables.bands.size(), tables.energy_ev.size());
    for (const auto& bands : tables.bands) {
      if (bands.empty()) fail("a table has no bands");
      count("bands", bands.size(), tables.bands.front().size());
      for (const auto& band : bands) {
        number("a cumulative probability", band.cumulative, 0.0, 1.001);
        numbers("a cross section", std::array{band.elastic, band.fission, band.capture});
      }
      if (!std::ranges::is_sorted(bands, {}, &ProbabilityTables::Band::cumulative))
        fail("a cumulative probability falls");
    }
    if (tables.inelastic_mt != 0 && std::ranges::count(nuclide_.reactions, tables.inelastic_mt, &Reaction::mt) == 0) {
      fail(fmt::format("they name MT {} as their inelastic part, which is not there", tables.inelastic_mt));
    }
  }

 private:
  void formula(const Function& temperature, double restriction_ev) const {
    function("a nuclear temperature", temperature, 0.0, huge);
    number("the restriction energy", restriction_ev);
  }

  const std::string& key_;
  const Nuclide& nuclide_;
  std::string place_;
};

}  // namespace

void validate(const std::string& key, const Nuclide& nuclide) {
  const Checker whole(key, nuclide, "its header and grid");
  whole.number("the mass ratio", nuclide.mass_ratio, 1e-3, huge);
  if (nuclide.kt_ev != 0.0) whole.number("kT", nuclide.kt_ev, 1.0 / huge);
  whole.grid("an energy", nuclide.energy_ev, 2);
  whole.number("the count of energies", static_cast<double>(nuclide.energy_ev.size()), 2.0, limits::table_points);
  whole.number("the first energy", nuclide.energy_ev.front(), 1.0 / huge);
  if (nuclide.energy_ev.front() == nuclide.energy_ev.back()) whole.fail("it spans no range of energies");

  std::set<std::int32_t> seen;
  for (const Reaction& reaction : nuclide.reactions) {
    const Checker check(key, nuclide, fmt::format("MT {}", reaction.mt));
    if (!seen.insert(reaction.mt).second) check.fail("it stands twice");
    check(reaction);
  }
  const Checker elastic(key, nuclide, "MT 2");
  if (!seen.contains(mt::elastic)) elastic.fail("elastic scattering is missing");
  elastic(nuclide.elastic_angles);
  if (nuclide.total_nu) Checker(key, nuclide, "total nu").function("a yield", *nuclide.total_nu, 0.0, greatest_yield);
  if (nuclide.unresolved) Checker(key, nuclide, "its probability tables")(*nuclide.unresolved);
}

void validate(const std::string& key, const Evaluated& material) {
  const std::string parts = key + ".nuclides";
  if (material.parts.empty()) throw InputError(parts, "is empty. A material needs at least one nuclide.");
  for (const auto& [nuclide, atoms] : material.parts) {
    if (!nuclide) throw InputError(parts, "has a part with no nuclide.");
    require_positive(fmt::format("{}.{}", parts, nuclide->name), atoms);
    validate(parts, *nuclide);
  }
}

}  // namespace neutral::core::evaluated
