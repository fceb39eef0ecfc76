// The mini-app's .params decks, as the TOML deck that means the same.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "neutral/io/text.h"
#include "neutral/limits.h"
#include "sections.h"

namespace neutral::io {
namespace {

namespace fs = std::filesystem;
using Members = Value::Members;

constexpr std::string_view region_prefix = "problem_";
constexpr const char* material_name = "miniapp";
constexpr double mass_ratio = 100.0;

/// `depth` and `max_dt` are for the companion packages.
Names shared_entries() { return {"width", "height", "depth", "max_dt", "sim_end"}; }

Names deck_entries() {
  Names names{"nx", "ny", "dt", "iterations", "nparticles", "initial_energy", "source", "visit_dump"};
  for (const std::string_view name : shared_entries()) names.push_back(name);
  return names;
}

/// The entry that an override's key names, if any. Regions are cut to the mesh, so its size must be known here.
std::optional<std::string> entry_key(const std::string& key) {
  const std::map<std::string, std::string> same{{"mesh.x.cells", "nx"}, {"mesh.y.cells", "ny"},
                                                {"mesh.x.to", "width"}, {"mesh.y.to", "height"},
                                                {"time.step", "dt"},    {"time.steps", "iterations"}};
  if (const auto found = same.find(key); found != same.end()) return found->second;
  const std::string lower = lower_case(key);
  const std::string first = lower.substr(0, lower.find('.'));
  const Names names = deck_entries();
  if (first.starts_with(region_prefix) || std::find(names.begin(), names.end(), first) != names.end()) return lower;
  return std::nullopt;
}

Value read_entries(const fs::path& path, std::vector<Override>& overrides, InputFiles& files) {
  Value entries = read_params(path);
  if (const fs::path shared_file = path.parent_path() / "arch.params"; fs::exists(shared_file)) {
    Value shared = read_params(shared_file);
    files.add(shared_file);
    Node(shared).allow(shared_entries());
    for (const Node& entry : Node(shared).members()) {
      if (entries.find(entry.name()) == nullptr) entries.put(entry.name(), entry.value());
    }
  }
  for (const Override& change : overrides) {
    if (const auto key = entry_key(change.key)) {
      Value value = change.value;
      value.origin.spelling = change.key;
      assign(entries, *key, std::move(value));
    }
  }
  std::erase_if(overrides, [](const Override& change) { return entry_key(change.key).has_value(); });
  return entries;
}

/// problem_0, problem_1, ... All other entries must be known ones.
std::vector<Node> region_entries(const Node& root) {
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
  Names names = deck_entries();
  names.emplace_back(missing);
  Node(others).allow(names);
  if (!numbered.empty()) {
    numbered.begin()->second.fail(
        fmt::format("regions must be numbered from 0 without a gap, but there is no {}.", missing));
  }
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
  [[nodiscard]] Interval source(const Node& box) const {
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

Value region_list(const std::vector<Node>& entries, const Axis& x, const Axis& y) {
  Value::Array regions;
  for (const Node& entry : entries) {
    entry.allow({"density", "energy", "temperature", "xpos", "ypos", "width", "height"});
    Value region = box_table(x.region(entry), y.region(entry), entry);
    const auto density = entry.find("density");
    if (!density) continue;  // it sets only the companion packages' fields
    region.put("material", material_name);
    region.put("density", density->value());
    regions.push_back(std::move(region));
  }
  return regions;
}

Value source_list(const Node& root, const Axis& x, const Axis& y) {
  const Node entry = root.at("source");
  entry.allow({"xpos", "ypos", "width", "height"});
  Value source = box_table(x.source(entry), y.source(entry), entry);
  source.put("energy", root.at("initial_energy").value());
  return placed(Value::Array{source}, entry.origin());
}

/// The run ends with the first step that reaches `sim_end`.
Value time_table(const Node& root) {
  const Node dt = root.at("dt");
  const Node iterations = root.at("iterations");
  const std::int64_t most = std::min(iterations.count(1), max_steps + 1);
  const double end = root.find("sim_end") ? root.at("sim_end").positive() : infinity;
  const double step = dt.positive();
  std::int64_t steps = 0;
  for (double elapsed = 0.0; steps < most && elapsed < end; ++steps) elapsed += step;
  return Members{{"step", dt.value()},
                 {"steps", steps > max_steps ? iterations.value() : placed(steps, iterations.origin())}};
}

Value cross_section(const fs::path& deck, const char* file) {
  if (!fs::exists(deck.parent_path() / file)) return builtin_table;
  return placed(file, file_origin(deck).at(0, file));
}

}  // namespace

Value translate_params(const fs::path& path, std::vector<Override>& overrides, InputFiles& files) {
  Value entries = read_entries(path, overrides, files);
  const Node root(entries);
  const std::vector<Node> regions = region_entries(root);
  const Axis x(root, "nx", "xpos", "width");
  const Axis y(root, "ny", "ypos", "height");
  const Value wall = name(Boundary::reflective);
  const Value material = Members{{"mass_ratio", mass_ratio},
                                 {"scatter", cross_section(path, "elastic_scatter.cs")},
                                 {"capture", cross_section(path, "capture.cs")}};
  const bool each_step = root.find("visit_dump") && root.at("visit_dump").count(0, 1) == 1;
  return placed(Members{{"mesh", Members{{"x", x.mesh()}, {"y", y.mesh()}}},
                        {"boundary", Members{{"x_min", wall}, {"x_max", wall}, {"y_min", wall}, {"y_max", wall}}},
                        {"materials", Members{{material_name, material}}},
                        {"regions", region_list(regions, x, y)},
                        {"sources", source_list(root, x, y)},
                        {"time", time_table(root)},
                        {"tallies", Members{{"each_step", each_step}}},
                        {"run", Members{{"particles", root.at("nparticles").value()}, {"batches", std::int64_t{1}}}}},
                root.origin());
}

}  // namespace neutral::io
