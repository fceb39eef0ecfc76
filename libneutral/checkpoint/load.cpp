// Each rank takes from each piece what it would hold had it been there: the cells of its block, and of those the
// batches that it works on.

#include <algorithm>

#include "checkpoint/reader.h"
#include "source/added.h"
#include "tally/statistics.h"

namespace neutral {
namespace core::checkpoint {
namespace {

/// A solver's state, as it is put together from pieces.
class Restart {
 public:
  explicit Restart(const SolverState& state)
      : state_(state),
        setup_(*state.setup),
        cells_(setup_.axes.mesh().cell_count()),
        stored_{Cells(setup_.axes.mesh(), setup_.materials.numbering()),
                {Buffer<double>(cells_ * setup_.tallies.scores * setup_.tallies.copies),
                 Buffer<double>(cells_ * setup_.tallies.scores * (setup_.tallies.has_errors() ? 2 : 1))},
                Census(setup_.options.batches)},
        progress_(state.now),
        sources_(state.sources) {
    for (const auto& [source, shape] : state.shapes) shapes_[source] = {Buffer<double>(cells_)};
  }

  void take(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      if (is_needed(piece.header)) take(piece);
    }
    std::erase_if(stored_.census, [](const auto& block) { return block.empty(); });
    const CellsView& cells = stored_.cells.view;
    const std::uint16_t last = cells.parts > 0 ? cells.mixed_material() : cells.void_material;
    if (std::ranges::max(stored_.cells.material.span()) > last) refuse_as_damaged("a cell has no known material");
    require_births(added_, setup_.whole.mesh(), state_.source_range);
  }

  Backend::Change prepare(SolverState& state) {
    return [&state, this, restore = state.backend->prepare(stored_)] {
      restore();
      state.now = std::move(progress_);
      state.before.reset();
      state.sources = std::move(sources_);
      state.shapes = std::move(shapes_);
      state.added = std::move(added_);
      state.added_tried = added_tried_;
      state.zones_measured = !setup_.scoring.volumes_follow_materials();
    };
  }

 private:
  [[nodiscard]] BatchShares shares_of(const Header& header) const {
    return {setup_.options.batches, header.replicas, header.replicas > 1 ? header.rank : 0};
  }
  /// What need only be somewhere goes to the rank in the same place among `ranks`, which keeps its order.
  [[nodiscard]] static std::int64_t heir(const Header& header, std::int64_t ranks) {
    return header.rank * ranks / header.ranks;
  }
  [[nodiscard]] bool inherits_sums(const Header& header) const {
    return heir(header, setup_.shares.ranks) == setup_.shares.rank;
  }
  [[nodiscard]] bool inherits_added(const Header& header) const {
    return heir(header, state_.ranks.size()) == state_.ranks.rank();
  }

  [[nodiscard]] bool is_needed(const Header& header) const {
    const BatchShares theirs = shares_of(header);
    const bool batches_meet =
        theirs.first_batch() < setup_.shares.end_batch() && setup_.shares.first_batch() < theirs.end_batch();
    const bool cells_meet = cell_count(overlap(header.block, setup_.axes.block()).size) > 0;
    return (cells_meet && (batches_meet || inherits_sums(header))) || (header.added > 0 && inherits_added(header));
  }

  void take(const Piece& piece) {
    Reader reader(piece, setup_.axes.block());
    for_each_member(progress_, [&](auto values) { reader.read(values); });
    for (auto& [source, shape] : shapes_) {
      reader.read(std::span(&strength_of(sources_[source]), 1));
      reader.read(std::span(&shape.sum, 1));
      reader.read_cells(shape.weights.data());
    }
    const CellsView& cells = stored_.cells.view;
    reader.read_cells(cells.density);
    reader.read_cells(cells.material);
    reader.read_cells(cells.shares, cells.parts);
    take_run(reader, piece.header);
    take_last_step(reader, piece.header);
    take_census(reader, piece.header);
    added_tried_ = piece.header.added_tried != 0;
    const std::byte* added = reader.skip(piece.header.added, sizeof(Birth));
    for (std::int64_t n = 0; n < piece.header.added && inherits_added(piece.header); ++n) {
      added_.push_back(value_at<Birth>(added, n));
    }
  }

