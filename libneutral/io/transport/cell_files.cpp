#include "cell_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "checkpoint/hash.h"

namespace neutral::io {
namespace {

/// A sum over cells, so that the hashes of blocks add up to that of the mesh.
std::uint64_t hash_of(const std::vector<double>& values, const Block& block, const Mesh& mesh) {
  const auto shape = mesh.shape();
  const double* value = values.data();
  std::uint64_t sum = 0;
  for (std::int64_t k = block.lower[2]; k < block.upper[2]; ++k) {
    for (std::int64_t j = block.lower[1]; j < block.upper[1]; ++j) {
      for (std::int64_t i = block.lower[0]; i < block.upper[0]; ++i) {
        sum += XXH3_64bits_withSeed(value++, sizeof(double), (k * shape[1] + j) * shape[0] + i);
      }
    }
  }
  return sum;
}

Block own_block(const Problem& problem, const Options& options) {
  const Block whole{{}, problem.mesh.shape()};
  if (options.parallel == Parallel::replicated) return whole;
  return plan(problem, options, Timing::stepped).options.block.value_or(whole);
}

Solver make_solver(const Deck& deck, Problem problem, const Options& options, std::vector<CellDigest>* digests) {
  try {
    deck.ranks().together([&] {
      if (deck.cell_files.empty()) return;
      const Block block = own_block(problem, options);
      for (const CellFile& file : deck.cell_files) {
        const auto values =
            std::make_shared<const std::vector<double>>(file.dataset.read(slab_of(block, problem.mesh)));
        for (const std::size_t region : file.regions) problem.regions[region].density = values;
        for (const std::size_t source : file.sources) problem.sources[source].shape = values;
        if (digests == nullptr) continue;
        const std::uint64_t hash = hash_of(*values, block, problem.mesh);
        for (const std::size_t n : file.regions) digests->push_back({fmt::format("regions.{}.density", n), hash});
        for (const std::size_t n : file.sources) digests->push_back({fmt::format("sources.{}.shape", n), hash});
      }
    });
    return Solver(problem, options);
  } catch (const InputError& error) {
    throw locate(deck, error);
  }
}

}  // namespace

CellFile& add_cell_file(const Node& node, Deck& deck) {
  CellDataset dataset(node, deck.extents(), deck.files);
  const auto known = std::ranges::find(deck.cell_files, dataset.identity(),
                                       [](const CellFile& file) { return file.dataset.identity(); });
  return known != deck.cell_files.end() ? *known : deck.cell_files.emplace_back(CellFile{std::move(dataset)});
}

Solver make_solver(const Deck& deck) { return make_solver(deck, deck.problem, deck.run.options, nullptr); }

Solver make_solver(const Deck& deck, std::vector<CellDigest>& digests) {
  Solver solver = make_solver(deck, deck.problem, deck.run.options, &digests);
  std::ranges::sort(digests, {}, &CellDigest::key);
  if (solver.options().parallel == Parallel::decomposed) {
    for (CellDigest& digest : digests) digest.hash = deck.ranks().sum(digest.hash);
  }
  return solver;
}

void check_cells(const Deck& deck) {
  const bool any = !deck.cell_files.empty() || !deck.problem.tallies.zones.empty();
  if (deck.ranks().max(any ? 1.0 : 0.0) == 0.0) return;
  // The same cells and zones, with the least memory for scores.
  Problem problem = deck.problem;
  problem.tallies.cell_errors = false;
  const Options& options = deck.run.options;
  make_solver(deck, std::move(problem),
              {.physics = options.physics,
               .batches = 1,
               .energy_floor = options.energy_floor,
               .tracker = "histories",
               .communicator = options.communicator,
               .parallel = options.parallel,
               .block = options.block},
              nullptr);
}

}  // namespace neutral::io
