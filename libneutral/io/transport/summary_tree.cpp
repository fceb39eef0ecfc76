// The summaries that --json prints.

#include "neutral/io/memory.h"
#include "neutral/io/summary.h"
#include "sections.h"

namespace neutral::io {
namespace {

using Members = Value::Members;

template <class Range>
Value list(const Range& items) {
  return Value::Array(items.begin(), items.end());
}

Value error_tree(const Estimate& estimate) { return estimate.std_err ? Value(*estimate.std_err) : Value(); }

Value estimate_tree(const Estimate& estimate) {
  return Members{{"mean", estimate.mean}, {"std_err", error_tree(estimate)}};
}

Value ledger_tree(const Ledger& ledger) {
  return Members{{"start", ledger.start},   {"born", ledger.born},     {"collisions", ledger.collisions},
                 {"leaked", ledger.leaked}, {"cutoff", ledger.cutoff}, {"games", ledger.games},
                 {"end", ledger.end}};
}

/// A number, a list by group or by nuclide, or a list for each nuclide by group.
Value bins_tree(const ZoneTally& tally, const Extents& extents, const std::function<Value(const Estimate&)>& pick) {
  Value::Array values;
  for (const Estimate& bin : tally.bins) values.push_back(pick(bin));
  if (extents.size() < 2) return extents.empty() ? values.front() : values;
  Value::Array rows;
  for (auto row = values.begin(); row != values.end(); row += tally.groups)
    rows.emplace_back(Value::Array(row, row + tally.groups));
  return rows;
}

Value zones_tree(const std::vector<ZoneResult>& results) {
  Members zones;
  for (const auto& [zone, tallies] : results) {
    Value& tree = zones.emplace_back(Member{zone.name, Members{}}).value;
    if (!zone.group_edges.empty()) tree.put("group_edges", list(zone.group_edges));
    if (zone.by_nuclide) tree.put("nuclides", list(tallies.front().nuclides));
    for (std::size_t n = 0; n < tallies.size(); ++n) tree.put(name(zone.scores[n]), zone_tally_tree(zone, tallies[n]));
  }
  return zones;
}

Value deck_tree(const Deck& deck, const Options& settled) {
  return Members{{"config", config_tree(deck, settled)},
                 {"files_read", paths_tree(files_read(deck).paths())},
                 {"warnings", list(deck.warnings)},
                 {"spectrum_cut", list(deck.plan.spectrum_cut)},
                 {"memory_bytes", static_cast<std::int64_t>(deck.memory_bytes)}};
}

}  // namespace

Value step_tree(const StepReport& step) {
  return Members{{"facets", step.facets},
                 {"collisions", step.collisions},
                 {"alive", step.alive},
                 {"seconds", step.seconds},
                 {"ledger", Members{{"weight", ledger_tree(step.weight)}, {"energy", ledger_tree(step.energy)}}}};
}

Value totals_tree(const Totals& totals, const Mesh& mesh) {
  Value faces = Members{};
  for (int face = 0; face < 2 * mesh.dimensions(); ++face) {
    faces.put(name(static_cast<Face>(face)), estimate_tree(totals.leakage_by_face.at(face)));
  }
  return Members{{"energy_deposition", estimate_tree(totals.energy_deposition)},
                 {"track_length", estimate_tree(totals.track_length)},
                 {"absorption", estimate_tree(totals.absorption)},
                 {"leakage", estimate_tree(totals.leakage)},
                 {"leakage_by_face", faces}};
}

Value zone_tally_tree(const Zone& zone, const ZoneTally& tally) {
  const Extents extents = extents_of(zone, tally);
  return Members{{"mean", bins_tree(tally, extents, [](const Estimate& bin) { return Value(bin.mean); })},
                 {"std_err", tally.total.std_err ? bins_tree(tally, extents, error_tree) : Value()},
                 {"total", estimate_tree(tally.total)}};
}

Value config_tree(const Deck& deck, const Options& settled) {
  const RunSettings settings{settled, deck.run.table_points, deck.run.cross_sections};
  Value config = Members{};
  for (const RunOption& option : run_options()) {
    if (option.role != RunOption::Role::output) config.put(option.name, option.get(settings));
  }
  config.put("ranks", std::int64_t{Ranks(settled).size()});
  return config;
}

Value run_tree(const Deck& deck, const RunRecord& record, double total_seconds) {
  Value::Array steps;
  for (const StepReport& step : record.steps) steps.push_back(step_tree(step));
  Value tree = deck_tree(deck, record.options);
  tree.put("files_written", paths_tree(record.files_written));
  tree.put("transport_seconds", record.transport_seconds);
  tree.put("total_seconds", total_seconds);
  tree.put("steps", std::move(steps));
  tree.put("steps_restored", static_cast<std::int64_t>(record.steps_restored));
  tree.put("restart_notes", list(record.notes));
  tree.put("per_second", deck.per_second());
  tree.put("totals", totals_tree(record.totals, deck.problem.mesh));
  tree.put("zones", zones_tree(record.zones));
  return tree;
}

Value check_tree(const Deck& deck) {
  Value tree = deck_tree(deck, deck.plan.options);
  tree.put("memory_limit_bytes", static_cast<std::int64_t>(memory_limit(deck.ranks().size_on_node()).bytes));
  if (const auto& device = deck.plan.device) {
    tree.put("device", Members{{"name", device->name},
                               {"memory_bytes", static_cast<std::int64_t>(device->memory_bytes)},
                               {"memory_limit_bytes", static_cast<std::int64_t>(device->memory_limit_bytes)}});
  }
  tree.put("cells", deck.problem.mesh.cell_count());
  tree.put("step_count", static_cast<std::int64_t>(deck.time.count()));
  return tree;
}

Value offer_tree(const Plugins& plugins) {
  Offer offered = offer();
  for (const auto& [added, tracker] : plugins.trackers) offered.trackers.push_back(added);
  for (const auto& [added, lookup] : plugins.lookups) offered.lookups.push_back(added);
  Names simd;
  for (const Simd target : offered.simd) simd.push_back(name(target));
  return Members{{"physics", list(names_of<Physics>)},
                 {"tracker", list(offered.trackers)},
                 {"layout", list(names_of<Layout>)},
                 {"lookup", list(offered.lookups)},
                 {"tally", list(names_of<TallyMode>)},
                 {"rng", list(names_of<Rng>)},
                 {"capture", list(names_of<Capture>)},
                 {"schedule", list(names_of<Schedule>)},
                 {"device", list(offered.devices)},
                 {"simd", list(simd)},
                 {"scores", list(names_of<Score>)},
                 {"threads", offered.threads},
                 {"memory_limit_bytes", static_cast<std::int64_t>(memory_limit().bytes)}};
}

}  // namespace neutral::io
