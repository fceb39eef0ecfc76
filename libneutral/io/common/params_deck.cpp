#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "neutral/io/params.h"
#include "neutral/io/text.h"
#include "neutral/limits.h"

namespace neutral::io {
namespace {

namespace fs = std::filesystem;
using Members = Value::Members;
using Aliases = std::map<std::string, std::string>;

constexpr std::string_view region_prefix = "problem_";

Names shared_entries() { return {"width", "height", "depth", "max_dt", "sim_end"}; }

Names deck_entries(const Names& own) {
  Names names{"nx", "ny", "dt", "iterations"};
  names.insert(names.end(), own.begin(), own.end());
  names.emplace_back("visit_dump");
  for (const std::string_view name : shared_entries()) names.push_back(name);
  return names;
}

/// The entry that an override's key names, if any. Regions are cut to the mesh, so its size must be known here.
std::optional<std::string> entry_key(const std::string& key, const Names& names, const Aliases& same) {
  if (const auto found = same.find(key); found != same.end()) return found->second;
  const std::string lower = lower_case(key);
  const std::string first = lower.substr(0, lower.find('.'));
  if (first.starts_with(region_prefix) || std::find(names.begin(), names.end(), first) != names.end()) return lower;
  return std::nullopt;
}

Value read_entries(const fs::path& path, const Names& names, Aliases aliases, std::vector<Override>& overrides,
                   InputFiles& files) {
  aliases.insert({{"mesh.x.cells", "nx"}, {"mesh.y.cells", "ny"}, {"mesh.x.to", "width"}, {"mesh.y.to", "height"}});
  Value entries = read_params(path);
  if (const fs::path shared_file = path.parent_path() / "arch.params"; lies_beside(path, "arch.params")) {
    Value shared = read_params(shared_file);
    files.add(shared_file);
    Node(shared).allow(shared_entries());
    for (const Node& entry : Node(shared).members()) {
      if (entries.find(entry.name()) == nullptr) entries.put(entry.name(), entry.value());
    }
  }
  for (const Override& change : overrides) {
    if (const auto key = entry_key(change.key, names, aliases)) {
      Value value = change.value;
      value.origin.spelling = change.key;
      assign(entries, *key, std::move(value));
    }
  }
  std::erase_if(overrides, [&](const Override& change) { return entry_key(change.key, names, aliases).has_value(); });
  return entries;
}

/// problem_0, problem_1, ... All other entries must be known ones.
std::vector<Node> region_entries(const Node& root, Names names) {
  std::map<std::string, Node> numbered;
  Value others = Members{};
  for (const Node& entry : root.members()) {
    if (entry.name().starts_with(region_prefix)) {
      numbered.emplace(entry.name(), entry);
    } else {
      std::get<Members>(others.data).push_back({entry.name(), entry.value()});
    }
  }
  std::vector<Node> regions;
  while (auto next = numbered.extract(fmt::format("{}{}", region_prefix, regions.size()))) {
    regions.push_back(next.mapped());
  }
  const std::string missing = fmt::format("{}{}", region_prefix, regions.size());
  names.emplace_back(missing);
  Node(others).allow(names);
  if (!numbered.empty()) {
    numbered.begin()->second.fail(
        fmt::format("regions must be numbered from 0 without a gap, but there is no {}.", missing));
  }
  for (const Node& region : regions)
    region.allow({"density", "energy", "temperature", "xpos", "ypos", "width", "height"});
  return regions;
}

struct Interval {
  double lower;
  double upper;
};

class Axis {
 public:
  Axis(const Node& root, const char* cells, const char* position, const char* extent)
      : cells_node_(root.at(cells)),
        cells_(cells_node_.count(1, limits::cells_per_axis)),
        length_(root.find(extent) ? root.at(extent).positive() : 1.0),
        position_(position),
        extent_(extent) {}

  [[nodiscard]] Value mesh() const {
    return placed(Members{{"from", 0.0}, {"to", length_}, {"cells", cells_}}, cells_node_.origin());
  }

