#include <algorithm>

#include "checkpoint/format.h"
#include "checkpoint/hash.h"

namespace neutral {
namespace core::checkpoint {
namespace {

std::int64_t body_bytes(const SolverState& state) {
  const TallyShape& tallies = state.setup->tallies;
  std::size_t bytes = 0;
  for_each_member(state.now, [&](auto values) { bytes += values.size_bytes(); });
  const std::size_t arrays =
      state.shapes.size() + 1 + tallies.scores * (tallies.copies + (tallies.has_errors() ? 2 : 1));
  const std::size_t per_cell =
      arrays * sizeof(double) + sizeof(std::uint16_t) + state.mixing_names.size() * sizeof(Share);
  bytes += state.shapes.size() * 2 * sizeof(double) + state.setup->axes.mesh().cell_count() * per_cell;
  bytes += state.backend->census_size() * sizeof(Banked) + state.added.size() * sizeof(Birth);
  return static_cast<std::int64_t>(bytes);
}

Header header_of(const SolverState& state) {
  Hash moment;
  for_each_member(state.now, [&](auto values) { moment.add(std::as_bytes(values)); });
  moment.add(std::as_bytes(std::span(&state.settings, 1)));
  Header header{magic,
                version,
                state.fingerprint,
                moment.value(),
                state.ranks.rank(),
                state.ranks.size(),
                state.setup->shares.ranks,
                state.setup->axes.block(),
                state.backend->census_size(),
                std::ssize(state.added),
                state.added_tried ? 1 : 0,
                body_bytes(state),
                0};
  header.hash = hash_of(header);
  return header;
}

template <class Put>
void put_tallies(const SolverState& state, const Put& put) {
  const TallyShape& tallies = state.setup->tallies;
  Buffer<double> mean(state.setup->axes.mesh().cell_count());
  for (std::int64_t copy = 0; copy < tallies.copies; ++copy) {
    for (int score = 0; score < tallies.scores; ++score) {
      state.backend->read_run(copy, score, mean.data());
      put(mean.span());
    }
  }
  Buffer<double> std_err(tallies.has_errors() ? mean.size() : 0);
  for (int errors = 0; errors < (tallies.has_errors() ? 2 : 1); ++errors) {
    const std::span<double> wanted = errors == 1 ? std_err.span() : mean.span();
    for (int score = 0; score < tallies.scores; ++score) {
      std::ranges::fill(wanted, 0.0);
      state.backend->read_tally(score, Period::last_step, mean.data(), errors == 1 ? std_err.data() : nullptr);
      put(wanted);
    }
  }
}

}  // namespace

std::uint64_t hash_of(const Header& header) {
  return Hash().add(std::as_bytes(std::span(&header, 1)).first(offsetof(Header, hash))).value();
}

std::int64_t piece_bytes(const SolverState& state) {
  return body_bytes(state) + std::int64_t{sizeof(Header) + sizeof(std::uint64_t)};
}

void save(const SolverState& state, const std::function<void(std::span<const std::byte>)>& write) {
  const DefaultFloatEnvironment environment;
  const Header header = header_of(state);
  write(std::as_bytes(std::span(&header, 1)));
  Hash hash;
  const auto put = [&](auto values) {
    hash.add(std::as_bytes(values));
    write(std::as_bytes(values));
  };
  for_each_member(state.now, put);
  for (const auto& [source, shape] : state.shapes) {
    Source copy = state.sources[source];
    const std::array totals{strength_of(copy), shape.sum};
    put(std::span(totals));
    put(shape.weights.span());
  }
  state.backend->read_cells([&](const CellsView& cells) {
    const auto count = static_cast<std::size_t>(cell_count(cells.shape));
    put(std::span(cells.density, count));
    put(std::span(cells.material, count));
    put(std::span(cells.shares, count * cells.parts));
  });
  put_tallies(state, put);
  state.backend->read_census(put);
  put(std::span(state.added));
  const std::uint64_t value = hash.value();
  write(std::as_bytes(std::span(&value, 1)));
}

}  // namespace core::checkpoint

std::vector<std::byte> Solver::checkpoint() const {
  std::vector<std::byte> piece;
  state_->ranks.together([&] {
    piece.reserve(core::checkpoint::piece_bytes(*state_));
    core::checkpoint::save(*state_, [&](auto bytes) { piece.insert(piece.end(), bytes.begin(), bytes.end()); });
  });
  return piece;
}

}  // namespace neutral
