#include "sampler.h"

#include "physics/evaluated/elastic.h"
#include "physics/evaluated/emission.h"
#include "writer.h"
#include "xs/evaluated/validate.h"
#include "xs/nuclei.h"

namespace neutral::test {
namespace {

constexpr Rng rng = Rng::pcg;
constexpr Vector incident{-0.6, 0.64, -0.48};

core::Stream<double> fresh_stream() { return core::open_stream<double>(rng, {2027, 1}); }

std::vector<const Nuclide*> validated(const Nuclide& nuclide) {
  core::evaluated::validate("nuclide", nuclide);
  return {&nuclide};
}

Exit exit_of(const core::Emitted& neutron, const Vector& from = incident) {
  return {neutron.energy_ev, core::dot(neutron.direction, from), neutron.weight, neutron.delay_s, neutron.direction};
}

}  // namespace

Sampler::Sampler(const Nuclide& nuclide) : packed_(validated(nuclide)) {}

Exits Sampler::elastic(double energy_ev, int count, const Vector& direction) const {
  const core::evaluated::View data = packed_.view();
  core::Stream<double> stream = fresh_stream();
  const auto more = [&](bool /*mask*/) { return core::draw(rng, stream); };
  Exits exits;
  while (count-- > 0) {
    core::ElasticScatter<double> scatter;
    scatter.meet_target(data, 0.0, true, energy_ev, {more(true), more(true)}, more);
    scatter.find_tables(data);
    scatter.aim(data, direction, more);
    const auto exit = scatter.leave(direction);
    exits.push_back(exit_of({exit.direction, energy_ev * exit.energy_ratio, 1.0, 0.0}, direction));
  }
  return exits;
}

Exits Sampler::inelastic(double energy_ev, int count) const {
  const core::evaluated::View data = packed_.view();
  core::Stream<double> stream = fresh_stream();
  Exits exits;
  const auto keep = [&](const core::Emitted& neutron) { exits.push_back(exit_of(neutron)); };
  while (count-- > 0) {
    const auto first = core::scatter_inelastically(data, core::locate(data, 0, energy_ev), incident, rng, stream, keep);
    if (first.weight != 0.0) keep(first);
  }
  return exits;
}

Exits Sampler::fission(double energy_ev, double fissions, int count) const {
  const core::evaluated::View data = packed_.view();
  core::Stream<double> stream = fresh_stream();
  Exits exits;
  while (count-- > 0) {
    core::emit_fission_neutrons(data, core::locate(data, 0, energy_ev), fissions, incident, rng, stream,
                                [&](const core::Emitted& neutron) { exits.push_back(exit_of(neutron)); });
  }
  return exits;
}

core::evaluated::Partials Sampler::partials(double energy_ev, double band_key) const {
  const core::evaluated::View data = packed_.view();
  return core::partials_of(data, core::locate(data, 0, energy_ev), band_key);
}

core::evaluated::Partials Sampler::in_band(double energy_ev, double number) const {
  const core::evaluated::View data = packed_.view();
  const core::GridPlace place = core::locate(data, 0, energy_ev);
  return core::unresolved_partials(data, place, core::smooth_partials(data, place), number);
}

std::int32_t Sampler::inelastic_mt(double energy_ev, double u) const {
  const core::evaluated::View data = packed_.view();
  return core::choose_reaction(data, data.nuclides[0].inelastic, core::locate(data, 0, energy_ev), u).mt;
}

Cdf integral_of(const std::function<double(double)>& density, double from, double to) {
  constexpr int steps = 100'000;
  const double step = (to - from) / steps;
  std::vector<double> sums{0.0};
  for (int n = 0; n < steps; ++n) sums.push_back(sums.back() + density(from + (n + 0.5) * step));
  return [=](double x) {
    const double place = std::clamp((x - from) / step, 0.0, steps - 1e-6);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sums[below], sums[below + 1], place - static_cast<double>(below)) / sums.back();
  };
}

std::vector<double> energies(const Exits& exits) { return each(exits, &Exit::energy_ev); }
std::vector<double> cosines(const Exits& exits) { return each(exits, &Exit::cosine); }

testing::AssertionResult alike(const Estimate& found, const Estimate& expected) {
  const double error = std::hypot(found.std_err.value_or(0.0), expected.std_err.value_or(0.0));
  return testing::AssertionResult(std::abs(found.mean - expected.mean) <= standard_errors_allowed * error)
         << found.mean << " against " << expected.mean << " +- " << error;
}

Nuclide ThroughFiles::reread(const Nuclide& nuclide) {
  write_library({nuclide});
  return *io::NuclearLibrary("cross_sections.xml").nuclide(nuclide.name);
}

Sampler ThroughFiles::sampler_of(const nuclear::Product& neutrons, bool centre_of_mass, double mass_ratio) {
  Nuclide nuclide = plain_nuclide("X1", mass_ratio);
  add_reaction(nuclide, 91, 1.0, {neutrons}).centre_of_mass = centre_of_mass;
  return Sampler(reread(nuclide));
}

}  // namespace neutral::test
