// The mini-app's .params decks, as the TOML deck that means the same.

#include <algorithm>

#include "neutral/io/params.h"
#include "sections.h"
#include "table_reader.h"

namespace neutral::io {
namespace {

namespace fs = std::filesystem;
using Members = Value::Members;

constexpr const char* material_name = "miniapp";
constexpr double mass_ratio = 100.0;

Value region_list(const ParamsDeck& deck) {
  Value::Array regions;
  for (const Node& entry : deck.regions()) {
    Value region = deck.box_by_corners(entry);
    const auto density = entry.find("density");
    if (!density) continue;  // it sets only the companion packages' fields
    region.put("material", material_name);
    region.put("density", density->value());
    regions.push_back(std::move(region));
  }
  return regions;
}

Value source_list(const ParamsDeck& deck) {
  const Node& root = deck.root();
  const Node entry = root.at("source");
  entry.allow({"xpos", "ypos", "width", "height"});
  Value source = deck.box(entry);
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
  if (!lies_beside(deck, file)) return builtin_table;
  return placed(file, file_origin(deck).at(0, file));
}

}  // namespace

Value translate_params(const fs::path& path, std::vector<Override>& overrides, InputFiles& files) {
  const ParamsDeck deck(path, {"nparticles", "initial_energy", "source"},
                        {{"time.step", "dt"}, {"time.steps", "iterations"}}, overrides, files);
  const Node& root = deck.root();
  const Value mesh = deck.mesh();
  const Value wall = name(Boundary::reflective);
  const Value material = Members{{"mass_ratio", mass_ratio},
                                 {"scatter", cross_section(path, "elastic_scatter.cs")},
                                 {"capture", cross_section(path, "capture.cs")}};
  return placed(Members{{"mesh", mesh},
                        {"boundary", Members{{"x_min", wall}, {"x_max", wall}, {"y_min", wall}, {"y_max", wall}}},
                        {"materials", Members{{material_name, material}}},
                        {"regions", region_list(deck)},
                        {"sources", source_list(deck)},
                        {"time", time_table(root)},
                        {"tallies", Members{{"each_step", deck.visit_dump()}}},
                        {"run", Members{{"particles", root.at("nparticles").value()}, {"batches", std::int64_t{1}}}}},
                root.origin());
}

}  // namespace neutral::io
