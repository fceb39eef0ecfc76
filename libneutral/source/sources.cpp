#include "source/sources.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "neutral/limits.h"
#include "support/overloaded.h"
#include "xs/makeup.h"

namespace neutral::core {
namespace {

double share_below(const Watt& watt, double energy_ev) {
  const double speed = std::sqrt(energy_ev / watt.a);
  const double drift = 0.5 * std::sqrt(watt.a * watt.b);
  return 0.5 * (std::erf(speed - drift) + std::erf(speed + drift)) + std::exp(-(speed - drift) * (speed - drift)) *
                                                                         std::expm1(-4.0 * speed * drift) *
                                                                         std::numbers::inv_sqrtpi / (2.0 * drift);
}

double share_below(const Gaussian& gaussian, double energy_ev) {
  return 0.5 * std::erfc((gaussian.mean - energy_ev) / (gaussian.sigma * std::numbers::sqrt2));
}

double share_below(const Histogram& histogram, double energy_ev) {
  const auto& [edges, probabilities] = histogram;
  double below = 0.0;
  for (std::size_t bin = 0; bin < probabilities.size(); ++bin) {
    below += probabilities[bin] * std::clamp((energy_ev - edges[bin]) / (edges[bin + 1] - edges[bin]), 0.0, 1.0);
  }
  return below / std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
}

/// Among `count` things, from `first` in Emission::numbers.
Choice choice_of(std::int64_t first, std::size_t count) {
  return {first, static_cast<double>(count - 1), static_cast<std::int64_t>(std::bit_floor(count - 1))};
}

/// Fewer in a step would give particles weights that have lost their digits.
constexpr double least_neutrons = 1e-250;

/// When, and how much, a source emits within a step.
struct Window {
  double neutrons = 0.0;
  double delay = 0.0;
  double duration = 0.0;
};

Window window_of(const Source& source, double start, double dt) {
  // The clock is a sum of steps. A time that misses a step's edge only by that sum's rounding is meant to be on it.
  const double end = start + dt;
  const auto since_start = [&](double time) {
    constexpr double rounding = 1e-12;
    if (std::abs(time - start) <= rounding * start) return 0.0;
    return time >= end * (1.0 - rounding) ? dt : std::min(time - start, std::nextafter(dt, 0.0));
  };
  if (const auto* pulse = std::get_if<Pulse>(&source.emission)) {
    const double delay = since_start(pulse->time);
    return {delay >= 0.0 && delay < dt ? pulse->neutrons : 0.0, delay, 0.0};
  }
  const Rate& rate = std::get<Rate>(source.emission);
  if (dt == infinity) return {rate.rate, 0.0, 0.0};
  const double delay = std::max(since_start(rate.start), 0.0);
  const double duration = std::max(since_start(rate.stop) - delay, 0.0);
  return {rate.rate * duration, delay, duration};
}

}  // namespace

Vector unit(const Vector& vector) {
  const double length = std::hypot(vector[0], vector[1], vector[2]);
  // A part too small to have a finite inverse is none.
  const auto part = [&](double value) { return std::abs(value / length) < 1e-200 ? 0.0 : value / length; };
  return {part(vector[0]), part(vector[1]), part(vector[2])};
}

bool emits(const Source& source, double start, double dt) { return window_of(source, start, dt).neutrons > 0.0; }

double& strength_of(Source& source) {
  auto* pulse = std::get_if<Pulse>(&source.emission);
  return pulse != nullptr ? pulse->neutrons : std::get<Rate>(source.emission).rate;
}

SourceRange source_range(const Problem& problem, const Options& settled) {
  const EnergyRange data = data_range(problem);
  return {data.slows ? settled.energy_floor.value_or(data.default_floor()) : 1.0 / limits::magnitude,
          std::min(data.highest, limits::magnitude)};
}

double share_cut(const Spectrum& spectrum, const SourceRange& range) {
  return std::visit(
      Overloaded{[&](double line) { return line < range.lowest_ev || line > range.highest_ev ? 1.0 : 0.0; },
                 [&](const auto& shape) {
                   const double above = 1.0 - share_below(shape, range.highest_ev);
                   return std::clamp(share_below(shape, range.lowest_ev) + above, 0.0, 1.0);
                 }},
      spectrum);
}

StepSources::StepSources(const std::vector<Source>& sources, const SourceRange& range, double start, double dt)
    : range_(range) {
  std::vector<double> strengths;
  for (const bool shaped : {false, true}) {
    for (std::size_t n = 0; n < sources.size(); ++n) {
      const Window window = window_of(sources[n], start, dt);
      if (window.neutrons < least_neutrons || sources[n].shape.has_value() != shaped) continue;
      if (shaped) {
        shaped_.push_back({n, window.neutrons});
      } else {
        strengths.push_back(window.neutrons);
        box_neutrons_ += window.neutrons;
      }
      Emitter& emitter = emitters_.emplace_back(make_emitter(sources[n]));
      emitter.time_left = dt - window.delay;
      emitter.duration = window.duration;
    }
  }
  if (!strengths.empty()) by_strength_ = make_choice(strengths);
}

bool StepSources::boxes_meet(const Mesh& mesh) const {
  const auto meets = [&](const Emitter& box) {
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
      if (box.upper[axis] < mesh.edges(axis).front() || box.lower[axis] > mesh.edges(axis).back()) return false;
    }
    return true;
  };
  return std::any_of(emitters_.begin(), emitters_.end() - std::ssize(shaped_), meets);
}

void StepSources::place_in_cells(std::vector<double> first_numbers, std::vector<double> keys) {
  first_numbers_ = std::move(first_numbers);
  keys_ = std::move(keys);
  if (!keys_.empty()) by_number_ = choice_of(0, keys_.size());
}

Emitter StepSources::make_emitter(const Source& source) {
  Emitter emitter;
  emitter.lower = source.box.lower;
  emitter.upper = source.box.upper;
  const auto set_energies = [&](Emitter::Energies kind, double a, double b) {
    emitter.energies = kind;
    emitter.a = a;
    emitter.b = b;
  };
  using enum Emitter::Energies;
  std::visit(Overloaded{[&](double energy_ev) { set_energies(line, energy_ev, 0.0); },
                        [&](const Watt& shape) { set_energies(watt, shape.a, shape.b); },
                        [&](const Gaussian& shape) { set_energies(gaussian, shape.mean, shape.sigma); },
                        [&](const Histogram& shape) {
                          set_energies(histogram, shape.edges.back(), 0.0);
                          emitter.bins = make_choice(shape.probabilities);
                          numbers_.insert(numbers_.end(), shape.edges.begin(), shape.edges.end());
                        }},
             source.energy);
  if (const auto* beam = std::get_if<Beam>(&source.direction)) {
    emitter.directions = Emitter::Directions::beam;
    emitter.axis = unit(beam->along);
  } else if (const auto* cosine = std::get_if<Cosine>(&source.direction)) {
    emitter.directions = Emitter::Directions::cosine;
    emitter.axis = unit(cosine->about);
  }
  return emitter;
}

Choice StepSources::make_choice(const std::vector<double>& weights) {
  const Choice choice = choice_of(std::ssize(numbers_), weights.size());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double below = 0.0;
  for (const double weight : weights) {
    numbers_.push_back(below / total);
    below += weight;
  }
  return choice;
}

}  // namespace neutral::core
