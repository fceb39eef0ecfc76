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

/// Whether it emits any neutron during [start, start + dt).
bool emits(const Source& source, double start, double dt);

/// Its neutrons, or its rate.
double& strength_of(Source& source);

/// A direction of unit length.
Vector unit(const Vector& vector);

/// What the sources emit during [start, start + dt). In a steady solve a rate emits for one second.
class StepSources {
 public:
  /// An active source that has a shape.
  struct Shaped {
    std::size_t source;
    double neutrons;
  };

  StepSources(const std::vector<Source>& sources, const SourceRange& range, double start, double dt);

  [[nodiscard]] double box_neutrons() const { return box_neutrons_; }
  [[nodiscard]] const std::vector<Shaped>& shaped() const { return shaped_; }
  /// Whether an active source's box meets a mesh.
  [[nodiscard]] bool boxes_meet(const Mesh& mesh) const;
  /// Takes Emission::first_numbers and Emission::keys.
  void place_in_cells(std::vector<double> first_numbers, std::vector<double> keys);

  template <class Place = InPlace>
  [[nodiscard]] Emission view(Place&& place = {}) const {
    const auto boxes = static_cast<double>(emitters_.size() - shaped_.size());
    return {place(emitters_), place(numbers_), by_strength_,     place(first_numbers_), place(keys_),
            by_number_,       boxes,           range_.lowest_ev, range_.highest_ev};
  }

 private:
  Emitter make_emitter(const Source& source);
  Choice make_choice(const std::vector<double>& weights);

  SourceRange range_;
  std::vector<Emitter> emitters_;
  std::vector<double> numbers_;
  Choice by_strength_;
  double box_neutrons_ = 0.0;
  std::vector<Shaped> shaped_;
  std::vector<double> first_numbers_;
  std::vector<double> keys_;
  Choice by_number_;
};

}  // namespace neutral::core
