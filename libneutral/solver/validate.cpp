#include "solver/validate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "mesh/shapes.h"
#include "neutral/limits.h"
#include "neutral/names.h"
#include "solver/require.h"
#include "source/sources.h"
#include "tally/scoring.h"
#include "xs/evaluated/reactions.h"
#include "xs/evaluated/validate.h"
#include "xs/makeup.h"

namespace neutral::core {
namespace {

std::string source_key(std::size_t index) { return fmt::format("sources.{}", index); }

void validate(const std::string& key, const CrossSection& barns) {
  if (const auto* table = std::get_if<Table>(&barns)) {
    require_table(key, *table);
  } else {
    require_not_negative(key, std::get<double>(barns));
  }
}

void validate(const std::string& key, const Mixture& mixture) {
  if (mixture.empty()) throw InputError(key + ".components", "is empty. A material needs at least one component.");
  for (std::size_t n = 0; n < mixture.size(); ++n) {
    const std::string part = fmt::format("{}.components.{}", key, n);
    require_positive(part + ".atoms", mixture[n].atoms);
    require_positive(part + ".mass_ratio", mixture[n].mass_ratio);
    validate(part + ".scatter", mixture[n].scatter);
    validate(part + ".capture", mixture[n].capture);
  }
}

void validate(const std::string& key, const OneSpeed& material) {
  require_not_negative(key + ".one_speed.scatter", material.scatter);
  require_not_negative(key + ".one_speed.absorb", material.absorb);
}

void validate(const std::string& key, const Evaluated& material) { evaluated::validate(key, material); }

void validate(const std::string& key, double line) { require_positive(key, line); }

void validate(const std::string& key, const Watt& watt) {
  require_positive(key + ".watt.a", watt.a);
  require_positive(key + ".watt.b", watt.b);
}

void validate(const std::string& key, const Gaussian& gaussian) {
  require_positive(key + ".gaussian.mean", gaussian.mean);
  require_positive(key + ".gaussian.sigma", gaussian.sigma);
}

void validate(const std::string& key, const Histogram& histogram) {
  const auto& [edges, probabilities] = histogram;
  require_rising(key + ".histogram.edges", edges);
  require_not_negative(key + ".histogram.edges", edges.front());
  const std::string weights = key + ".histogram.probabilities";
  if (probabilities.size() + 1 != edges.size()) {
    throw InputError(weights, fmt::format("has {} numbers for {} edges. It needs one for each bin, so {}.",
                                          probabilities.size(), edges.size(), edges.size() - 1));
  }
  for (const double probability : probabilities) require_not_negative(weights, probability);
  if (std::ranges::max(probabilities) == 0.0) throw InputError(weights, "are all 0. At least one must be > 0.");
}

void validate(const std::string& key, const Pulse& pulse) {
  require_not_negative(key + ".neutrons", pulse.neutrons);
  require_not_negative(key + ".time", pulse.time);
}

void validate(const std::string& key, const Rate& rate) {
  require_not_negative(key + ".rate", rate.rate);
  require_not_negative(key + ".start", rate.start);
  if (!(rate.stop > rate.start)) {
    throw InputError(key + ".stop", fmt::format("is {}. It must be after the start, {}.", rate.stop, rate.start));
  }
}

void validate(const std::string& key, const Source& source, const Mesh& mesh) {
  for (int axis = 0; axis < mesh.dimensions() && !source.shape; ++axis) {
    require_in_mesh(key + ".lower", source.box.lower, mesh);
    require_in_mesh(key + ".upper", source.box.upper, mesh);
    if (source.box.upper[axis] < source.box.lower[axis]) {
      throw InputError(key + ".upper", fmt::format("has {} = {}. It must not be below the lower corner's {}.",
                                                   axis_names[axis], source.box.upper[axis], source.box.lower[axis]));
    }
  }
  std::visit([&](const auto& spectrum) { validate(key + ".energy", spectrum); }, source.energy);
  std::visit([&](const auto& emission) { validate(key, emission); }, source.emission);
  if (const auto* beam = std::get_if<Beam>(&source.direction)) require_direction(key + ".direction", beam->along);
  if (const auto* cosine = std::get_if<Cosine>(&source.direction)) {
    require_direction(key + ".direction.cosine", cosine->about);
  }
}

void require_material(const std::string& key, const std::string& material, const std::set<std::string_view>& names) {
  if (!names.contains(material)) {
    throw InputError(key + ".material",
                     fmt::format("is '{}'. It must be one of: {}.", material, fmt::join(names, ", ")));
  }
}

/// `only_leakage` is for a zone of faces.
void validate_scores(const std::string& key, const std::vector<Score>& scores, bool only_leakage) {
  for (const Score score : scores) {
    if (score < Score{} || (score > Score::leakage && !evaluated::can_be_scored(reaction_number(score)))) {
      throw InputError(
          key, fmt::format("has MT {}, which cannot be scored. It must be the ENDF number of a neutron reaction or "
                           "a sum of them, or of gas production (203 to 207), heating or damage.",
                           static_cast<int>(score) - static_cast<int>(reaction_score(0))));
    }
    if ((score == Score::leakage) != only_leakage) {
      throw InputError(key, fmt::format("has '{}'. A zone of faces scores 'leakage' alone, and nothing else scores it.",
                                        name(score)));
    }
  }
}

void validate(const std::string& key, const Zone& zone, const Mesh& mesh) {
  if (zone.box) validate_shape(key, *zone.box, mesh.dimensions());
  if (zone.scores.empty()) throw InputError(key + ".scores", "is empty. A zone needs at least one score.");
  validate_scores(key + ".scores", zone.scores, !zone.faces.empty());
  for (const Score score : zone.scores) {
    if (std::ranges::count(zone.scores, score) > 1) {
      throw InputError(key + ".scores", fmt::format("has '{}' twice. List each score once.", name(score)));
    }
    if (zone.by_nuclide && (score == Score::fluence || score == Score::leakage)) {
      throw InputError(key + ".by_nuclide",
                       fmt::format("is set, but '{}' belongs to no nuclide. Give it a zone of its own.", name(score)));
    }
  }
  for (const Face face : zone.faces) {
    if (static_cast<int>(face) >= 2 * mesh.dimensions()) {
      throw InputError(key + ".faces", fmt::format("has '{}', but a 2D mesh has no faces across z.", name(face)));
    }
  }
  if (!zone.group_edges.empty()) {
    require_rising(key + ".group_edges", zone.group_edges);
    require_not_negative(key + ".group_edges", zone.group_edges.front());
  }
  if (zone.response) require_table(key + ".response", {zone.response->energy_ev, zone.response->factor});
}

void validate_tallies(const Problem& problem, const std::set<std::string_view>& materials) {
  const Tallies& tallies = problem.tallies;
  validate_scores("tallies.scores", tallies.scores, false);
  if (const auto count = std::ssize(cell_scores(tallies)); count > limits::cell_scores) {
    throw InputError("tallies.scores",
                     fmt::format("has {} scores, with energy_deposition. The limit by cell is {}; zones take more.",
                                 count, limits::cell_scores));
  }
  if (const auto mixing = mixing_materials(problem);
      std::ssize(cell_scores(tallies)) + std::ssize(mixing) > limits::cell_scores) {
    throw InputError("materials." + mixing.back()->name + ".mixes",
                     fmt::format("{} materials mix, and each has a tally by cell. With the {} scores, the limit is {}.",
                                 mixing.size(), cell_scores(tallies).size(), limits::cell_scores));
  }
  require_count("tallies.zones", std::ssize(tallies.zones), 0, limits::zones);
  std::set<std::string_view> names;
  for (const Zone& zone : tallies.zones) {
    const std::string key = fmt::format("tallies.zones.{}", names.size());
    if (zone.name.empty() || !names.insert(zone.name).second) {
      throw InputError(key + ".name", fmt::format("is '{}'. Each zone needs a name of its own.", zone.name));
    }
    if (zone.material) require_material(key, *zone.material, materials);
    validate(key, zone, problem.mesh);
  }
}

void validate_regions(const Problem& problem, const std::set<std::string_view>& names) {
  require_count("regions", std::ssize(problem.regions), 0, limits::regions);
  for (std::size_t n = 0; n < problem.regions.size(); ++n) {
    const Region& region = problem.regions[n];
    const std::string key = fmt::format("regions.{}", n);
    validate_shape(key, region.shape, problem.mesh.dimensions());
    require_material(key, region.material, names);
    if (const auto* density = std::get_if<double>(&region.density)) require_not_negative(key + ".density", *density);
  }
}

}  // namespace

std::int64_t table_points(const Problem& problem) {
  std::int64_t points = 0;
  for_each_table(problem, [&](const Table& table) { points += std::ssize(table.energy_ev); });
  return points;
}

void validate_problem(const Problem& problem) {
  validate_mesh(problem.mesh);
  require_count("materials", std::ssize(problem.materials), 0, limits::materials);
  std::set<std::string_view> names{"void"};
  for (const Material& material : problem.materials) {
    const std::string key = "materials." + material.name;
    if (!names.insert(material.name).second) {
      throw InputError(key, "this name is taken. Each material needs a name of its own, other than 'void'.");
    }
    std::visit([&](const auto& makeup) { validate(key, makeup); }, material.makeup);
  }
  validate_regions(problem, names);
  validate_tallies(problem, names);
  if (const std::int64_t points = table_points(problem); points > limits::table_points) {
    throw InputError("materials",
                     fmt::format("the tables have {} points. The limit is {}.", points, limits::table_points));
  }
  if (const EnergyRange range = data_range(problem); range.lowest >= range.highest) {
    throw InputError("materials", fmt::format("one table ends at {} eV, and another starts at {} eV. The tables in use "
                                              "must have a range of energies in common.",
                                              range.highest, range.lowest));
  }
  require_count("sources", std::ssize(problem.sources), 0, limits::sources);
  for (std::size_t n = 0; n < problem.sources.size(); ++n) validate(source_key(n), problem.sources[n], problem.mesh);
}

void validate_for_miniapp(const Problem& problem) {
  const auto refuse = [](const std::string& key, std::string_view rule) {
    throw InputError(key, fmt::format("the mini-app model takes only {}. Standard physics has no such limit.", rule));
  };
  for (const Material* material : materials_in_use(problem)) {
    const auto* mixture = std::get_if<Mixture>(&material->makeup);
    if (mixture == nullptr || mixture->size() > 1)
      refuse("materials." + material->name, "table materials of one component");
    if (material->mixes) refuse("materials." + material->name + ".mixes", "one material in a cell");
  }
  if (problem.sources.size() != 1) refuse(problem.sources.empty() ? "sources" : "sources.1", "one source");
  const Source& source = problem.sources.front();
  if (source.shape) refuse("sources.0.shape", "a source in a box");
  if (!std::holds_alternative<double>(source.energy)) refuse("sources.0.energy", "a single energy");
  if (!std::holds_alternative<Isotropic>(source.direction)) refuse("sources.0.direction", "an isotropic source");
  const auto* pulse = std::get_if<Pulse>(&source.emission);
  if (pulse == nullptr || pulse->time != 0.0)
    refuse(pulse != nullptr ? "sources.0.time" : "sources.0.rate", "a pulse at time 0");
}

std::vector<double> validate_spectra(const Problem& problem, const Options& settled) {
  constexpr double most_cut = 1e-4;
  const SourceRange range = source_range(problem, settled);
  std::vector<double> cut;
  for (const Source& source : problem.sources) {
    const double share = share_cut(source.energy, range);
    if (!(share <= most_cut)) {
      const auto* line = std::get_if<double>(&source.energy);
      const std::string fault =
          line != nullptr ? fmt::format("{} eV is", *line)
                          : fmt::format("a share of {:.3g} of the spectrum, more than {}, is", share, most_cut);
      throw InputError(source_key(cut.size()) + ".energy",
                       fmt::format("{} outside the range from {} eV (the energy floor) to {} eV (the end of the data).",
                                   fault, range.lowest_ev, range.highest_ev));
    }
    cut.push_back(share);
  }
  return cut;
}

void validate_for_steady(const std::vector<Source>& sources) {
  for (std::size_t n = 0; n < sources.size(); ++n) {
    const auto* rate = std::get_if<Rate>(&sources[n].emission);
    if (sources[n].emission.index() != sources[0].emission.index()) {
      throw InputError(
          source_key(n) + (rate != nullptr ? ".rate" : ".neutrons"),
          "a steady run cannot mix rates, whose results are per second, with pulses. Make all sources of one "
          "kind, or take time steps.");
    }
    if (rate != nullptr && (rate->start != 0.0 || rate->stop != infinity)) {
      throw InputError(
          source_key(n) + (rate->start != 0.0 ? ".start" : ".stop"),
          fmt::format("the rate runs from {} s to {} s, but in a steady run it is always on. Leave out start "
                      "and stop, or take time steps.",
                      rate->start, rate->stop));
    }
  }
}

}  // namespace neutral::core
