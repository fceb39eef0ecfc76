// The summaries that a person reads.

#include <fmt/format.h>

#include "neutral/io/memory.h"
#include "neutral/io/summary.h"
#include "neutral/io/text.h"
#include "sections.h"

namespace neutral::io {
namespace {

std::string line(std::string_view label, std::string_view text) { return fmt::format("{:<10}{}\n", label, text); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string plain(const Node& node) { return node.is_text() ? node.text() : describe(node.value()); }

std::string problem_text(const Deck& deck) {
  const Problem& problem = deck.problem;
  const auto shape = problem.mesh.shape();
  return fmt::format("{} x {}{} cells, {}, {}, {}", shape[0], shape[1],
                     problem.mesh.dimensions() == 3 ? fmt::format(" x {}", shape[2]) : "",
                     counted(problem.materials.size(), "material"), counted(problem.sources.size(), "source"),
                     deck.time.timing() == Timing::steady
                         ? "every particle followed to its end"
                         : fmt::format("{} to {:g} s", counted(deck.time.count(), "step"), deck.time.edges.back()));
}

/// "physics standard, particles 1000, ...", for those of `names` that are set.
std::string options_text(Value config, const Names& names) {
  std::string text;
  for (const std::string_view name : names) {
    const Node node = Node(config).at(name);
    if (std::holds_alternative<std::monostate>(node.value().data)) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, plain(node));
  }
  return text;
}

std::string deck_text(const Deck& deck, const Options& settled) {
  const Value config = config_tree(deck, settled);
  std::string text = paths_text("Read", deck.files.paths()) + line("Problem", problem_text(deck));
  for (std::size_t source = 0; source < deck.plan.spectrum_cut.size(); ++source) {
    const double cut = deck.plan.spectrum_cut[source];
    if (cut > 0.0)
      text += line("Cut", fmt::format("{:.2g} of the spectrum of source {} lies outside the data", cut, source));
  }
  text += line("Sampling", options_text(config, {"physics", "particles", "batches", "seed", "rng", "capture"}));
  text += line("Method", options_text(config, {"tracker", "block_size", "layout", "lane_width", "lookup", "tally"}));
  return text + line("Machine", options_text(config, {"device", "simd", "threads"}));
}

std::string estimate_line(std::string_view label, const Estimate& estimate, std::string_view unit) {
  return fmt::format("  {:<20}{:<13.6g}{:<12}{}\n", label, estimate.mean,
                     estimate.std_err ? fmt::format("+- {:.2g}", *estimate.std_err) : "", unit);
}

/// Sums over the groups and nuclides, which are in the JSON summary and the result file.
std::string zones_text(const Deck& deck, const RunRecord& record) {
  std::string text;
  for (const auto& [zone, tallies] : record.zones) {
    text += line("Zone", zone.name);
    for (std::size_t n = 0; n < tallies.size(); ++n) {
      text += estimate_line(name(zone.scores[n]), tallies[n].total, units_of(zone.scores[n], deck, &zone));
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

}  // namespace

std::string paths_text(std::string_view label, const std::vector<std::filesystem::path>& paths) {
  std::string text;
  for (const std::filesystem::path& path : paths) text += line(text.empty() ? label : "", path.string());
  return text;
}

std::string run_text(const Deck& deck, const RunRecord& record, double total_seconds) {
  const auto events = static_cast<double>(record.facets + record.collisions);
  return deck_text(deck, record.options) + '\n' + totals_text(deck, record) + '\n' + zones_text(deck, record) +
         line("Events", fmt::format("{} facets, {} collisions; {} particles alive at the end", record.facets,
                                    record.collisions, record.steps.back().alive)) +
         line("Time", fmt::format("{:.3f} s of transport ({:.3g} events/s), {:.3f} s in all", record.transport_seconds,
                                  events / record.transport_seconds, total_seconds)) +
         paths_text("Wrote", record.files_written);
}

std::string check_text(const Deck& deck) {
  const MemoryLimit limit = memory_limit();
  const auto& device = deck.plan.device;
  const std::string on_device =
      device ? line("GPU", fmt::format("about {}; the {} has {}", format_bytes(device->memory_bytes), device->name,
                                       format_bytes(device->memory_limit_bytes)))
             : "";
  return deck_text(deck, deck.plan.options) +
         line("Memory", fmt::format("about {}; {} is {}", format_bytes(deck.memory_bytes), limit.set_by,
                                    format_bytes(limit.bytes))) +
         on_device + "The deck is valid.\n";
}

std::string offer_text(const Plugins& plugins) {
  Value tree = offer_tree(plugins);
  std::string text;
  for (const Node& entry : Node(tree).members()) {
    if (!entry.is_list()) continue;
    Names words;
    for (const Node& item : entry.items()) words.emplace_back(item.text());
    text += line(entry.name(), join(words, ""));
  }
  return text + line("threads", plain(Node(tree).at("threads"))) + line("memory", format_bytes(memory_limit().bytes));
}

}  // namespace neutral::io
