#include "result_file.h"

#include <fmt/format.h>

#include "neutral/io/run.h"
#include "sections.h"

namespace neutral::io {
namespace {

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

void write_zones(Hdf5Writer& file, const Deck& deck, const Solver& solver, Period period, const std::string& group) {
  for (const auto& [zone, tallies] : read_zones(deck, solver, period)) {
    const std::string place = group + '/' + zone.name;
    for (std::size_t n = 0; n < tallies.size(); ++n) {
      const std::string score = place + '/' + name(zone.scores[n]);
      const std::string units = units_of(zone.scores[n], deck.per_second(), &zone);
      write_estimates(file, score, tallies[n].bins, extents_of(zone, tallies[n]), units);
      write_estimates(file, score + "/total", {tallies[n].total}, {}, units);
    }
    if (period != Period::run) continue;
    const std::vector<double>& edges = zone.group_edges;
    if (!edges.empty()) file.write(place + "/group_edges", edges, {std::ssize(edges)}, "eV");
    if (zone.by_nuclide) file.write_texts(place + "/nuclides", tallies.front().nuclides);
  }
}

std::vector<XdmfField> write_scores(Hdf5Writer& file, const Deck& deck, const Solver& solver, Period period,
                                    const std::string& group) {
  std::vector<XdmfField> fields;
  for (const Score score : deck.problem.tallies.scores) {
    const auto write = [&](const std::vector<double>& values, const char* dataset, const char* suffix) {
      fields.push_back({fmt::format("{}{}{}", period == Period::run ? "" : "step_", name(score), suffix),
                        fmt::format("{}/{}/{}", group, name(score), dataset)});
      file.write(fields.back().dataset, values, deck.extents(), units_of(score, deck.per_second()));
    };
    const CellTally tally = solver.tally(score, period);
    write(tally.mean, "mean", "");
    if (!tally.std_err.empty()) write(tally.std_err, "std_err", "_std_err");
  }
  return fields;
}

}  // namespace

std::vector<XdmfField> write_tallies(Hdf5Writer& file, const Deck& deck, const Solver& solver, Period period) {
  const std::string step = period == Period::run ? "" : fmt::format("/steps/{}", solver.steps_taken());
  write_zones(file, deck, solver, period, step + "/zones");
  return write_scores(file, deck, solver, period, period == Period::run ? "/tallies" : step);
}

std::filesystem::path output_path(const Deck& deck) { return deck.run.output.path(deck.path); }

ResultFile::ResultFile(const Deck& deck)
    : deck_(deck), file_(deck.run.output, deck.path, deck.files, deck.problem.mesh) {}

void ResultFile::add_step(const Solver& solver) {
  if (!deck_.each_step) return;
  const std::int64_t step = solver.steps_taken();
  file_.add_frame({deck_.time.edges[step], write_tallies(file_.hdf5(), deck_, solver, Period::last_step)});
}

std::vector<std::filesystem::path> ResultFile::finish(const Solver& solver) {
  const std::vector<XdmfField> sums = write_tallies(file_.hdf5(), deck_, solver, Period::run);
  return file_.finish(deck_as_run(deck_), "m, s, kg/m^3, eV", deck_.time.edges, sums);
}

}  // namespace neutral::io
