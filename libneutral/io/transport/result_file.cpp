#include "result_file.h"

#include <fmt/format.h>

#include <algorithm>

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

/// The mean of a score, and its error if it has one. The step is 0 for the whole run.
std::vector<XdmfField> fields_of(const Deck& deck, Score score, std::int64_t step) {
  const std::string label = (step == 0 ? "" : "step_") + std::string(name(score));
  const std::string group = (step == 0 ? "/tallies/" : fmt::format("/steps/{}/", step)) + std::string(name(score));
  std::vector<XdmfField> fields{{label, group + "/mean"}};
  if (deck.has_cell_errors()) fields.push_back({label + "_std_err", group + "/std_err"});
  return fields;
}

std::vector<XdmfField> fields_of(const Deck& deck, std::int64_t step) {
  std::vector<XdmfField> fields;
  for (const Score score : deck.problem.tallies.scores) {
    std::ranges::move(fields_of(deck, score, step), std::back_inserter(fields));
  }
  return fields;
}

/// Only the first rank has a `file`.
void write_period(Hdf5Writer* file, const Deck& deck, const Solver& solver, Period period) {
  const Ranks ranks = deck.ranks();
  const std::int64_t step = period == Period::run ? 0 : solver.steps_taken();
  ranks.on_first(
      [&] { write_zones(*file, deck, solver, period, step == 0 ? "/zones" : fmt::format("/steps/{}/zones", step)); });
  for (const Score score : deck.problem.tallies.scores) {
    const CellTally tally = solver.tally(score, period);
    const std::vector<XdmfField> fields = fields_of(deck, score, step);
    for (std::size_t n = 0; n < fields.size(); ++n) {
      ranks.on_first([&] { file->create(fields[n].dataset, deck.extents(), units_of(score, deck.per_second())); });
      ranks.collect(solver, n == 0 ? tally.mean : tally.std_err,
                    [&](const Block& block, std::span<const double> values) {
                      file->write(fields[n].dataset, values, slab_of(block, deck.problem.mesh));
                    });
    }
  }
}

}  // namespace

std::vector<XdmfField> write_tallies(Hdf5Writer& file, const Deck& deck, const Solver& solver, Period period) {
  write_period(&file, deck, solver, period);
  return fields_of(deck, period == Period::run ? 0 : solver.steps_taken());
}

std::filesystem::path output_path(const Deck& deck) { return deck.run.output.path(deck.path); }

ResultFile::ResultFile(const Deck& deck) : deck_(deck), wanted_(!output_path(deck).empty()) {
  if (!wanted_) return;
  deck.ranks().on_first(
      [&] { file_ = std::make_unique<MeshFile>(deck.run.output, deck.path, files_read(deck), deck.problem.mesh); });
}

void ResultFile::add_step(const Solver& solver) {
  if (!keeps_steps()) return;
  const std::int64_t step = solver.steps_taken();
  write_period(writer(), deck_, solver, Period::last_step);
  deck_.ranks().on_first([&] { file_->add_frame({deck_.time.edges[step], fields_of(deck_, step)}); });
  ++steps_kept_;
}

void ResultFile::add_steps(const std::filesystem::path& file, std::int64_t count, std::int64_t last) {
  if (!keeps_steps() || count == 0) return;
  deck_.ranks().on_first([&] {
    writer()->copy("/steps", file);
    for (std::int64_t step = last - count + 1; step <= last; ++step) {
      file_->add_frame({deck_.time.edges[step], fields_of(deck_, step)});
    }
  });
  steps_kept_ = count;
}

void ResultFile::copy_steps(Hdf5Writer& to) const {
  if (steps_kept_ > 0) to.copy("/steps", *writer());
}

std::vector<std::filesystem::path> ResultFile::finish(const Solver& solver, const std::vector<std::string>& notes) {
  if (!wanted_) return {};
  write_period(writer(), deck_, solver, Period::run);
  deck_.ranks().on_first([&] {
    std::string text;
    for (const std::string& note : notes) text += "# " + note + '\n';
    file_->finish(text + deck_as_run(deck_), "m, s, kg/m^3, eV", deck_.time.edges, fields_of(deck_, 0));
  });
  return {output_path(deck_), xdmf_path(output_path(deck_))};
}

}  // namespace neutral::io
