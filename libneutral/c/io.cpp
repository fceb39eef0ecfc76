// Decks and evaluated data from C.

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "c/arguments.h"
#include "c/handles.h"
#include "neutral/io/deck.h"
#include "neutral/io/nuclear_library.h"
#include "neutral_io.h"

using namespace neutral;
using namespace neutral::c;

namespace {

/// The core's guard does not know BadInput.
template <class Read>
auto reading(const Read& read) {
  try {
    return read();
  } catch (const io::BadInput& error) {
    throw std::invalid_argument(error.what());
  }
}

/// A deck's datasets were checked against its own mesh, which the host may since have replaced.
void require_extents(const io::Deck& deck, const io::Extents& of_datasets) {
  if (deck.cell_files.empty() || deck.extents() == of_datasets) return;
  const io::CellFile& file = deck.cell_files.front();
  throw InputError(file.regions.empty() ? fmt::format("sources.{}.shape", file.sources.front())
                                        : fmt::format("regions.{}.density", file.regions.front()),
                   fmt::format("its dataset has the shape [{}], but the mesh that set_mesh gave needs [{}].",
                               fmt::join(of_datasets, "]["), fmt::join(deck.extents(), "][")));
}

Solver make_solver(const neutral_problem& from) {
  io::Deck deck = *from.deck;
  deck.problem = from.problem;
  deck.run.options = from.options;
  deck.ranks().together([&] { require_extents(deck, from.deck->extents()); });
  return reading([&] { return io::make_solver(deck); });
}

io::Composition::Amounts amounts_of(const std::string& key, const neutral_amount* first, std::int64_t count) {
  io::Composition::Amounts amounts;
  for (const neutral_amount& item : items(key, first, count))
    amounts.emplace_back(given(key + ": a name", item.name), item.amount);
  return amounts;
}

io::NuclearLibrary& library_of(neutral_problem& problem, const char* index) {
  if (index == nullptr && problem.deck && problem.deck->run.cross_sections)
    index = problem.deck->run.cross_sections->c_str();
  if (index == nullptr) index = std::getenv("OPENMC_CROSS_SECTIONS");
  if (index == nullptr || *index == '\0') {
    throw InputError("cross_sections", "is not given, and nor is OPENMC_CROSS_SECTIONS. One must name a library.");
  }
  std::shared_ptr<io::NuclearLibrary>& library = problem.libraries[index];
  if (!library) library = std::make_shared<io::NuclearLibrary>(index);
  return *library;
}

Evaluated evaluated_of(neutral_problem& problem, const neutral_evaluated_material& material) {
  io::Composition composition{amounts_of("nuclides", material.nuclides, material.nuclide_count),
                              amounts_of("elements", material.elements, material.element_count),
                              amounts_of("enrichment", material.enrichment, material.enrichment_count)};
  if (material.by_mass) composition.fractions = io::Composition::Fractions::mass;
  if (material.temperature != 0.0) composition.temperature = material.temperature;
  return reading([&] { return library_of(problem, material.cross_sections).material(composition); });
}

}  // namespace

neutral_status neutral_read_deck(neutral_problem* problem, const char* file, const char* const* overrides,
                                 int64_t count) {
  return guarded(problem, [&] {
    const std::filesystem::path path = given("read_deck: file", file);
    io::Deck deck = reading([&] {
      std::vector<io::Override> changes;
      for (const char* text : items("read_deck: overrides", overrides, count)) {
        changes.push_back(io::parse_set(given("read_deck: an override", text), path));
      }
      return io::read_deck(path, changes, {.hosted = true, .options = problem->options});
    });
    const auto kept = std::make_shared<io::Deck>(std::move(deck));
    problem->problem = std::exchange(kept->problem, Problem{.mesh = kept->problem.mesh});
    problem->options = std::move(kept->run.options);
    problem->deck = kept;
    problem->make_solver = make_solver;
  });
}

neutral_status neutral_get_time_edges(neutral_problem* problem, const double** edges, int64_t* steps) {
  return guarded(problem, [&] {
    if (!problem->deck) throw InputError("time", "the problem has no deck, and so no steps. Read one first.");
    given("time: edges", edges);
    *given("time: steps", steps) = static_cast<std::int64_t>(problem->deck->time.count());
    *edges = problem->deck->time.edges.data();
  });
}

neutral_status neutral_get_deck_warnings(neutral_problem* problem, char** warnings) {
  return guarded(problem, [&] {
    char*& text = *given("warnings", warnings);
    text = allocate_text(problem->deck ? joined(problem->deck->warnings, "\n") : "");
  });
}

neutral_status neutral_add_evaluated_material(neutral_problem* problem, const neutral_evaluated_material* material) {
  return guarded(problem, [&] {
    Material made{.name = given("material.name", given("material", material)->name), .mixes = material->mixes};
    try {
      made.makeup = evaluated_of(*problem, *material);
    } catch (const InputError& error) {
      throw InputError("materials." + made.name + '.' + error.key(), error.reason());
    }
    problem->problem.materials.push_back(std::move(made));
  });
}
