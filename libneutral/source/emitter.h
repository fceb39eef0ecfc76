#pragma once

#include <array>
#include <cstdint>

namespace neutral::core {

/// A running sum of probabilities from 0, for choosing one of `last` + 1 things.
struct Choice {
  std::int64_t first = 0;  ///< in Emission::numbers
  double last = 0.0;
  std::int64_t search_stride = 0;
};

/// A source as kernels read it, during one step.
struct Emitter {
  enum class Energies { line, watt, gaussian, histogram };
  enum class Directions { isotropic, beam, cosine };

  std::array<double, 3> lower{};
  std::array<double, 3> upper{};
  Energies energies = Energies::line;
  double a = 0.0;  ///< the line's energy, Watt's a, or the mean
  double b = 0.0;  ///< Watt's b, or sigma
  Choice bins;     ///< the bins' edges follow their running sum
  Directions directions = Directions::isotropic;
  std::array<double, 3> axis{};  ///< of unit length
  double time_left = 0.0;        ///< from its first birth to census
  double duration = 0.0;
};

/// The sources that are active in a step.
struct Emission {
  const Emitter* emitters = nullptr;
  const double* numbers = nullptr;
  Choice by_strength;  ///< among the first emitters, which are those of boxes
  /// For each source, cell and batch that has births: the first one's number, and a key. That is the cell's index in
  /// the whole mesh, as if each of the emitters from `first_shaped` had a layer of that mesh of its own.
  const double* first_numbers = nullptr;
  const double* keys = nullptr;
  Choice by_number;
  double first_shaped = 0.0;
  double lowest_ev = 0.0;  ///< spectra are cut to this range
  double highest_ev = 0.0;
};

}  // namespace neutral::core
