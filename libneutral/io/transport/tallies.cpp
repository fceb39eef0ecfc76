// [tallies], with its zones.

#include <algorithm>

#include "neutral/io/text.h"
#include "neutral/limits.h"
#include "sections.h"
#include "table_reader.h"

namespace neutral::io {
namespace {

std::vector<Score> read_scores(const Node& node) {
  std::vector<Score> scores;
  for (const Node& item : node.items()) {
    const Score score = read_score(item);
    if (std::ranges::count(scores, score) > 0) item.must_be("listed only once");
    scores.push_back(score);
  }
  return scores;
}

Zone read_zone(const Node& node, const Mesh& mesh, TableReader& responses) {
  node.allow({"name", "material", "lower", "upper", "faces", "scores", "group_edges", "by_nuclide", "response"});
  Zone zone{.name = node.at("name").text()};
  const auto is_unfit = [](unsigned char c) { return c == '/' || c < ' '; };
  if (zone.name == "." || std::ranges::any_of(zone.name, is_unfit)) {
    node.at("name").must_be("a name that an HDF5 group can have, so without a slash or a control character");
  }
  if (node.find("lower") || node.find("upper")) {
    zone.box = Box{read_position(node.at("lower"), mesh), read_position(node.at("upper"), mesh)};
  }
  if (const auto material = node.find("material")) zone.material = material->text();
  if (const auto faces = node.find("faces")) {
    for (const Node& face : faces->items()) zone.faces.push_back(read_name<Face>(face));
    if (zone.faces.empty()) faces->must_be("a list of one face or more");
  }
  zone.scores =
      zone.faces.empty() || node.find("scores") ? read_scores(node.at("scores")) : std::vector{Score::leakage};
  if (const auto edges = node.find("group_edges")) zone.group_edges = edges->numbers();
  if (const auto by_nuclide = node.find("by_nuclide")) zone.by_nuclide = by_nuclide->boolean();
  if (const auto response = node.find("response")) {
    Table table = responses.read(*response);
    zone.response = Response{std::move(table.energy_ev), std::move(table.barns)};
  }
  return zone;
}

std::string_view unit_of_count(Score score) {
  const std::int32_t mt = reaction_number(score);
  if (score == Score::energy_deposition || score == Score::neutron_heating || score == Score::damage_energy ||
      (mt > 300 && mt <= 450) || mt == 901) {
    return "eV";
  }
  if (score == Score::absorption || score == Score::leakage) return "neutrons";
  return score == Score::tritons || score == Score::helium || (mt >= 203 && mt <= 207) ? "atoms" : "reactions";
}

}  // namespace

Score read_score(const Node& node) {
  constexpr std::int32_t highest_mt = 999;
  if (!node.is_text()) return reaction_score(static_cast<std::int32_t>(node.count(1, highest_mt)));
  const std::string text = lower_case(node.text());
  if (!text.starts_with("mt") && !parse_number(text)) return read_name<Score>(node);
  for (std::int32_t mt = 1; mt <= highest_mt; ++mt) {
    if (text == name(reaction_score(mt)) || text == std::to_string(mt)) return reaction_score(mt);
  }
  node.must_be(R"(a score's name, or a reaction from "mt1" to "mt999")");
}

void read_tallies(const Node& tallies, Deck& deck) {
  tallies.allow({"scores", "each_step", "cell_errors", "zones"});
  if (const auto scores = tallies.find("scores")) deck.problem.tallies.scores = read_scores(*scores);
  if (const auto each_step = tallies.find("each_step")) deck.each_step = each_step->boolean();
  if (const auto cell_errors = tallies.find("cell_errors")) deck.problem.tallies.cell_errors = cell_errors->boolean();
  if (const auto zones = tallies.find("zones")) {
    TableReader responses(deck.files, TableOf::factors);
    for (const Node& zone : zones->items(limits::zones)) {
      deck.problem.tallies.zones.push_back(read_zone(zone, deck.problem.mesh, responses));
    }
  }
}

std::string units_of(Score score, bool per_second, const Zone* zone) {
  std::string units = per_second ? "1/(m^2 s)" : "1/m^2";
  if (score != Score::fluence) units = std::string(unit_of_count(score)) + (per_second ? "/s" : "");
  return zone != nullptr && zone->response ? units + " x response" : units;
}

}  // namespace neutral::io