  void take_run(Reader& reader, const Header& header) {
    const TallyShape& tallies = setup_.tallies;
    const std::int64_t first = shares_of(header).first_batch();
    const std::int64_t end = tallies.by_batch ? shares_of(header).end_batch() : first + 1;
    for (std::int64_t batch = first; batch < end; ++batch) {
      const bool keeps =
          tallies.by_batch ? setup_.shares.first_rank(batch) == setup_.shares.rank : inherits_sums(header);
      for (int score = 0; score < tallies.scores; ++score) {
        const std::byte* from = reader.skip_cells(sizeof(double));
        if (!keeps) continue;
        double* to = &stored_.tallies.run[(tallies.copy_of(batch) * tallies.scores + score) * cells_];
        reader.for_each_shared_cell([&](auto their, auto own) { to[own] += value_at<double>(from, their); });
      }
    }
  }

  void take_last_step(Reader& reader, const Header& header) {
    const int scores = setup_.tallies.scores;
    const bool errors = setup_.tallies.has_errors();
    const std::int64_t batches = setup_.options.batches;
    std::vector<const std::byte*> arrays(errors ? 2 * scores : scores);
    for (const std::byte*& array : arrays) array = reader.skip_cells(sizeof(double));
    for (int score = 0; score < scores && inherits_sums(header); ++score) {
      reader.for_each_shared_cell([&](std::int64_t their, std::int64_t own) {
        double& mean = stored_.tallies.last[score * cells_ + own];
        const auto more = value_at<double>(arrays[score], their);
        const double before = std::exchange(mean, mean + more);
        if (!errors) return;
        double& std_err = stored_.tallies.last[(scores + score) * cells_ + own];
        const auto other = value_at<double>(arrays[scores + score], their);
        const double sum = to_additive_error(before, std_err, batches) + to_additive_error(more, other, batches);
        std_err = before == 0.0 && std_err == 0.0 ? other : from_additive_error(mean, sum, batches);
      });
    }
  }

  void take_census(Reader& reader, const Header& header) {
    const std::byte* particles = reader.skip(header.census, sizeof(Banked));
    const auto is_in = [](const Banked& banked, const Block& block) {
      for (int axis = 0; axis < 3; ++axis) {
        if (banked.cell[axis] < 0 || banked.cell[axis] >= block.upper[axis] - block.lower[axis]) return false;
      }
      return true;
    };
    const bool own = is_own(state_, header);
    const std::int64_t first_batch = shares_of(header).first_batch();
    const std::int64_t end_batch = shares_of(header).end_batch();
    for (std::int64_t n = 0; n < header.census; ++n) {
      auto banked = value_at<Banked>(particles, n);
      if (!is_in(banked, header.block) || banked.batch < first_batch || banked.batch >= end_batch) {
        refuse_as_damaged("a particle is outside its cells or its batches");
      }
      banked = moved(moved(banked, header.block.lower, 1), setup_.axes.block().lower, -1);
      if (own || (is_in(banked, setup_.axes.block()) && setup_.shares.rank_for(banked) == setup_.shares.rank)) {
        stored_.census[banked.batch].push_back(banked);
      }
    }
  }

  const SolverState& state_;
  const Setup& setup_;
  std::int64_t cells_;
  Stored stored_;
  Progress progress_;
  std::vector<Source> sources_;
  SourceShapes shapes_;
  std::vector<Birth> added_;
  bool added_tried_ = false;
};

}  // namespace

void load(SolverState& state, std::span<const std::byte> pieces, const std::string& name) {
  const DefaultFloatEnvironment environment;
  const auto refusal = [&](const std::string& reason) {
    return InputError("restart", name + " " + reason + ". The solver is as it was.");
  };
  std::unique_ptr<Restart> restart;
  std::uint64_t moment = 0;
  state.ranks.together([&] {
    try {
      const std::vector<Piece> needed = find_pieces(state, pieces);
      moment = needed[0].header.moment;
      restart = std::make_unique<Restart>(state);
      restart->take(needed);
    } catch (const Refusal& refused) {
      throw refusal(refused.what());
    }
  });
  if (!state.ranks.same(static_cast<double>(moment >> 11))) throw refusal("is not the same one on all ranks");
  state.change([&] { return restart->prepare(state); });
}

}  // namespace core::checkpoint

void Solver::restart(std::span<const std::byte> pieces) { core::checkpoint::load(*state_, pieces, "the checkpoint"); }

}  // namespace neutral
