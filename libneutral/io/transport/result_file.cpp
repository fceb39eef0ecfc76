#include "result_file.h"

#include <fmt/format.h>

#include "neutral/io/run.h"
#include "sections.h"

namespace neutral::io {
namespace {

constexpr std::int64_t format_version = 1;

StagedFile stage(const std::filesystem::path& path, const Deck& deck) {
  return {path, deck.files.paths(), deck.run.output_origin, "run.output"};
}

void write_estimates(Hdf5Writer& file, const std::string& group, const std::vector<Estimate>& estimates,
                     const Extents& extents, const std::string& units) {
  std::vector<double> means;
  std::vector<double> errors;
  for (const auto& [mean, std_err] : estimates) {
    means.push_back(mean);
    if (std_err) errors.push_back(*std_err);
  }
  file.write(group + "/mean", means, extents, units);
  if (!errors.empty()) file.write(group + "/std_err", errors, extents, units);
}

}  // namespace

std::filesystem::path output_path(const Deck& deck) {
  return deck.run.output.value_or(deck.path.filename().replace_extension(".h5"));
}

ResultFile::ResultFile(const Deck& deck)
    : deck_(deck),
      path_(output_path(deck)),
      staged_hdf5_(stage(path_, deck)),
      staged_xdmf_(stage(xdmf_path(path_), deck)),
      hdf5_(staged_hdf5_, path_.string()) {}

void ResultFile::add_step(const Solver& solver) {
  if (!deck_.each_step) return;
  const std::size_t step = frames_.size() + 1;
  frames_.push_back({deck_.time.edges[step], write_scores(solver, Period::last_step, fmt::format("/steps/{}", step))});
  write_zones(solver, Period::last_step, fmt::format("/steps/{}/zones", step));
}

std::vector<std::filesystem::path> ResultFile::finish(const Solver& solver) {
  hdf5_.set_attribute("/", "format_version", format_version);
  hdf5_.set_attribute("/", "units", "m, s, kg/m^3, eV");
  hdf5_.write("/deck", deck_as_run(deck_));
  hdf5_.set_attribute("/deck", "units", "m, s, kg/m^3, eV");
  const Mesh& mesh = deck_.problem.mesh;
  for (int axis = 0; axis < mesh.dimensions(); ++axis) {
    hdf5_.write(fmt::format("/mesh/{}", "xyz"[axis]), mesh.edges(axis), {std::ssize(mesh.edges(axis))}, "m");
  }
  hdf5_.write("/time/edges", deck_.time.edges, {std::ssize(deck_.time.edges)}, "s");

  write_zones(solver, Period::run, "/zones");

  // Viewers want one series with the same fields throughout, so the run's sums stand in every frame.
  const std::vector<XdmfField> sums = write_scores(solver, Period::run, "/tallies");
  if (frames_.empty()) frames_.emplace_back();
  for (XdmfFrame& frame : frames_) frame.fields.insert(frame.fields.begin(), sums.begin(), sums.end());

  hdf5_.close();
  staged_xdmf_.write(xdmf_text(path_, deck_.extents(), frames_));
  StagedFile::commit({&staged_hdf5_, &staged_xdmf_});
  return {path_, xdmf_path(path_)};
}

void ResultFile::write_zones(const Solver& solver, Period period, const std::string& group) {
  for (const auto& [zone, tallies] : read_zones(deck_, solver, period)) {
    const std::string place = group + '/' + zone.name;
    for (std::size_t n = 0; n < tallies.size(); ++n) {
      const std::string score = place + '/' + name(zone.scores[n]);
      const std::string units = units_of(zone.scores[n], deck_, &zone);
      write_estimates(hdf5_, score, tallies[n].bins, extents_of(zone, tallies[n]), units);
      write_estimates(hdf5_, score + "/total", {tallies[n].total}, {}, units);
    }
    if (period != Period::run) continue;
    const std::vector<double>& edges = zone.group_edges;
    if (!edges.empty()) hdf5_.write(place + "/group_edges", edges, {std::ssize(edges)}, "eV");
    if (zone.by_nuclide) hdf5_.write_texts(place + "/nuclides", tallies.front().nuclides);
  }
}

std::vector<XdmfField> ResultFile::write_scores(const Solver& solver, Period period, const std::string& group) {
  std::vector<XdmfField> fields;
  for (const Score score : deck_.problem.tallies.scores) {
    const auto write = [&](const std::vector<double>& values, const char* dataset, const char* suffix) {
      fields.push_back({fmt::format("{}{}{}", period == Period::run ? "" : "step_", name(score), suffix),
                        fmt::format("{}/{}/{}", group, name(score), dataset)});
      hdf5_.write(fields.back().dataset, values, deck_.extents(), units_of(score, deck_));
    };
    const CellTally tally = solver.tally(score, period);
    write(tally.mean, "mean", "");
    if (!tally.std_err.empty()) write(tally.std_err, "std_err", "_std_err");
  }
  return fields;
}

}  // namespace neutral::io
