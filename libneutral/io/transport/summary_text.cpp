// The summaries that a person reads.

#include <fmt/format.h>

#include "neutral/io/memory.h"
#include "neutral/io/summary.h"
#include "neutral/io/text.h"
#include "sections.h"

namespace neutral::io {
namespace {

std::string problem_text(const Deck& deck) {
  const Problem& problem = deck.problem;
  return fmt::format("{}, {}, {}, {}", cells_text(problem.mesh), counted(problem.materials.size(), "material"),
                     counted(problem.sources.size(), "source"),
                     deck.timing() == Timing::steady ? "every particle followed to its end" : steps_text(deck.time));
}

std::string deck_text(const Deck& deck, const Options& settled) {
  const Value config = config_tree(deck, settled);
  std::string text = paths_text("Read", files_read(deck).paths()) + summary_line("Problem", problem_text(deck));
  for (std::size_t source = 0; source < deck.plan.spectrum_cut.size(); ++source) {
    const double cut = deck.plan.spectrum_cut[source];
    if (cut > 0.0)
      text +=
          summary_line("Cut", fmt::format("{:.2g} of the spectrum of source {} lies outside the data", cut, source));
  }
  text += summary_line("Sampling", options_text(config, {"physics", "particles", "batches", "seed", "rng", "capture"}));
  text += summary_line("Method",
                       options_text(config, {"tracker", "block_size", "layout", "lane_width", "lookup", "tally"}));
  Names machine{"device", "simd", "threads"};
  if (deck.ranks().size() > 1) machine.insert(machine.end(), {"ranks", "parallel"});
  return text + summary_line("Machine", options_text(config, machine));
}

std::string estimate_line(std::string_view label, const Estimate& estimate, std::string_view unit) {
  return fmt::format("  {:<20}{:<13.6g}{:<12}{}\n", label, estimate.mean,
                     estimate.std_err ? fmt::format("+- {:.2g}", *estimate.std_err) : "", unit);
}

/// Sums over the groups and nuclides, which are in the JSON summary and the result file.
std::string zones_text(const Deck& deck, const RunRecord& record) {
  std::string text;
  for (const auto& [zone, tallies] : record.zones) {
    text += summary_line("Zone", zone.name);
    for (std::size_t n = 0; n < tallies.size(); ++n) {
      text += estimate_line(name(zone.scores[n]), tallies[n].total, units_of(zone.scores[n], deck.per_second(), &zone));
    }
  }
  return text.empty() ? text : text + '\n';
}

std::string totals_text(const Deck& deck, const RunRecord& record) {
  const Totals& totals = record.totals;
  std::string text;
  const auto add = [&](std::string_view label, const Estimate& estimate, std::string_view unit) {
    text += estimate_line(label, estimate, fmt::format("{}{}", unit, deck.per_second() ? "/s" : ""));
  };
  add("energy deposition", totals.energy_deposition, "eV");
  add("track length", totals.track_length, "m");
  add("absorption", totals.absorption, "neutrons");
  Estimate cutoff;
  for (const StepReport& step : record.steps) cutoff.mean += step.weight.cutoff;
  if (cutoff.mean != 0.0) add("below energy floor", cutoff, "neutrons");
  add("leakage", totals.leakage, "neutrons");
  for (std::size_t face = 0; face < face_count; ++face) {
    const Estimate& leakage = totals.leakage_by_face.at(face);
    if (leakage.mean != 0.0) add(fmt::format("  {}", name(static_cast<Face>(face))), leakage, "neutrons");
  }
  return text;
}

std::string restart_text(const RunRecord& record) {
  if (record.steps_restored == 0) return {};
  std::string text =
      summary_line("Restart", fmt::format("after step {}; results, events and transport time cover all {}",
                                          record.steps_restored, counted(record.steps.size(), "step")));
  for (const std::string& note : record.notes) text += summary_line("", note);
  return text;
}

}  // namespace

std::string results_text(const Deck& deck, const RunRecord& record) {
  return totals_text(deck, record) + '\n' + zones_text(deck, record);
}

std::string run_text(const Deck& deck, const RunRecord& record, double total_seconds) {
  const auto events = static_cast<double>(record.facets + record.collisions);
  return deck_text(deck, record.options) + '\n' + results_text(deck, record) + restart_text(record) +
         summary_line("Events", fmt::format("{} facets, {} collisions; {} particles alive at the end", record.facets,
                                            record.collisions, record.steps.back().alive)) +
         summary_line("Time", fmt::format("{:.3f} s of transport ({:.3g} events/s), {:.3f} s {}",
                                          record.transport_seconds, events / record.transport_seconds, total_seconds,
                                          record.steps_restored > 0 ? "since the restart" : "in all")) +
         paths_text("Wrote", record.files_written);
}

std::string check_text(const Deck& deck) {
  const Ranks ranks = deck.ranks();
  const MemoryLimit limit = memory_limit(ranks.size_on_node());
  const auto& device = deck.plan.device;
  const std::string on_device =
      device ? summary_line("GPU", fmt::format("about {}; the {} has {}", format_bytes(device->memory_bytes),
                                               device->name, format_bytes(device->memory_limit_bytes)))
             : "";
  return deck_text(deck, deck.plan.options) +
         summary_line("Memory",
                      fmt::format("about {}{}; {} is {}", format_bytes(deck.memory_bytes),
                                  ranks.size() > 1 ? " for each rank" : "", limit.set_by, format_bytes(limit.bytes))) +
         on_device + "The deck is valid.\n";
}

std::string offer_text(const Plugins& plugins) {
  Value tree = offer_tree(plugins);
  std::string text;
  for (const Node& entry : Node(tree).members()) {
    if (!entry.is_list()) continue;
    Names words;
    for (const Node& item : entry.items()) words.emplace_back(item.text());
    text += summary_line(entry.name(), join(words, ""));
  }
  return text + summary_line("threads", plain_text(Node(tree).at("threads"))) +
         summary_line("memory", format_bytes(memory_limit().bytes));
}

}  // namespace neutral::io
