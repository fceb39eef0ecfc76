#pragma once

#include <vector>

#include "neutral/options.h"
#include "source/emitter.h"
#include "support/placement.h"

namespace neutral::core {

/// The energies to which sources are held.
struct SourceRange {
  double lowest_ev = 0.0;
  double highest_ev = infinity;
};
SourceRange source_range(const Problem& problem, const Options& settled);

/// The share of a spectrum that lies outside a range.
double share_cut(const Spectrum& spectrum, const SourceRange& range);

/// What the sources emit during [start, start + dt). In a steady solve a rate emits for one second.
class StepSources {
 public:
  StepSources(const std::vector<Source>& sources, const SourceRange& range, double start, double dt);

  [[nodiscard]] double neutrons() const { return neutrons_; }
  template <class Place = InPlace>
  [[nodiscard]] Emission view(Place&& place = {}) const {
    return {place(emitters_), place(numbers_), by_strength_, range_.lowest_ev, range_.highest_ev};
  }

 private:
  Emitter make_emitter(const Source& source);
  Choice make_choice(const std::vector<double>& weights);

  SourceRange range_;
  std::vector<Emitter> emitters_;
  std::vector<double> numbers_;
  Choice by_strength_;
  double neutrons_ = 0.0;
};

}  // namespace neutral::core
