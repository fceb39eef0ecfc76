#pragma once

// What is to be solved. Members are named as the deck's keys are; units are metres, seconds, kg/m^3 and eV.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace neutral {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// x, y and z. On a 2D mesh the z of a position is ignored, but that of a direction counts.
using Vector = std::array<double, 3>;

enum class Face { x_min, x_max, y_min, y_max, z_min, z_max };
inline constexpr std::size_t face_count = 6;

enum class Boundary { vacuum, reflective };

/// A rectilinear mesh, by its edges. Without `z` it is a prism infinite in z, and volumes are per metre of depth.
struct Mesh {
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> z{};
  std::array<Boundary, face_count> boundary{};  ///< indexed by Face

  [[nodiscard]] int dimensions() const { return z.empty() ? 2 : 3; }
  [[nodiscard]] const std::vector<double>& edges(int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  /// Cells along x, y and z; 1 along z in 2D.
  [[nodiscard]] std::array<std::int64_t, 3> shape() const {
    return {std::ssize(x) - 1, std::ssize(y) - 1, z.empty() ? 1 : std::ssize(z) - 1};
  }
  [[nodiscard]] std::int64_t cell_count() const { return shape()[0] * shape()[1] * shape()[2]; }
};

/// The edges of equal cells. Axes made by this function are tracked faster than others.
std::vector<double> even_edges(double from, double to, std::int64_t cells);

/// A cross section, linear between its points. Energies never fall; one that stands twice is a step.
struct Table {
  std::vector<double> energy_ev{};
  std::vector<double> barns{};
};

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
  std::variant<Mixture, OneSpeed> makeup{};
};

/// A region's box is [lower, upper). A source's may be flat, or a point.
struct Box {
  Vector lower{};
  Vector upper{};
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

/// One value for each cell of the whole mesh, in the order [z][y][x].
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
};

enum class Score {
  energy_deposition,  ///< eV in each cell
  fluence,            ///< 1/m^2: track length over volume
};

struct Tallies {
  std::vector<Score> scores{Score::energy_deposition};  ///< energy deposition can be read even if it is not listed
  bool cell_errors = true;  ///< false keeps one mesh for all batches; totals keep their error bars
};

struct Problem {
  Mesh mesh{};
  std::vector<Material> materials{};
  std::vector<Region> regions{};
  std::vector<Source> sources{};
  Tallies tallies{};
};

/// The table that the mini-app model uses for both scatter and capture unless it is given others.
Table miniapp_table();

/// The same curve on `points` energies, spread over its range as its own points are.
Table resample(const Table& table, std::int64_t points);

}  // namespace neutral
