#pragma once

// [[regions]], for a program that needs their values cell by cell. Faults are thrown as BadInput or InputError.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "neutral/io/geometry.h"

namespace neutral::io {

enum class Range { finite, not_negative, positive };

double read_in(const Node& node, Range range);

/// A cell belongs to the last region that holds its centre. Cells are numbered in the order [z][y][x].
class Regions {
 public:
  static constexpr std::int32_t none = -1;
  static constexpr double bytes_per_cell = sizeof(std::int32_t);

  /// Each region names one of [materials], or "void". It allocates nothing for each cell until a cell is asked about.
  /// The arguments must outlive it.
  Regions(const Node& root, const Mesh& mesh, InputFiles& files);

  /// Refuses keys other than these, the material and the shape.
  void allow(Names keys) const;
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] bool any_has(std::string_view key) const;
  /// About regions that hold no cell.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// The tables of the materials that the regions name.
  [[nodiscard]] const std::vector<Node>& materials() const { return materials_; }

  /// For each cell, an index of materials(), or `none` where it is void.
  [[nodiscard]] std::vector<std::int32_t> cell_materials() const;
  /// Refuses a void cell, with the `reason`.
  void require_filled(std::string_view reason) const;

  /// For each cell, its region's `key`: a number, or { file, dataset }. Without a `fallback` the key is required.
  /// Void cells get 0.
  [[nodiscard]] std::vector<double> field(std::string_view key, Range range, std::optional<double> fallback = {}) const;
  /// The same for one part of a vector, which is 0 where it is not given.
  [[nodiscard]] std::vector<double> component(std::string_view key, int axis) const;

  /// Blames the region of a cell, with a `reason` that follows "cell (i, j, k)".
  [[noreturn]] void refuse(std::int64_t cell, std::string_view reason) const;

 private:
  [[nodiscard]] const std::vector<std::int32_t>& owners() const;
  /// From a value for each region.
  [[nodiscard]] std::vector<double> paint(const std::vector<std::optional<Node>>& values, Range range,
                                          double fallback) const;
  [[nodiscard]] std::string cell_text(std::int64_t cell) const;

  Node list_;
  const Mesh& mesh_;
  InputFiles& files_;
  std::vector<Node> nodes_;
  std::vector<Shape> shapes_;
  std::vector<Node> materials_;
  std::vector<std::int32_t> material_of_;     ///< by region
  mutable std::vector<std::int32_t> owners_;  ///< each cell's region, or `none`
};

}  // namespace neutral::io
