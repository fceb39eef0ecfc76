#pragma once

// What is to be solved. Members are named as the deck's keys are; units are metres, seconds, kg/m^3 and eV.

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "neutral/mesh.h"
#include "neutral/nuclide.h"
#include "neutral/table.h"
#include "neutral/tallies.h"

namespace neutral {

/// A constant in barns, or a table.
using CrossSection = std::variant<double, Table>;

/// A nucleus at rest that scatters elastically, isotropically in the centre of mass.
struct Component {
  double atoms = 1.0;       ///< in proportion to the other components
  double mass_ratio = 1.0;  ///< in neutron masses
  CrossSection scatter = 0.0;
  CrossSection capture = 0.0;
};
using Mixture = std::vector<Component>;

/// Isotropic scattering in the laboratory, with no change of energy. In m^2/kg, so times density gives 1/m.
struct OneSpeed {
  double scatter = 0.0;
  double absorb = 0.0;
};

struct Material {
  std::string name{};
  std::variant<Mixture, OneSpeed, Evaluated> makeup{};
  bool mixes = false;  ///< it may share cells with others, and its share of the deposit is tallied: see set_mixture()
};

/// A disc on a 2D mesh.
struct Sphere {
  Vector centre{};
  double radius = 0.0;
};

/// Reaches `length` / 2 along `axis` on each side of `centre`. A 2D mesh cuts it at the centre's z.
struct Cylinder {
  Vector centre{};
  double radius = 0.0;
  Vector axis{0.0, 0.0, 1.0};
  double length = infinity;
};

/// One value for each cell of the mesh, or in a decomposed run of this rank's block, in the order [z][y][x].
using CellValues = std::shared_ptr<const std::vector<double>>;

/// Fills the cells whose centres it holds. Later regions overwrite earlier ones, and cells left over are void.
struct Region {
  std::variant<Box, Sphere, Cylinder> shape{};
  std::string material{};  ///< a material's name, or "void"
  std::variant<double, CellValues> density = 0.0;
};

/// Density in proportion to exp(-E / a) sinh(sqrt(b E)); `a` in eV and `b` in 1/eV.
struct Watt {
  double a = 0.0;
  double b = 0.0;
};
struct Gaussian {
  double mean = 0.0;
  double sigma = 0.0;
};
/// Even within each bin. The probabilities, one for each bin, need not add up to 1.
struct Histogram {
  std::vector<double> edges{};
  std::vector<double> probabilities{};
};
using Spectrum = std::variant<double, Watt, Gaussian, Histogram>;

struct Isotropic {};
struct Beam {
  Vector along{};
};
/// Density 2 mu in the cosine mu to `about`.
struct Cosine {
  Vector about{};
};
using Direction = std::variant<Isotropic, Beam, Cosine>;

struct Pulse {
  double neutrons = 1.0;
  double time = 0.0;
};
/// Neutrons a second during [start, stop). A steady solve gives results per second.
struct Rate {
  double rate = 0.0;
  double start = 0.0;
  double stop = infinity;
};

struct Source {
  Box box{};
  Spectrum energy = 0.0;
  Direction direction{};
  std::variant<Pulse, Rate> emission{};  ///< for the whole box
  /// In place of `box`: the cells share the source in proportion to these. A null one emits nothing until set_source().
  std::optional<CellValues> shape{};
};

struct Problem {
  Mesh mesh{};
  std::vector<Material> materials{};
  std::vector<Region> regions{};
  std::vector<Source> sources{};
  Tallies tallies{};
};

}  // namespace neutral
