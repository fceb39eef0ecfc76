#pragma once

// The ways in which a host changes what fills the cells. Each says for one cell whether it allows what it was given,
// and what the cell then holds, on a CPU and a GPU alike. Its mark() is a number that depends on all of that.

#include <array>
#include <variant>

#include "mesh/cells.h"

namespace neutral::core {

constexpr bool allowed_density(double value) { return value >= 0.0 && value <= limits::magnitude; }

/// What a cell holds when it is given a density. Adding 0 turns -0 into 0.
constexpr double held_density(bool is_void, double given) { return is_void ? 0.0 : given + 0.0; }

struct NewDensity {
  static constexpr const char* call = "set_density";
  CellArray<const double> density;

  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit(density);
  }
  [[nodiscard]] constexpr bool allows(const CellsView& /*cells*/, const Index3& cell) const {
    return allowed_density(at(density, cell));
  }
  [[nodiscard]] constexpr double mark(const CellsView& cells, const Index3& cell) const {
    return held_density(cells.material[cells.index_of(cell)] == cells.void_material, at(density, cell));
  }
  constexpr void apply(const CellsView& cells, const Index3& cell) const {
    const std::int64_t index = cells.index_of(cell);
    cells.density[index] = held_density(cells.material[index] == cells.void_material, at(density, cell));
  }
};

struct NewMaterials {
  static constexpr const char* call = "set_materials";
  CellArray<const std::int32_t> material;
  NewDensity density;
  std::int32_t first;  ///< the number of the first material

  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit(material);
    density.for_each_array(visit);
  }
  [[nodiscard]] constexpr bool allows(const CellsView& cells, const Index3& cell) const {
    const std::int64_t given = std::int64_t{at(material, cell)} - first;
    const bool known = given >= 0 && given < cells.listed_count && cells.listed[given] != Numbering::unused;
    return (known || given == no_material) && density.allows(cells, cell);
  }
  [[nodiscard]] constexpr double mark(const CellsView& /*cells*/, const Index3& cell) const {
    return at(density.density, cell) * (at(material, cell) - (first + static_cast<double>(no_material)));
  }
  constexpr void apply(const CellsView& cells, const Index3& cell) const {
    const std::int64_t given = std::int64_t{at(material, cell)} - first;
    cells.material[cells.index_of(cell)] = given == no_material ? cells.void_material : cells.listed[given];
    density.apply(cells, cell);
  }
};

struct NewMixture {
  static constexpr const char* call = "set_mixture";
  /// How far rounding, even in single precision, may take a fraction or a sum of them out of [0, 1].
  static constexpr double slack = 1e-6;

  struct Given {
    int part;  ///< its place among the materials that mix
    CellArray<const double> fraction;
    CellArray<const double> density;
  };
  std::array<Given, limits::cell_scores> given;
  int count;

  template <class Visit>
  void for_each_array(const Visit& visit) {
    for (int n = 0; n < count; ++n) {
      visit(given[n].fraction);
      visit(given[n].density);
    }
  }

  [[nodiscard]] constexpr bool allows(int n, const Index3& cell) const {
    const double fraction = at(given[n].fraction, cell);
    return fraction >= -slack && fraction <= 1.0 + slack &&
           (fraction <= 0.0 || allowed_density(at(given[n].density, cell)));
  }
  [[nodiscard]] constexpr bool allows(const CellsView& cells, const Index3& cell) const {
    if (!fills(cells, cell)) return true;
    double sum = 0.0;
    for (int n = 0; n < count; ++n) {
      if (!allows(n, cell)) return false;
      sum += at(given[n].fraction, cell);
    }
    return sum <= 1.0 + slack;
  }

  [[nodiscard]] constexpr double mark(const CellsView& cells, const Index3& cell) const {
    double sum = 0.0;
    for (int n = 0; n < count && fills(cells, cell); ++n) sum += mass(n, cell) * (given[n].part + 1);
    return sum;
  }

  /// Void only thins a cell. A part that is lost in the rounding of the cell's mass is left out.
  constexpr void apply(const CellsView& cells, const Index3& cell) const {
    if (!fills(cells, cell)) return;
    const std::int64_t index = cells.index_of(cell);
    double density = 0.0;
    for (int n = 0; n < count; ++n) density += mass(n, cell);
    const auto present = [&](int n) { return mass(n, cell) > 0x1p-53 * density; };
    double volume = 0.0;
    std::uint16_t material = cells.void_material;
    for (int n = 0; n < count; ++n) {
      if (!present(n)) continue;
      volume += at(given[n].fraction, cell);
      material = material == cells.void_material ? cells.mixing[given[n].part] : cells.mixed_material();
    }
    cells.density[index] = density;
    cells.material[index] = material;
    if (material != cells.mixed_material()) return;
    Share* const shares = cells.shares + index * cells.parts;
    for (int part = 0; part < cells.parts; ++part) shares[part] = {0.0, 0.0};
    for (int n = 0; n < count; ++n) {
      if (present(n)) shares[given[n].part] = {mass(n, cell) / density, at(given[n].fraction, cell) / volume};
    }
  }

 private:
  [[nodiscard]] constexpr double mass(int n, const Index3& cell) const {
    const double fraction = at(given[n].fraction, cell);
    return fraction > 0.0 ? fraction * at(given[n].density, cell) : 0.0;
  }
  [[nodiscard]] static constexpr bool fills(const CellsView& cells, const Index3& cell) {
    const std::uint16_t material = cells.material[cells.index_of(cell)];
    bool mixes = material >= cells.void_material;
    for (int part = 0; part < cells.parts; ++part) mixes = mixes || material == cells.mixing[part];
    return mixes;
  }
};

using Refill = std::variant<NewDensity, NewMaterials, NewMixture>;

/// A refill's signature is the sum of this over the cells. Ranks that were given different cells differ in it.
template <class Given>
constexpr double signature_at(const Given& given, const CellsView& cells, const Index3& cell) {
  const auto scrambled = static_cast<std::uint32_t>(cells.index_of(cell)) * 0x9E3779B9U;
  return given.mark(cells, cell) * (1.0 + 0x1p-32 * scrambled);
}

template <class Given>
double signature_of(const Given& given, const CellsView& cells, const Team& team) {
  std::atomic<double> sum = 0.0;
  for_each_row(team, {{}, cells.shape}, [&](const Index3& first, std::int64_t count) {
    double row = 0.0;
    for (std::int64_t i = first[0]; i < first[0] + count; ++i)
      row += signature_at(given, cells, {i, first[1], first[2]});
    sum += row;
  });
  return sum;
}

/// Each throws InputError about cells that are not allowed. The arrays must be on the host.
[[noreturn]] void refuse(const NewDensity& refill, const BadCells& bad);
[[noreturn]] void refuse(const NewMaterials& refill, const BadCells& bad);
[[noreturn]] void refuse(const NewMixture& refill, const BadCells& bad);
[[noreturn]] void refuse_density(const std::string& key, const BadCells& bad, double density,
                                 const std::string& outcome);

}  // namespace neutral::core
