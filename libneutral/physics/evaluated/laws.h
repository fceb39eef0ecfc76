#pragma once

// A neutron's energy and cosine after a reaction, in the frame that the reaction's data are given in.

#include "physics/evaluated/cosines.h"
#include "physics/evaluated/spectra.h"
#include "xs/evaluated/partials.h"

NEUTRAL_TARGET_BEGIN

struct Outgoing {
  double energy_ev;
  double cosine;
};

NEUTRAL_INLINE BinSample<double> sample_bins(const evaluated::View& data, evaluated::Slice bins, double u) {
  return sample_bins<double>(data.bins, bins.first, bins.count, u);
}

struct SpectrumSample {
  const evaluated::SpectrumRow* row;
  BinSample<double> in_row;
  double energy_ev;
};

/// Takes the lower or the upper incident energy's table by the linear fraction, and stretches the sample to the ends
/// that are interpolated between the two. Without that, a neutron could leave with more energy than it has to give.
NEUTRAL_INLINE SpectrumSample sample_spectra(const evaluated::View& data, const evaluated::LawRecord& law,
                                             double energy_ev, Uniforms& uniforms) {
  const double* incident = data.numbers + law.incident.first;
  const std::int32_t at = binary_search(incident, 0, law.incident.count, energy_ev);
  const evaluated::SpectrumRow* lower = data.spectra + law.first_spectrum + at;
  const bool mixes = !lower->holds && energy_ev > incident[at];
  const double share = mixes ? (energy_ev - incident[at]) / (incident[at + 1] - incident[at]) : 0.0;
  const evaluated::SpectrumRow* row = uniforms.next() < share ? lower + 1 : lower;
  const BinSample<double> sample = sample_bins(data, row->bins, uniforms.next());
  if (!mixes || sample.bin < row->lines || row->highest == row->lowest) return {row, sample, sample.value};
  const double place = (sample.value - row->lowest) / (row->highest - row->lowest);
  return {row, sample,
          between(between(lower[0].lowest, lower[1].lowest, share), between(lower[0].highest, lower[1].highest, share),
                  place)};
}

/// cosh(a mu) + r sinh(a mu) is exp(a mu) and exp(-a mu), in the ratio 1 + r : 1 - r.
NEUTRAL_INLINE double sample_kalbach_cosine(double r, double a, Uniforms& uniforms) {
  const bool forward = (2.0 * uniforms.next() < 1.0 + r) == (a > 0.0);
  const double u = uniforms.next();
  const double slope = abs(a);
  const double cosine =
      slope < 1e-6 ? mul_add(u, 2.0, -1.0) : 1.0 - minus_log(mul_add(1.0 - u, exponential(-2.0 * slope), u)) / slope;
  return forward ? cosine : -cosine;
}

/// The laws whose cosine depends on the outgoing energy.
NEUTRAL_INLINE double sample_tied_cosine(const evaluated::View& data, const evaluated::LawRecord& law,
                                         const SpectrumSample& sample, Uniforms& uniforms) {
  const auto bin = static_cast<std::int64_t>(sample.in_row.bin);
  const bool sloped = !sample.row->histogram && bin >= sample.row->lines;
  if (law.kind == evaluated::LawRecord::Kind::correlated) {
    const std::int64_t nearer = sloped && sample.in_row.probability >= 0.5 ? bin + 1 : bin;
    return sample_bins(data, data.slices[sample.row->angles + nearer], uniforms.next()).value;
  }
  const double* lower = data.numbers + sample.row->angles + 2 * bin;
  const double* upper = sloped ? lower + 2 : lower;
  const double share = sample.in_row.share;
  return sample_kalbach_cosine(between(lower[0], upper[0], share), between(lower[1], upper[1], share), uniforms);
}

NEUTRAL_INLINE double sample_free_cosine(const evaluated::View& data, const evaluated::Grid& angles, double energy_ev,
                                         Uniforms& uniforms) {
  const double which = uniforms.next();
  const double u = uniforms.next();
  const CosineSample<double> sample =
      sample_anisotropy<double>(data, angles.first_row + data.find(angles, energy_ev), energy_ev, which, u);
  return sample.anisotropic ? sample.cosine : mul_add(u, 2.0, -1.0);
}

/// A level, or one of the formulas.
NEUTRAL_INLINE double sample_formula(const evaluated::View& data, const evaluated::LawRecord& law, double energy_ev,
                                     Uniforms& uniforms) {
  using Kind = evaluated::LawRecord::Kind;
  // A cross section may rise from zero a little below its law's threshold.
  const double greatest_ev = max(law.factor * (energy_ev - law.threshold_ev), 0.0);
  if (law.kind == Kind::level) return greatest_ev;
  if (law.kind == Kind::n_body) return greatest_ev * sample_phase_space(law.bodies, uniforms);
  const double theta = max(evaluate(data, law.temperature, energy_ev), 1e-30);
  if (law.kind == Kind::madland_nix) {
    const double fragment_ev = uniforms.next() < 0.5 ? law.light_ev : law.heavy_ev;
    return sample_madland_nix(fragment_ev, theta, uniforms);
  }
  if (law.kind == Kind::evaporation) return theta * sample_evaporation(greatest_ev / theta, uniforms);
  return theta * sample_watt(0.5 * sqrt(theta * evaluate(data, law.watt_b, energy_ev)), greatest_ev / theta, uniforms);
}

NEUTRAL_SHARED Outgoing sample_product(const evaluated::View& data, const evaluated::ProductRecord& product,
                                       double energy_ev, Uniforms& uniforms) {
  using Kind = evaluated::LawRecord::Kind;
  const evaluated::LawRecord* law = data.laws + product.laws.first;
  if (product.laws.count > 1) {
    const evaluated::LawRecord* last = law + product.laws.count - 1;
    for (double left = uniforms.next(); law < last; ++law) {
      left -= evaluate(data, law->applicability, energy_ev);
      if (left < 0.0) break;
    }
  }
  double outgoing_ev = 0.0;
  if (law->incident.count > 0) {
    const SpectrumSample sample = sample_spectra(data, *law, energy_ev, uniforms);
    outgoing_ev = sample.energy_ev;
    if (law->kind != Kind::spectra)
      return {outgoing_ev, clamp(sample_tied_cosine(data, *law, sample, uniforms), -1.0, 1.0)};
  } else {
    outgoing_ev = sample_formula(data, *law, energy_ev, uniforms);
    if (law->kind == Kind::n_body) return {outgoing_ev, mul_add(uniforms.next(), 2.0, -1.0)};
  }
  return {outgoing_ev, sample_free_cosine(data, law->angles, energy_ev, uniforms)};
}

NEUTRAL_TARGET_END
