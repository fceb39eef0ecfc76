#include "neutral/io/regions.h"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/shapes.h"
#include "neutral/cell_array.h"
#include "neutral/io/empty_regions.h"
#include "neutral/limits.h"

namespace neutral::io {
namespace {

bool holds(Range range, double value) {
  const double least =
      range == Range::finite ? -limits::magnitude : (range == Range::positive ? 1.0 / limits::magnitude : 0.0);
  return value >= least && value <= limits::magnitude;
}

std::string rule_of(Range range) {
  if (range == Range::finite) return fmt::format("finite, and at most {} in size", limits::magnitude);
  if (range == Range::not_negative) return fmt::format("at least 0, and at most {}", limits::magnitude);
  return fmt::format("above 0: from {} to {}", 1.0 / limits::magnitude, limits::magnitude);
}

template <class Form>
void mark(const Form& shape, const Mesh& mesh, std::int32_t region, const CellArray<std::int32_t>& owners) {
  const auto [first, size] = core::cells_in(mesh, core::bounds_of(shape));
  const auto inside = core::test_for(shape, mesh);
  for (std::int64_t k = first[2]; k < first[2] + size[2]; ++k) {
    for (std::int64_t j = first[1]; j < first[1] + size[1]; ++j) {
      for (std::int64_t i = first[0]; i < first[0] + size[0]; ++i) {
        if (inside(core::Index3{i, j, k})) owners(i, j, k) = region;
      }
    }
  }
}

}  // namespace

double read_in(const Node& node, Range range) {
  if (!holds(range, node.number())) node.must_be(rule_of(range));
  return node.number();
}

Regions::Regions(const Node& root, const Mesh& mesh, InputFiles& files)
    : list_(root.at("regions")), mesh_(mesh), files_(files), nodes_(list_.items(limits::regions)) {
  const std::vector<Node> tables = root.at("materials").members();
  Names names;
  for (const Node& table : tables) {
    if (table.name() == "void") table.fail("is the name of empty space. Give the material another.");
    names.emplace_back(table.name());
  }
  names.emplace_back("void");

  std::vector<std::int32_t> numbers(names.size(), none);
  for (const Node& region : nodes_) {
    shapes_.push_back(read_shape(region, mesh));
    core::validate_shape(region.key(), shapes_.back(), mesh.dimensions());
    const std::size_t table = region.at("material").choice(names);
    if (table < tables.size() && numbers[table] == none) {
      numbers[table] = static_cast<std::int32_t>(materials_.size());
      materials_.push_back(tables[table]);
    }
    material_of_.push_back(numbers[table]);
  }
  if (materials_.empty()) list_.fail("has no material in it. At least one region must.");
}

void Regions::allow(Names keys) const {
  keys.insert(keys.begin(), {"lower", "upper", "sphere", "cylinder", "material"});
  for (const Node& region : nodes_) region.allow(keys);
}

bool Regions::any_has(std::string_view key) const {
  return std::any_of(nodes_.begin(), nodes_.end(), [key](const Node& region) { return region.find(key).has_value(); });
}

std::vector<std::string> Regions::warnings() const { return empty_region_warnings(list_, shapes_, mesh_); }

std::vector<std::int32_t> Regions::cell_materials() const {
  std::vector<std::int32_t> cells = owners();
  for (std::int32_t& cell : cells) cell = cell == none ? none : material_of_[cell];
  return cells;
}

void Regions::require_filled(std::string_view reason) const {
  const std::vector<std::int32_t>& regions = owners();
  for (std::int64_t cell = 0; cell < std::ssize(regions); ++cell) {
    if (regions[cell] == none) list_.fail(fmt::format("none holds the centre of {}. {}", cell_text(cell), reason));
    if (material_of_[regions[cell]] == none) refuse(cell, fmt::format("is void. {}", reason));
  }
}

std::vector<double> Regions::field(std::string_view key, Range range, std::optional<double> fallback) const {
  std::vector<std::optional<Node>> values;
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    values.push_back(fallback || material_of_[n] == none ? nodes_[n].find(key) : nodes_[n].at(key));
  }
  return paint(values, range, fallback.value_or(0.0));
}

std::vector<double> Regions::component(std::string_view key, int axis) const {
  std::vector<std::optional<Node>> values;
  for (const Node& region : nodes_) {
    const std::optional<Node> vector = region.find(key);
    if (vector && !(vector->is_list() && std::ssize(vector->items()) == mesh_.dimensions())) {
      vector->must_be(fmt::format("a list of {} values, one for each axis of the mesh", mesh_.dimensions()));
    }
    values.push_back(vector ? std::optional(vector->items()[axis]) : std::nullopt);
  }
  return paint(values, Range::finite, 0.0);
}

void Regions::refuse(std::int64_t cell, std::string_view reason) const {
  nodes_.at(owners()[cell]).fail(fmt::format("{} {}", cell_text(cell), reason));
}

const std::vector<std::int32_t>& Regions::owners() const {
  if (!owners_.empty()) return owners_;
  owners_.assign(mesh_.cell_count(), none);
  for (std::int32_t region = 0; region < std::ssize(shapes_); ++region) {
    std::visit([&](const auto& shape) { mark(shape, mesh_, region, cell_array(owners_.data(), mesh_)); },
               shapes_[region]);
  }
  return owners_;
}

std::vector<double> Regions::paint(const std::vector<std::optional<Node>>& values, Range range, double fallback) const {
  const std::vector<std::int32_t>& regions = owners();
  std::vector<double> cells(regions.size());
  std::vector<std::optional<double>> constants(nodes_.size());
  for (std::int32_t region = 0; region < std::ssize(nodes_); ++region) {
    const std::optional<Node>& value = values[region];
    if (material_of_[region] == none) {
      if (value && value->name() != "density") value->fail("cannot be given for void.");
    } else if (value && value->is_table()) {
      const std::vector<double> given = CellDataset(*value, extents_of(mesh_), files_).read();
      for (std::int64_t cell = 0; cell < std::ssize(cells); ++cell) {
        if (regions[cell] != region) continue;
        if (!holds(range, given[cell])) {
          value->fail(fmt::format("is {} in {}, but must be {}.", given[cell], cell_text(cell), rule_of(range)));
        }
        cells[cell] = given[cell];
      }
    } else {
      constants[region] = value ? read_in(*value, range) : fallback;
    }
  }
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (regions[cell] != none) cells[cell] = constants[regions[cell]].value_or(cells[cell]);
  }
  return cells;
}

std::string Regions::cell_text(std::int64_t cell) const {
  const auto [i, j, k] = core::cell_at(mesh_.shape(), cell);
  return fmt::format("cell ({}, {}, {})", i, j, k);
}

}  // namespace neutral::io