  /// A box that ends at the wall may pass it by a rounding error.
  [[nodiscard]] Interval box(const Node& box) const {
    Interval interval = metres(box);
    if (std::abs(interval.upper - length_) < 1e-14 * length_) interval.upper = std::min(interval.upper, length_);
    return interval;
  }

  /// The interval that holds the centres of just those cells whose lower edges the box holds.
  [[nodiscard]] Interval region(const Node& box) const {
    const Interval interval = metres(box);
    const std::int64_t begin = first_cell_from(interval.lower);
    const std::int64_t end = first_cell_from(interval.upper);
    // A region without a cell keeps its place in the list, as a sliver that holds no centre.
    if (begin == end) return {0.0, edge(1) / 4.0};
    return {edge(begin), edge(end)};
  }

 private:
  [[nodiscard]] double edge(std::int64_t index) const {
    return length_ / static_cast<double>(cells_) * static_cast<double>(index);
  }

  [[nodiscard]] std::int64_t first_cell_from(double position) const {
    auto index = static_cast<std::int64_t>(std::clamp(position / length_, 0.0, 1.0) * static_cast<double>(cells_));
    while (index > 0 && edge(index - 1) >= position) --index;
    while (index < cells_ && edge(index) < position) ++index;
    return index;
  }

  [[nodiscard]] Interval metres(const Node& box) const {
    const Node extent = box.at(extent_);
    if (extent.finite() < 0.0) extent.must_be("at least 0");
    const double lower = box.at(position_).finite() * length_;
    const double upper = lower + extent.number() * length_;
    if (!std::isfinite(upper)) box.fail("lies too far out. Its numbers are fractions of the domain.");
    return {lower, upper};
  }

  Node cells_node_;
  std::int64_t cells_;
  double length_;
  const char* position_;
  const char* extent_;
};

Value box_table(Interval x, Interval y, const Node& entry) {
  return placed(Members{{"lower", Value::Array{x.lower, y.lower}}, {"upper", Value::Array{x.upper, y.upper}}},
                entry.origin());
}

Axis x_axis(const Node& root) { return {root, "nx", "xpos", "width"}; }
Axis y_axis(const Node& root) { return {root, "ny", "ypos", "height"}; }

}  // namespace

bool is_params(const fs::path& deck) { return lower_case(deck.extension().string()) == ".params"; }

bool lies_beside(const fs::path& deck, const char* name) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(deck.parent_path() / name, ignored));
}

ParamsDeck::ParamsDeck(const fs::path& path, const Names& own, Aliases aliases, std::vector<Override>& overrides,
                       InputFiles& files)
    : entries_(read_entries(path, deck_entries(own), std::move(aliases), overrides, files)),
      regions_(region_entries(root_, deck_entries(own))) {}

Value ParamsDeck::mesh() const { return Members{{"x", x_axis(root_).mesh()}, {"y", y_axis(root_).mesh()}}; }

Value ParamsDeck::box(const Node& entry) const {
  return box_table(x_axis(root_).box(entry), y_axis(root_).box(entry), entry);
}

Value ParamsDeck::box_by_corners(const Node& entry) const {
  return box_table(x_axis(root_).region(entry), y_axis(root_).region(entry), entry);
}

Value ParamsDeck::regions_of(const char* material, const Names& keys) const {
  Value::Array regions;
  for (const Node& entry : regions_) {
    if (std::none_of(keys.begin(), keys.end(), [&entry](std::string_view key) { return entry.find(key); })) continue;
    Value& region = regions.emplace_back(box(entry));
    region.put("material", material);
    for (const std::string_view key : keys) region.put(key, entry.at(key).value());
    region = placed(std::move(region), entry.origin());
  }
  if (regions.empty()) root_.fail(fmt::format("has no problem_0 that gives {}.", join(keys, "and")));
  return placed(std::move(regions), root_.origin().at(0, "problem_0, problem_1, ..."));
}

bool ParamsDeck::visit_dump() const { return root_.find("visit_dump") && root_.at("visit_dump").count(0, 1) == 1; }

}  // namespace neutral::io
