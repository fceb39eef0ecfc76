#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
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

/// The cells [lower, upper) of a mesh. Along z that is [0, 1) in 2D.
struct Block {
  std::array<std::int64_t, 3> lower{};
  std::array<std::int64_t, 3> upper{};

  [[nodiscard]] std::array<std::int64_t, 3> shape() const {
    return {upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]};
  }
  friend bool operator==(const Block&, const Block&) = default;
};

/// The mesh of a block's cells alone.
Mesh mesh_of(const Mesh& whole, const Block& block);

/// A region's box is [lower, upper). A source's may be flat, or a point.
struct Box {
  Vector lower{};
  Vector upper{};
};

}  // namespace neutral
