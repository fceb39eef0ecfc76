// What a host reads from a Solver.

#include <fmt/core.h>

#include <algorithm>

#include "neutral/names.h"
#include "solver/host_arrays.h"
#include "solver/require.h"
#include "solver/state.h"
#include "tally/reports.h"
#include "tally/statistics.h"

namespace neutral {
namespace {

using namespace core;

int score_of_part(const SolverState& state, int part) {
  return static_cast<int>(state.setup->scoring.scores().size()) + part;
}

template <class Heat>
void add_deposit(const SolverState& state, std::optional<std::string_view> material, Heat heat, double scale, Per per) {
  const DefaultFloatEnvironment environment;
  const Setup& setup = *state.setup;
  Deposition deposition{};
  Buffer<double> of_all_ranks;
  state.ranks.together([&] {
    const std::string key = "add_energy_deposition";
    const int part = material ? state.part_of(key + ": material", *material) : -1;
    deposition = {checked(key, heat, setup), scale, per, part, material ? score_of_part(state, part) : 0};
    require_finite(key + ": scale", scale);
    if (setup.shares.ranks == 1) return;
    of_all_ranks = Buffer<double>(setup.axes.mesh().cell_count());
    state.backend->read_tally(deposition.score, Period::last_step, of_all_ranks.data(), nullptr);
  });
  state.ranks.sum(of_all_ranks.span());
  state.change([&] { return state.backend->prepare(deposition, of_all_ranks.data()); });
}

void sum_over_replicas(const SolverState& state, CellTally& tally) {
  const std::int64_t batches = state.setup->options.batches;
  auto& [mean, std_err] = tally;
  for (std::size_t n = 0; n < std_err.size(); ++n) std_err[n] = to_additive_error(mean[n], std_err[n], batches);
  state.ranks.sum(mean);
  state.ranks.sum(std_err);
  for (std::size_t n = 0; n < std_err.size(); ++n) std_err[n] = from_additive_error(mean[n], std_err[n], batches);
}

/// `find` returns the score's number.
template <class Find>
CellTally read_tally(const SolverState& state, Period period, const Find& find) {
  const DefaultFloatEnvironment environment;
  CellTally result;
  state.ranks.together([&] {
    const int score = find();
    result.mean.resize(state.setup->axes.mesh().cell_count());
    if (state.setup->tallies.has_errors()) result.std_err.resize(result.mean.size());
    state.backend->read_tally(score, period, result.mean.data(),
                              result.std_err.empty() ? nullptr : result.std_err.data());
  });
  if (state.setup->shares.ranks > 1) sum_over_replicas(state, result);
  return result;
}

}  // namespace

void Solver::add_energy_deposition(CellArray<double> heat, double scale, Per per) const {
  add_deposit(*state_, std::nullopt, heat, scale, per);
}
void Solver::add_energy_deposition(std::span<double> heat, double scale, Per per) const {
  add_deposit(*state_, std::nullopt, heat, scale, per);
}
void Solver::add_energy_deposition(std::string_view material, CellArray<double> heat, double scale, Per per) const {
  add_deposit(*state_, material, heat, scale, per);
}
void Solver::add_energy_deposition(std::string_view material, std::span<double> heat, double scale, Per per) const {
  add_deposit(*state_, material, heat, scale, per);
}

CellTally Solver::material_tally(std::string_view material, Period period) const {
  return read_tally(*state_, period,
                    [&] { return score_of_part(*state_, state_->part_of("material_tally", material)); });
}

CellTally Solver::tally(Score score, Period period) const {
  const DefaultFloatEnvironment environment;
  const Setup& setup = *state_->setup;
  CellTally result = read_tally(*state_, period, [&] {
    const std::vector<Score>& scores = setup.scoring.scores();
    const auto found = std::ranges::find(scores, score);
    if (found != scores.end()) return static_cast<int>(found - scores.begin());
    throw InputError("tally", fmt::format("'{}' was not scored. List it in tallies.scores.", name(score)));
  });
  for (std::vector<double>* values : {&result.mean, &result.std_err}) {
    if (score != Score::fluence || values->empty()) continue;
    const auto cells = cell_array(values->data(), mesh());
    for_each_cell(setup.team, mesh().shape(), [&](const Index3& cell) { at(cells, cell) /= setup.axes.volume(cell); });
  }
  return result;
}

ZoneTally Solver::zone_tally(std::string_view zone, Score score, Period period) const {
  const DefaultFloatEnvironment environment;
  return state_->setup->scoring.read(zone, score,
                                     period == Period::run ? state_->now.run_zones : state_->now.last_zones);
}

Totals Solver::totals(Period period) const {
  const DefaultFloatEnvironment environment;
  return totals_of(period == Period::run ? state_->now.run : state_->now.last_step);
}

std::vector<Particle> Solver::census() const {
  const Block own = block();
  std::vector<Particle> particles;
  particles.reserve(state_->backend->census_size());
  state_->backend->read_census([&](std::span<const Banked> some) {
    for (const Banked& banked : some) particles.push_back(to_particle(moved(banked, own.lower, 1)));
  });
  return particles;
}

}  // namespace neutral
